//! Current ratings, and the leaderboards. A rating changes only under its player's lock.

use std::collections::HashMap;

use deepsix_protocol::{Player, PlayerId, UnixMs};
use deepsix_referee::ratings::StoredRating;
use uuid::Uuid;

use crate::{
    Connection, Result, Transaction,
    players::PLAYER,
    sql::{FromRow, Row, Time, Value, args},
};

pub struct PoolRating {
    pub pool: String,
    pub rating: StoredRating,
}

pub struct RatedPlayer {
    pub player: Player,
    pub rating: StoredRating,
}

/// Which ratings a leaderboard lists.
#[derive(Debug, Clone, Copy)]
pub struct Ladder<'a> {
    pub pool: &'a str,
    pub bots: bool,
    /// Leaves out ratings that are provisional at this time.
    pub settled_at: Option<UnixMs>,
}

/// The columns of a [`StoredRating`], from `ratings r`.
pub(crate) const RATING: &str = "r.rating, r.deviation, r.volatility, r.games, r.updated";

impl FromRow for StoredRating {
    fn from_row(row: &Row) -> Result<StoredRating> {
        Ok(StoredRating {
            rating: row.get("rating")?,
            deviation: row.get("deviation")?,
            volatility: row.get("volatility")?,
            games: row.get("games")?,
            updated: row.time("updated")?,
        })
    }
}

impl FromRow for PoolRating {
    fn from_row(row: &Row) -> Result<PoolRating> {
        Ok(PoolRating { pool: row.get("ruleset")?, rating: StoredRating::from_row(row)? })
    }
}

impl FromRow for RatedPlayer {
    fn from_row(row: &Row) -> Result<RatedPlayer> {
        Ok(RatedPlayer { player: Player::from_row(row)?, rating: StoredRating::from_row(row)? })
    }
}

impl Transaction {
    /// The ratings of those of these locked players who have one in the pool.
    pub async fn lock_ratings(&mut self, players: &[PlayerId], pool: &str) -> Result<HashMap<PlayerId, StoredRating>> {
        let sql = format!(
            "SELECT r.player, {RATING} FROM ratings r WHERE r.player {} AND r.ruleset = $2 {}",
            self.dialect().in_short_list(),
            self.dialect().for_update_of("r"),
        );
        let read = |row: &Row| Ok((row.get("player")?, StoredRating::from_row(row)?));
        Ok(self.map_rows(&sql, &[Value::players(players), pool.into()], read).await?.into_iter().collect())
    }
}

impl Connection {
    /// A pool that the player has not played in is missing.
    pub async fn ratings(&mut self, player: PlayerId) -> Result<Vec<PoolRating>> {
        self.rows(&format!("SELECT r.ruleset, {RATING} FROM ratings r WHERE r.player = $1"), args![player]).await
    }

    /// The best ratings below `after`, by a walk down one index however deep the page.
    pub async fn leaderboard(
        &mut self,
        ladder: Ladder<'_>,
        after: Option<(f64, PlayerId)>,
        limit: u32,
    ) -> Result<Vec<RatedPlayer>> {
        let (rating, player) = after.unwrap_or((f64::MAX, PlayerId(Uuid::max())));
        let mut args = args![ladder.pool, ladder.bots, rating, player, limit].to_vec();
        let mut settled = "";
        if let Some(time) = ladder.settled_at {
            settled = "AND r.settled_until IS NOT NULL AND r.settled_until > $6";
            args.push(Time(time).into());
        }
        let sql = format!(
            "SELECT {PLAYER}, {RATING} FROM ratings r JOIN players p ON p.id = r.player
            WHERE r.ruleset = $1 AND r.bot = $2 AND r.listed {settled} AND (r.rating, r.player) < ($3, $4)
            ORDER BY r.rating DESC, r.player DESC LIMIT $5"
        );
        self.rows(&sql, &args).await
    }
}
