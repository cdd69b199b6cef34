//! Wishes for a match: tickets, rooms and rematch offers. Whoever adds one holds the locks of the players in it.

use deepsix_protocol::{MatchId, PlayerId, UnixMs};
use deepsix_rules::{Rules, Seat};
use uuid::Uuid;

use crate::{
    Activity, Connection, Error, PlayerState, Result, Transaction,
    sql::{Dialect, FromRow, Row, Time, Value, Write, args},
};

/// A place in a queue.
#[derive(Debug, Clone, PartialEq)]
pub struct Ticket {
    pub ruleset: String,
    pub rated: bool,
    /// Its player keeps leaving matches.
    pub suspect: bool,
    pub since: UnixMs,
}

/// An invitation to whoever has its code.
#[derive(Debug, Clone, PartialEq)]
pub struct Room {
    pub code: String,
    /// JSON, read only on joining, so that a bad row can still be cancelled or expire.
    rules: String,
    pub first: Option<Seat>,
    pub expires: UnixMs,
}

/// An offer of a rematch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Offer {
    pub match_id: MatchId,
    pub from: PlayerId,
    /// The seat that `from` held.
    pub seat: Seat,
    pub to: PlayerId,
    pub expires: UnixMs,
}

impl Room {
    pub fn new(code: String, rules: &Rules, first: Option<Seat>, expires: UnixMs) -> Room {
        Room { code, rules: serde_json::json!(rules).to_string(), first, expires }
    }

    pub fn rules(&self) -> Result<Rules> {
        let rules: Rules = serde_json::from_str(&self.rules).map_err(|error| Error::Corrupt(error.to_string()))?;
        rules.check_ranges().map_err(|error| Error::Corrupt(error.to_string()))?;
        Ok(rules)
    }
}

impl FromRow for Ticket {
    fn from_row(row: &Row) -> Result<Ticket> {
        Ok(Ticket {
            ruleset: row.get("ruleset")?,
            rated: row.get("rated")?,
            suspect: row.get("suspect")?,
            since: row.time("created")?,
        })
    }
}

impl FromRow for Room {
    fn from_row(row: &Row) -> Result<Room> {
        Ok(Room {
            code: row.get("code")?,
            rules: row.get::<Option<String>>("rules")?.unwrap_or_default(),
            first: row.get("first_seat")?,
            expires: row.time("expires")?,
        })
    }
}

const OFFER: &str = "rematch_of, player, seat, opponent, expires";

impl FromRow for Offer {
    fn from_row(row: &Row) -> Result<Offer> {
        Ok(Offer {
            match_id: row.get("rematch_of")?,
            from: row.get("player")?,
            seat: row.get("seat")?,
            to: row.get("opponent")?,
            expires: row.time("expires")?,
        })
    }
}

/// Removes the ticket or room that is the player's activity.
fn delete_activity_seek(player: PlayerId) -> Write<'static> {
    Write::to("seeks", "DELETE FROM seeks WHERE player = $1 AND is_activity", args![player]).of(player)
}

/// Removes the players' tickets and rooms, and the rematch offers made by or to them.
fn delete_seeks_of(players: &[PlayerId], dialect: Dialect) -> Write<'static> {
    let in_list = dialect.in_short_list();
    let sql = format!(
        "DELETE FROM seeks WHERE (player {in_list} OR opponent {in_list}) AND (is_activity OR kind = 'rematch')
        RETURNING {OFFER}"
    );
    Write::to("seeks", sql, &[Value::players(players)])
}

/// A removed seek, of which only an offer needs announcing.
struct Lapsed(Option<Offer>);

impl FromRow for Lapsed {
    fn from_row(row: &Row) -> Result<Lapsed> {
        Ok(Lapsed(if row.is_null("rematch_of")? { None } else { Some(Offer::from_row(row)?) }))
    }
}

impl Transaction {
    /// Gives a free player a ticket, and returns the offers that lapse because of it.
    pub async fn add_ticket(&mut self, state: &mut PlayerState, ticket: &Ticket) -> Result<Vec<Offer>> {
        let sql = "INSERT INTO seeks (id, kind, player, is_activity, created, ruleset, rated, suspect)
            VALUES ($1, 'ticket', $2, TRUE, $3, $4, $5, $6)";
        let args =
            args![Uuid::new_v4(), state.player.id, Time(ticket.since), &*ticket.ruleset, ticket.rated, ticket.suspect];
        self.add_activity_seek(state, Activity::Queue(ticket.clone()), sql, args).await
    }

    /// Gives a free player a room, and returns the offers that lapse because of it. `Taken` if its code is.
    pub async fn add_room(&mut self, state: &mut PlayerState, room: &Room, now: UnixMs) -> Result<Vec<Offer>> {
        let sql = "INSERT INTO seeks (id, kind, player, is_activity, created, expires, code, rules, first_seat)
            VALUES ($1, 'room', $2, TRUE, $3, $4, $5, $6, $7)";
        let args = args![
            Uuid::new_v4(),
            state.player.id,
            Time(now),
            Time(room.expires),
            &*room.code,
            &*room.rules,
            room.first
        ];
        self.add_activity_seek(state, Activity::Room(room.clone()), sql, args).await
    }

    async fn add_activity_seek(
        &mut self,
        state: &mut PlayerState,
        activity: Activity,
        insert: &str,
        args: &[Value<'_>],
    ) -> Result<Vec<Offer>> {
        let lapsed = self.take_seeks_after(vec![state.change_activity(Some(activity))], &[state.player.id]).await?;
        self.run(insert, args).await?;
        Ok(lapsed)
    }

    /// Ends the player's ticket or room. A match stays their activity.
    pub async fn cancel_activity_seek(&mut self, state: &mut PlayerState) -> Result<()> {
        if !matches!(state.activity, Some(Activity::Queue(_) | Activity::Room(_))) {
            return Ok(());
        }
        self.run_batch(&[delete_activity_seek(state.player.id), state.change_activity(None)]).await
    }

    /// Runs `writes`, ends these players' tickets and rooms, and returns their offers, which lapse too.
    pub(crate) async fn take_seeks_after(
        &mut self,
        mut writes: Vec<Write<'_>>,
        players: &[PlayerId],
    ) -> Result<Vec<Offer>> {
        writes.push(delete_seeks_of(players, self.dialect()));
        Ok(self.run_batch_returning(&writes).await?.into_iter().filter_map(|Lapsed(offer)| offer).collect())
    }

    pub async fn add_offer(&mut self, offer: &Offer, now: UnixMs) -> Result<()> {
        let sql = "INSERT INTO seeks (id, kind, player, opponent, is_activity, created, expires, rematch_of, seat)
            VALUES ($1, 'rematch', $2, $3, FALSE, $4, $5, $6, $7)";
        let args =
            args![Uuid::new_v4(), offer.from, offer.to, Time(now), Time(offer.expires), offer.match_id, offer.seat];
        self.run(sql, args).await.map(drop)
    }
}

impl Connection {
    /// The unexpired offers made by or to any of these players.
    pub async fn offers_of(&mut self, players: &[PlayerId], now: UnixMs) -> Result<Vec<Offer>> {
        let in_list = self.dialect().in_list();
        let sql =
            format!("SELECT {OFFER} FROM seeks WHERE (player {in_list} OR opponent {in_list}) AND kind = 'rematch'");
        // Testing the expiry in SQL would invite a walk of every unexpired seek.
        let offers: Vec<Offer> = self.rows(&sql, &[Value::players(players)]).await?;
        Ok(offers.into_iter().filter(|offer| offer.expires > now).collect())
    }

    /// After the clock was set back `from` one time `to` another, does the same to the seeks that now lie ahead.
    pub async fn move_seeks_back(&mut self, from: UnixMs, to: UnixMs) -> Result<()> {
        let sql = "UPDATE seeks SET created = $2 + (created - $1), expires = $2 + (expires - $1) WHERE created > $2";
        self.run(sql, args![Time(from), Time(to)]).await.map(drop)
    }

    /// Removes and returns a match's offer.
    pub async fn take_offer(&mut self, match_id: MatchId) -> Result<Option<Offer>> {
        Ok(self.take_offers_where("rematch_of = $1", args![match_id]).await?.pop())
    }

    /// Removes and returns the offers made by or to the player.
    pub async fn take_offers_of(&mut self, player: PlayerId) -> Result<Vec<Offer>> {
        self.take_offers_where("(player = $1 OR opponent = $1)", args![player]).await
    }

    pub async fn take_offers_between(&mut self, players: [PlayerId; 2]) -> Result<Vec<Offer>> {
        self.take_offers_where("player IN ($1, $2) AND opponent IN ($1, $2)", args![players[0], players[1]]).await
    }

    pub async fn take_expired_offers(&mut self, now: UnixMs) -> Result<Vec<Offer>> {
        self.take_offers_where("expires <= $1", args![Time(now)]).await
    }

    async fn take_offers_where(&mut self, condition: &str, args: &[Value<'_>]) -> Result<Vec<Offer>> {
        self.rows(&format!("DELETE FROM seeks WHERE kind = 'rematch' AND {condition} RETURNING {OFFER}"), args).await
    }
}
