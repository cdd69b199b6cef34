use std::collections::HashMap;

use deepsix_protocol::{PlayerId, UnixMs};
use deepsix_referee::ratings::StoredRating;
use uuid::Uuid;

use crate::{
    Activity, Connection, Offer, PlayerState, Result, Transaction,
    player_states::{STATE, from_seeks},
    players::PLAYER,
    ratings::RATING,
    sql::{FromRow, Row, Time, Value, Write, args},
};

/// A place in one or more queues.
#[derive(Debug, Clone, PartialEq)]
pub struct Ticket {
    /// At least one, in the player's order.
    pub rulesets: Vec<String>,
    pub rated: bool,
    pub or_casual: bool,
    /// A bot's, which may meet the computer.
    pub house: bool,
    /// Its player keeps leaving matches.
    pub suspect: bool,
    pub since: UnixMs,
}

/// A player in a queue.
#[derive(Debug, Clone)]
pub struct QueuedPlayer {
    pub state: PlayerState,
    pub ticket: Ticket,
    /// By rule set, for those that they have played.
    ratings: Vec<(String, StoredRating)>,
}

/// How many people hold tickets that are alike.
pub struct TicketCount {
    pub rulesets: Vec<String>,
    pub rated: bool,
    /// They have `or_casual`, and have waited long enough for it.
    pub falls_back: bool,
    pub tickets: u32,
}

fn read_rulesets(row: &Row) -> Result<Vec<String>> {
    Ok(row.get::<String>("rulesets")?.split(',').map(Into::into).collect())
}

impl FromRow for Ticket {
    fn from_row(row: &Row) -> Result<Ticket> {
        Ok(Ticket {
            rulesets: read_rulesets(row)?,
            rated: row.get("rated")?,
            or_casual: row.get("or_casual")?,
            house: row.get("house")?,
            suspect: row.get("suspect")?,
            since: row.time("created")?,
        })
    }
}

impl FromRow for QueuedPlayer {
    fn from_row(row: &Row) -> Result<QueuedPlayer> {
        Ok(QueuedPlayer { state: PlayerState::from_row(row)?, ticket: Ticket::from_row(row)?, ratings: Vec::new() })
    }
}

impl FromRow for TicketCount {
    fn from_row(row: &Row) -> Result<TicketCount> {
        Ok(TicketCount {
            rulesets: read_rulesets(row)?,
            rated: row.get("rated")?,
            falls_back: row.get("falls_back")?,
            tickets: row.get("tickets")?,
        })
    }
}

impl QueuedPlayer {
    pub fn rating_in(&self, ruleset: &str) -> Option<StoredRating> {
        self.ratings.iter().find(|(played, _)| played == ruleset).map(|(_, rating)| *rating)
    }
}

impl Transaction {
    /// Gives a free player a ticket, and returns the offers that lapse because of it.
    pub async fn add_ticket(&mut self, state: &mut PlayerState, ticket: &Ticket) -> Result<Vec<Offer>> {
        let player = state.player.id;
        let sql =
            "INSERT INTO seeks (id, kind, player, is_activity, created, rulesets, rated, or_casual, house, suspect)
            VALUES ($1, 'ticket', $2, TRUE, $3, $4, $5, $6, $7, $8)";
        let Ticket { ref rulesets, rated, or_casual, house, suspect, since } = *ticket;
        let rulesets = rulesets.join(",");
        let args = args![Uuid::new_v4(), player, Time(since), &*rulesets, rated, or_casual, house, suspect];
        self.take_up(&Activity::Queue(ticket.clone()), vec![state], vec![Write::to("seeks", sql, args).of(player)])
            .await
    }
}

impl Connection {
    /// Those in any queue, longest waiting first, without their ratings.
    pub async fn queued_players(&mut self, limit: u32) -> Result<Vec<QueuedPlayer>> {
        let tables = from_seeks(self.dialect());
        let sql = format!("SELECT {PLAYER}, {STATE} FROM {tables} WHERE k.kind = 'ticket' ORDER BY k.created LIMIT $1");
        self.rows(&sql, args![limit]).await
    }

    pub async fn load_ratings(&mut self, queued: &mut [QueuedPlayer]) -> Result<()> {
        let players: Vec<_> = queued.iter().map(|queued| queued.state.player.id).collect();
        let in_list = self.dialect().in_short_list();
        let sql = format!("SELECT r.player, r.ruleset, {RATING} FROM ratings r WHERE r.player {in_list}");
        let read = |row: &Row| Ok((row.get("player")?, (row.get("ruleset")?, StoredRating::from_row(row)?)));
        let mut ratings = HashMap::<PlayerId, Vec<_>>::new();
        for (player, rating) in self.map_rows(&sql, &[Value::players(&players)], read).await? {
            ratings.entry(player).or_default().push(rating);
        }
        for each in queued {
            each.ratings = ratings.remove(&each.state.player.id).unwrap_or_default();
        }
        Ok(())
    }

    /// Bot accounts' tickets are left out. One with `or_casual` falls back if it was taken by `fallback_by`.
    pub async fn count_tickets(&mut self, fallback_by: UnixMs) -> Result<Vec<TicketCount>> {
        let sql = format!(
            "SELECT k.rulesets, k.rated, k.or_casual AND k.created <= $1 AS falls_back, count(*) AS tickets
            FROM seeks k {} WHERE k.kind = 'ticket' AND NOT p.bot GROUP BY 1, 2, 3",
            self.dialect().look_up("players", "p", "p.id = k.player")
        );
        self.rows(&sql, args![Time(fallback_by)]).await
    }
}
