//! Battles' reviews, the rated battles that wait for one, and what they add up to for each player.

use deepsix_protocol::{MatchId, Player, PlayerId, UnixMs, http::AccuracyPoint};

use crate::{
    Connection, Result, Transaction,
    players::PLAYER,
    sql::{FromRow, Row, Time, args},
};

#[derive(Debug, Clone, Copy, Default)]
pub struct ShootingTotals {
    pub battles: u32,
    pub accuracy_sum: f64,
    pub luck_sum: f64,
    pub evidence: f64,
    /// When the evidence was last enough for a lead.
    pub listed: Option<UnixMs>,
}

impl FromRow for ShootingTotals {
    fn from_row(row: &Row) -> Result<ShootingTotals> {
        Ok(ShootingTotals {
            battles: row.get("battles")?,
            accuracy_sum: row.get("accuracy_sum")?,
            luck_sum: row.get("luck_sum")?,
            evidence: row.get("evidence")?,
            listed: row.optional_time("listed")?,
        })
    }
}

impl Connection {
    pub async fn review(&mut self, id: MatchId, method: u32) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT analysis FROM reviews WHERE match_id = $1 AND method >= $2";
        Ok(self.column("analysis", sql, args![id, method]).await?.pop())
    }

    /// Those that have waited longest first.
    pub async fn reviews_due(&mut self, now: UnixMs, limit: u32) -> Result<Vec<MatchId>> {
        let sql = "SELECT match_id FROM review_queue WHERE due <= $1 ORDER BY due LIMIT $2";
        self.column("match_id", sql, args![Time(now), limit]).await
    }

    /// Newest first.
    pub async fn accuracy_history(
        &mut self,
        player: PlayerId,
        public_only: bool,
        limit: u32,
    ) -> Result<Vec<AccuracyPoint>> {
        let public = if public_only { "AND public" } else { "" };
        let sql = format!(
            "SELECT ended, match_id, accuracy, luck, ruleset FROM history WHERE player = $1 AND accuracy IS NOT NULL {public}
            ORDER BY ended DESC, match_id DESC LIMIT $2"
        );
        let read = |row: &Row| {
            let (accuracy, luck) = (row.get("accuracy")?, row.get("luck")?);
            Ok(AccuracyPoint::new(row.time("ended")?, row.get("match_id")?, accuracy, luck, row.get("ruleset")?))
        };
        self.map_rows(&sql, args![player, limit], read).await
    }

    pub async fn shooting(&mut self, player: PlayerId) -> Result<Option<ShootingTotals>> {
        self.row("SELECT * FROM shooting WHERE player = $1", args![player]).await
    }

    /// Those who are not banned, with the most evidence first.
    pub async fn shooters_listed(&mut self, since: UnixMs, limit: u32) -> Result<Vec<(Player, ShootingTotals)>> {
        let sql = format!(
            "SELECT {PLAYER}, s.* FROM shooting s JOIN players p ON p.id = s.player WHERE s.listed >= $1 AND NOT p.banned
            ORDER BY s.evidence DESC, s.listed DESC, s.player LIMIT $2"
        );
        let read = |row: &Row| Ok((Player::from_row(row)?, ShootingTotals::from_row(row)?));
        self.map_rows(&sql, args![Time(since), limit], read).await
    }
}

impl Transaction {
    /// It does nothing if the match has been swept meanwhile.
    pub async fn keep_review(&mut self, id: MatchId, method: u32, analysis: &[u8]) -> Result<()> {
        let sql = "INSERT INTO reviews (match_id, method, analysis) SELECT id, $2, $3 FROM matches WHERE id = $1
            ON CONFLICT (match_id) DO UPDATE SET method = $2, analysis = $3 WHERE reviews.method <= $2";
        self.run(sql, args![id, method, analysis]).await.map(drop)
    }

    /// The player must be locked.
    pub async fn note_accuracy(&mut self, player: PlayerId, id: MatchId, accuracy: f64, luck: f64) -> Result<()> {
        let sql = "UPDATE history SET accuracy = $3, luck = $4
            WHERE player = $1 AND ended = (SELECT ended FROM matches WHERE id = $2) AND match_id = $2";
        self.run(sql, args![player, id, accuracy, luck]).await.map(drop)
    }

    /// Keeps other nodes from a queued battle until then. False if one has it already.
    pub async fn claim_review(&mut self, id: MatchId, now: UnixMs, until: UnixMs) -> Result<bool> {
        let sql = "UPDATE review_queue SET due = $3 WHERE match_id = $1 AND due <= $2";
        Ok(self.run(sql, args![id, Time(now), Time(until)]).await? > 0)
    }

    /// True for only one transaction, which is the one to count the battle.
    pub async fn dequeue_review(&mut self, id: MatchId) -> Result<bool> {
        Ok(self.run("DELETE FROM review_queue WHERE match_id = $1", args![id]).await? > 0)
    }

    /// The player must be locked.
    pub async fn save_shooting(&mut self, player: PlayerId, totals: ShootingTotals) -> Result<()> {
        let ShootingTotals { battles, accuracy_sum, luck_sum, evidence, listed } = totals;
        let sql = "INSERT INTO shooting (player, battles, accuracy_sum, luck_sum, evidence, listed) VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (player) DO UPDATE SET battles = $2, accuracy_sum = $3, luck_sum = $4, evidence = $5, listed = $6";
        self.run(sql, args![player, battles, accuracy_sum, luck_sum, evidence, listed.map(Time)]).await.map(drop)
    }
}
