//! What operators ask of the store, and what they do to players.

use deepsix_protocol::{PlayerId, Role, UnixMs, http::Ban};

use crate::{
    Account, Connection, Result, Transaction,
    players::{ACCOUNT, PLAYER},
    sql::{FromRow, Row, Time, args},
};

pub struct PlayerTotals {
    pub created: UnixMs,
    pub seen: UnixMs,
    pub tokens: u32,
    pub matches: u32,
    pub reports: u32,
}

const TOTALS: [(&str, &str); 11] = [
    ("accounts", "players WHERE registered IS NOT NULL"),
    ("guests", "players WHERE registered IS NULL"),
    ("banned", "players WHERE banned"),
    ("queued", "seeks WHERE kind = 'ticket'"),
    ("open_rooms", "seeks WHERE code IS NOT NULL"),
    ("live_matches", "live_matches"),
    ("ended_ranked_matches", "matches WHERE ended IS NOT NULL AND rated"),
    ("ended_unranked_matches", "matches WHERE ended IS NOT NULL AND NOT rated"),
    ("awaiting_review", "review_queue"),
    ("reports", "reports"),
    ("servers", "nodes"),
];

impl FromRow for PlayerTotals {
    fn from_row(row: &Row) -> Result<PlayerTotals> {
        Ok(PlayerTotals {
            created: row.time("created")?,
            seen: row.time("seen")?,
            tokens: row.get("tokens")?,
            matches: row.get("matches")?,
            reports: row.get("reports")?,
        })
    }
}

impl Transaction {
    /// Also takes the player off the leaderboards, or puts them back.
    pub async fn set_ban(&mut self, player: PlayerId, ban: Option<&Ban>) -> Result<()> {
        let (reason, until) = (ban.and_then(|ban| ban.reason.as_deref()), ban.and_then(|ban| ban.until));
        let sql = "UPDATE players SET banned = $2, ban_reason = $3, ban_until = $4 WHERE id = $1";
        self.run(sql, args![player, ban.is_some(), reason, until.map(Time)]).await?;
        self.run("UPDATE ratings SET listed = $2 WHERE player = $1", args![player, ban.is_none()]).await.map(drop)
    }

    pub async fn set_role(&mut self, player: PlayerId, role: Role) -> Result<()> {
        let stored = (role != Role::None).then(|| role.name());
        self.run("UPDATE players SET role = $2 WHERE id = $1", args![player, stored]).await.map(drop)
    }

    /// Fails with `Taken` if the name is.
    pub async fn rename(&mut self, player: PlayerId, name: &str, name_key: &str) -> Result<()> {
        self.run("UPDATE players SET name = $2, name_key = $3 WHERE id = $1", args![player, name, name_key]).await?;
        self.name_reports_about(player).await.map(drop)
    }
}

impl Connection {
    pub async fn player_totals(&mut self, player: PlayerId) -> Result<Option<PlayerTotals>> {
        let sql = "SELECT created, seen,
                (SELECT count(*) FROM tokens WHERE player = $1) AS tokens,
                (SELECT count(*) FROM history WHERE player = $1) AS matches,
                (SELECT count(*) FROM reports WHERE player = $1) AS reports
            FROM players WHERE id = $1";
        self.row(sql, args![player]).await
    }

    pub async fn bans_ended_by(&mut self, now: UnixMs, limit: u32) -> Result<Vec<PlayerId>> {
        self.column("id", "SELECT id FROM players WHERE ban_until <= $1 LIMIT $2", args![Time(now), limit]).await
    }

    /// Those who have a role, by their name keys, from just past `after`.
    pub async fn staff(&mut self, after: &str, limit: u32) -> Result<Vec<Account>> {
        // Materialised, or the order would tempt a planner to walk all the names.
        let sql = format!(
            "WITH p AS MATERIALIZED (SELECT * FROM players WHERE role IS NOT NULL)
            SELECT {PLAYER}, {ACCOUNT} FROM p WHERE p.name_key > $1 ORDER BY p.name_key LIMIT $2"
        );
        self.rows(&sql, args![&*after.replace('\0', ""), limit]).await
    }

    pub async fn totals(&mut self) -> Result<Vec<(&'static str, i64)>> {
        let counts = TOTALS.map(|(name, rows)| format!("(SELECT count(*) FROM {rows}) AS {name}")).join(", ");
        let read = |row: &Row| TOTALS.iter().map(|&(name, _)| Ok((name, row.get(name)?))).collect();
        Ok(self.map_rows(&format!("SELECT {counts}"), &[], read).await?.pop().unwrap_or_default())
    }
}
