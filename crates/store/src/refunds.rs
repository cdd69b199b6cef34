//! Undoing what a cheat's results did to others, and telling them.

use deepsix_protocol::{MatchId, PlayerId, UnixMs};

use crate::{
    Connection, Outcome, Result, Transaction,
    results::sort_key_of_game,
    sql::{FromRow, Row, Time, args},
};

/// A rated match that the player did not win.
pub struct Setback {
    pub match_id: MatchId,
    pub pool: String,
    pub is_seat_zero: bool,
    /// Its last record, which has the ratings before and after.
    pub tail: Vec<u8>,
}

pub struct Refund {
    pub time: UnixMs,
    pub pool: String,
    /// The last of the matches refunded.
    pub match_id: MatchId,
    pub points: f64,
    /// With those points.
    pub rating: f64,
}

const REFUND: &str = "created, ruleset, match_id, points, rating";

impl FromRow for Setback {
    fn from_row(row: &Row) -> Result<Setback> {
        Ok(Setback {
            match_id: row.get("match_id")?,
            pool: row.get("ruleset")?,
            is_seat_zero: row.get("is_seat_zero")?,
            tail: row.get("tail")?,
        })
    }
}

impl FromRow for Refund {
    fn from_row(row: &Row) -> Result<Refund> {
        Ok(Refund {
            time: row.time("created")?,
            pool: row.get("ruleset")?,
            match_id: row.get("match_id")?,
            points: row.get("points")?,
            rating: row.get("rating")?,
        })
    }
}

impl Connection {
    /// Those whom the player has met in a rated match since then, or ever in an event. In id order, past `after`.
    pub async fn opponents_of(
        &mut self,
        player: PlayerId,
        since: UnixMs,
        after: Option<PlayerId>,
        limit: u32,
    ) -> Result<Vec<PlayerId>> {
        let sql =
            "SELECT opponent FROM history WHERE player = $1 AND rating IS NOT NULL AND ended > $2 AND opponent > $3
            UNION SELECT slot FROM entries WHERE player = $1 AND slot > $3 ORDER BY opponent LIMIT $4";
        self.column("opponent", sql, args![player, Time(since), after.map(|id| id.0).unwrap_or_default(), limit]).await
    }

    /// Newest first.
    pub async fn refunds_in(&mut self, player: PlayerId, pool: &str, limit: u32) -> Result<Vec<Refund>> {
        let sql =
            format!("SELECT {REFUND} FROM refunds WHERE player = $1 AND ruleset = $2 ORDER BY created DESC LIMIT $3");
        self.rows(&sql, args![player, pool, limit]).await
    }

    /// Newest first.
    pub async fn unseen_refunds(&mut self, player: PlayerId, after: UnixMs, limit: u32) -> Result<Vec<Refund>> {
        let sql = format!(
            "SELECT {REFUND} FROM refunds WHERE player = $1 AND created > $2 AND NOT seen ORDER BY created DESC LIMIT $3"
        );
        self.rows(&sql, args![player, Time(after), limit]).await
    }
}

/// The caller holds the lock of the player whose rows these change.
impl Transaction {
    /// Marks as refunded the player's setbacks against `cheat` since then, and returns those that were not, oldest first.
    pub async fn take_setbacks(&mut self, player: PlayerId, cheat: PlayerId, since: UnixMs) -> Result<Vec<Setback>> {
        const OPEN: &str = "h.player = $1 AND h.opponent = $2 AND h.ended > $3 AND h.rating IS NOT NULL AND h.score < 1 AND h.refunded IS NULL";
        let args = args![player, cheat, Time(since)];
        let sql = format!(
            "SELECT h.match_id, h.ruleset, m.player0 = $1 AS is_seat_zero, m.tail
            FROM history h JOIN matches m ON m.id = h.match_id WHERE {OPEN} ORDER BY h.ended, h.match_id"
        );
        let setbacks = self.rows(&sql, args).await?;
        self.run(&format!("UPDATE history AS h SET refunded = TRUE WHERE {OPEN}"), args).await?;
        Ok(setbacks)
    }

    /// Sets the rating, and leaves the player a notice.
    pub async fn add_refund(&mut self, player: PlayerId, refund: &Refund) -> Result<()> {
        let Refund { time, ref pool, match_id, points, rating } = *refund;
        self.run("UPDATE ratings SET rating = $3 WHERE player = $1 AND ruleset = $2", args![player, &**pool, rating])
            .await?;
        let sql = format!("INSERT INTO refunds (player, {REFUND}) VALUES ($1, $2, $3, $4, $5, $6)");
        self.run(&sql, args![player, Time(time), &**pool, match_id, points, rating]).await?;
        self.set_newest_notice(player, time).await
    }

    /// Takes the player's results against `cheat` out of the standings, and returns how many there were.
    pub async fn void_entries_against(&mut self, player: PlayerId, cheat: PlayerId) -> Result<u32> {
        let sql =
            "UPDATE entries SET scores = FALSE WHERE player = $1 AND slot = $2 AND scores RETURNING contest, result";
        let read = |row: &Row| Ok((row.get::<String>("contest")?, row.get::<Option<String>>("result")?));
        let mut voided = 0;
        for (contest, result) in self.map_rows(sql, args![player, cheat], read).await? {
            let points = match result.as_deref().and_then(Outcome::from_name) {
                None | Some(Outcome::Aborted) => continue,
                Some(outcome) => i64::from(outcome == Outcome::Won),
            };
            let sql = "UPDATE standings SET points = points - $3, games = games - 1, sort_key = sort_key - $4
                WHERE player = $1 AND contest = $2";
            self.run(sql, args![player, &*contest, points, sort_key_of_game(points)]).await?;
            voided += 1;
        }
        self.run("DELETE FROM standings WHERE player = $1 AND games = 0", args![player]).await?;
        Ok(voided)
    }

    /// Takes all the player's results out of every standings.
    pub async fn void_entries_of(&mut self, player: PlayerId) -> Result<()> {
        self.run("UPDATE entries SET scores = FALSE WHERE player = $1 AND scores", args![player]).await?;
        self.run("DELETE FROM standings WHERE player = $1", args![player]).await.map(drop)
    }
}
