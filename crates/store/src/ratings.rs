//! Current ratings. A rating changes only under its player's lock.

use std::collections::HashMap;

use deepsix_protocol::{PlayerId, UnixMs, http::Tally};
use deepsix_referee::ratings::StoredRating;

use crate::{
    Connection, Result, Transaction,
    sql::{FromRow, Row, Value, args},
};

pub struct PoolRating {
    pub pool: String,
    pub rating: StoredRating,
    /// Until when it is established, idle or not. `None` if it is provisional.
    pub settled_until: Option<UnixMs>,
    pub tally: Tally,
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
        let rating = StoredRating::from_row(row)?;
        let (wins, draws): (u32, u32) = (row.get("wins")?, row.get("draws")?);
        Ok(PoolRating {
            pool: row.get("ruleset")?,
            rating,
            settled_until: row.optional_time("settled_until")?,
            tally: Tally::new(wins, rating.games.saturating_sub(wins + draws), draws),
        })
    }
}

impl Transaction {
    /// The ratings of those of these locked players who have one in the pool.
    pub async fn lock_ratings(&mut self, players: &[PlayerId], pool: &str) -> Result<HashMap<PlayerId, StoredRating>> {
        let lock = self.dialect().for_update_of("r");
        self.find_ratings(players, pool, &lock).await
    }
}

impl Connection {
    /// The ratings of those of these players who have one in the pool.
    pub async fn ratings_in(&mut self, players: &[PlayerId], pool: &str) -> Result<HashMap<PlayerId, StoredRating>> {
        self.find_ratings(players, pool, "").await
    }

    async fn find_ratings(
        &mut self,
        players: &[PlayerId],
        pool: &str,
        lock: &str,
    ) -> Result<HashMap<PlayerId, StoredRating>> {
        let in_list = self.dialect().in_short_list();
        let sql =
            format!("SELECT r.player, {RATING} FROM ratings r WHERE r.player {in_list} AND r.ruleset = $2 {lock}");
        let read = |row: &Row| Ok((row.get("player")?, StoredRating::from_row(row)?));
        Ok(self.map_rows(&sql, &[Value::players(players), pool.into()], read).await?.into_iter().collect())
    }

    /// A pool that the player has not played in is missing.
    pub async fn ratings(&mut self, player: PlayerId) -> Result<Vec<PoolRating>> {
        let sql =
            format!("SELECT r.ruleset, r.settled_until, r.wins, r.draws, {RATING} FROM ratings r WHERE r.player = $1");
        self.rows(&sql, args![player]).await
    }
}
