use deepsix_protocol::{Player, PlayerId, UnixMs};
use uuid::Uuid;

use crate::{
    Connection, Result, Transaction,
    players::{PLAYER, read_player},
    sql::{Row, Time, args},
};

/// A rating as it stood after its last match.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StoredRating {
    pub rating: f64,
    pub deviation: f64,
    pub volatility: f64,
    pub games: u32,
    pub updated: UnixMs,
}

/// Which ratings a leaderboard lists.
#[derive(Debug, Clone, Copy)]
pub struct Ladder<'a> {
    pub ruleset: &'a str,
    pub bots: bool,
    /// Leaves out ratings that are provisional at this time.
    pub settled_at: Option<UnixMs>,
}

/// The columns that [`read_rating`] reads, from `ratings r`.
pub(crate) const RATING: &str = "r.rating, r.deviation, r.volatility, r.games, r.updated";

fn read_rating(row: &mut Row) -> Result<StoredRating> {
    let rating = row.next()?;
    read_rest(rating, row)
}

pub(crate) fn read_optional_rating(row: &mut Row) -> Result<Option<StoredRating>> {
    row.next::<Option<f64>>()?.map(|rating| read_rest(rating, row)).transpose()
}

fn read_rest(rating: f64, row: &mut Row) -> Result<StoredRating> {
    Ok(StoredRating {
        rating,
        deviation: row.next()?,
        volatility: row.next()?,
        games: row.next()?,
        updated: row.next_time()?,
    })
}

impl Transaction {
    pub async fn save_rating(
        &mut self,
        player: PlayerId,
        ruleset: &str,
        new: &StoredRating,
        settled_until: Option<UnixMs>,
    ) -> Result<()> {
        let sql = "INSERT INTO ratings (player, ruleset, rating, deviation, volatility, games, updated, settled_until, bot, listed)
            SELECT id, $2, $3, $4, $5, $6, $7, $8, bot, NOT banned FROM players WHERE id = $1
            ON CONFLICT (player, ruleset) DO UPDATE SET rating = $3, deviation = $4, volatility = $5, games = $6, updated = $7, settled_until = $8";
        let args = args![
            player,
            ruleset,
            new.rating,
            new.deviation,
            new.volatility,
            new.games,
            Time(new.updated),
            settled_until.map(Time)
        ];
        self.defer(sql, args).await
    }
}

impl Connection {
    /// A player's ratings, by rule set. A set that they have not played is missing.
    pub async fn ratings(&mut self, player: PlayerId) -> Result<Vec<(String, StoredRating)>> {
        let sql = format!("SELECT r.ruleset, {RATING} FROM ratings r WHERE r.player = $1");
        self.rows(&sql, args![player], |row| Ok((row.next()?, read_rating(row)?))).await
    }

    /// The best ratings below `after`, by a walk down one index however deep the page.
    pub async fn leaderboard(
        &mut self,
        ladder: Ladder<'_>,
        after: Option<(f64, PlayerId)>,
        limit: u32,
    ) -> Result<Vec<(Player, StoredRating)>> {
        let (rating, player) = after.unwrap_or((f64::MAX, PlayerId(Uuid::max())));
        let args = args![ladder.ruleset, ladder.bots, rating, player, limit, ladder.settled_at.map(Time)];
        let (settled, args) = match ladder.settled_at {
            Some(_) => ("AND r.settled_until IS NOT NULL AND r.settled_until > $6", &args[..]),
            None => ("", &args[..5]),
        };
        let sql = format!(
            "SELECT {PLAYER}, {RATING} FROM ratings r JOIN players p ON p.id = r.player
            WHERE r.ruleset = $1 AND r.bot = $2 AND r.listed {settled} AND (r.rating, r.player) < ($3, $4)
            ORDER BY r.rating DESC, r.player DESC LIMIT $5"
        );
        self.rows(&sql, args, |row| Ok((read_player(row)?, read_rating(row)?))).await
    }
}
