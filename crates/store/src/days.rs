//! How much was played on each day.

use std::collections::HashMap;

use deepsix_referee::time::DAY;

use crate::{
    Connection, Result,
    sql::{FromRow, Row, Time, args},
};

/// The matches that ended, and the people in them.
#[derive(Clone, Copy, Default)]
pub struct DayCounts {
    pub players: u32,
    pub battles: u32,
}

impl FromRow for DayCounts {
    fn from_row(row: &Row) -> Result<DayCounts> {
        Ok(DayCounts { players: row.get("players")?, battles: row.get("battles")? })
    }
}

/// Days are numbered from the Unix epoch.
impl Connection {
    /// It reads that day's matches.
    pub async fn count_day(&mut self, day: i64) -> Result<DayCounts> {
        // Each half has an index.
        let sql = "WITH played AS (
                SELECT player0, player1 FROM matches WHERE permanent AND ended >= $1 AND ended < $2
                UNION ALL SELECT player0, player1 FROM matches WHERE NOT permanent AND ended >= $1 AND ended < $2
            ), people AS (SELECT player0 AS player FROM played UNION SELECT player1 FROM played)
            SELECT (SELECT count(*) FROM played) AS battles, (SELECT count(player) FROM people) AS players";
        Ok(self.row(sql, args![Time(day * DAY), Time((day + 1) * DAY)]).await?.unwrap_or_default())
    }

    pub async fn counted_days(&mut self, since: i64) -> Result<HashMap<i64, DayCounts>> {
        let sql = "SELECT day, players, battles FROM days_of_play WHERE day >= $1";
        let days = self.map_rows(sql, args![since], |row| Ok((row.get("day")?, DayCounts::from_row(row)?))).await?;
        Ok(days.into_iter().collect())
    }

    pub async fn add_counted_day(&mut self, day: i64, counts: DayCounts) -> Result<()> {
        let sql = "INSERT INTO days_of_play (day, players, battles) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        self.run(sql, args![day, counts.players, counts.battles]).await.map(drop)
    }
}
