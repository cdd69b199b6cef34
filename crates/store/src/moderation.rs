//! What operators ask of the store, and what they do to players.

use deepsix_protocol::{MatchId, PlayerId, UnixMs};

use crate::{
    Connection, Result, Transaction,
    sql::{FromRow, Row, Time, args},
};

pub struct PlayerTotals {
    pub banned: bool,
    pub created: UnixMs,
    pub seen: UnixMs,
    pub tokens: u32,
    pub matches: u32,
    pub reports: u32,
}

pub struct FiledReport {
    pub created: UnixMs,
    pub player: String,
    pub banned: bool,
    pub deleted: bool,
    pub reason: String,
    /// `None` once they are deleted.
    pub reporter: Option<String>,
    pub match_id: Option<MatchId>,
}

const TOTALS: [(&str, &str); 10] = [
    ("accounts", "players WHERE password IS NOT NULL"),
    ("guests", "players WHERE password IS NULL"),
    ("banned", "players WHERE banned"),
    ("queued", "seeks WHERE kind = 'ticket'"),
    ("open_rooms", "seeks WHERE code IS NOT NULL"),
    ("live_matches", "live_matches"),
    ("ended_ranked_matches", "matches WHERE ended IS NOT NULL AND rated"),
    ("ended_unranked_matches", "matches WHERE ended IS NOT NULL AND NOT rated"),
    ("reports", "reports"),
    ("servers", "nodes"),
];

impl FromRow for PlayerTotals {
    fn from_row(row: &Row) -> Result<PlayerTotals> {
        Ok(PlayerTotals {
            banned: row.get("banned")?,
            created: row.time("created")?,
            seen: row.time("seen")?,
            tokens: row.get("tokens")?,
            matches: row.get("matches")?,
            reports: row.get("reports")?,
        })
    }
}

impl FromRow for FiledReport {
    fn from_row(row: &Row) -> Result<FiledReport> {
        Ok(FiledReport {
            created: row.time("created")?,
            player: row.get("player")?,
            banned: row.get("banned")?,
            deleted: row.get("deleted")?,
            reason: row.get("reason")?,
            reporter: row.get("reporter")?,
            match_id: Some(row.get::<MatchId>("match_id")?).filter(|id| !id.0.is_nil()),
        })
    }
}

impl Transaction {
    /// Also takes the player off the leaderboards, or puts them back.
    pub async fn set_banned(&mut self, player: PlayerId, banned: bool) -> Result<()> {
        self.run("UPDATE players SET banned = $2 WHERE id = $1", args![player, banned]).await?;
        self.run("UPDATE ratings SET listed = $2 WHERE player = $1", args![player, !banned]).await.map(drop)
    }
}

impl Connection {
    pub async fn player_totals(&mut self, player: PlayerId) -> Result<Option<PlayerTotals>> {
        let sql = "SELECT banned, created, seen,
                (SELECT count(*) FROM tokens WHERE player = $1) AS tokens,
                (SELECT count(*) FROM history WHERE player = $1) AS matches,
                (SELECT count(*) FROM reports WHERE player = $1) AS reports
            FROM players WHERE id = $1";
        self.row(sql, args![player]).await
    }

    /// Newest first. `about` is an id, or the key of the name that a player had when reported or deleted, or both.
    pub async fn reports(
        &mut self,
        about: Option<(Option<PlayerId>, &str)>,
        since: UnixMs,
        limit: u32,
    ) -> Result<Vec<FiledReport>> {
        let sql = "SELECT r.created, coalesce(p.name, r.name) AS player, coalesce(p.banned, FALSE) AS banned,
                p.id IS NULL AS deleted, r.reason, reporter.name AS reporter, r.match_id
            FROM reports r LEFT JOIN players p ON p.id = r.player LEFT JOIN players reporter ON reporter.id = r.reporter
            WHERE (r.player = $1 OR r.name_key = coalesce($2, r.name_key)) AND r.created >= $3
            ORDER BY r.created DESC LIMIT $4";
        let (id, name_key) = about.unzip();
        self.rows(sql, args![id.flatten(), name_key, Time(since), limit]).await
    }

    pub async fn totals(&mut self) -> Result<Vec<(&'static str, i64)>> {
        let counts = TOTALS.map(|(name, rows)| format!("(SELECT count(*) FROM {rows}) AS {name}")).join(", ");
        let read = |row: &Row| TOTALS.iter().map(|&(name, _)| Ok((name, row.get(name)?))).collect();
        Ok(self.map_rows(&format!("SELECT {counts}"), &[], read).await?.pop().unwrap_or_default())
    }
}
