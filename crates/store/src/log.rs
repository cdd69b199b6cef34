//! The moderation log, which the database lets nobody change.

use deepsix_protocol::{LogAction, LogSource, MatchId, Player, PlayerId, UnixMs, http::LogEntry};

use crate::{
    Connection, Error, Result,
    sql::{FromRow, Row, Time, args},
};

pub struct NewLogEntry<'a> {
    pub time: UnixMs,
    pub action: LogAction,
    pub source: LogSource,
    pub actor: Option<PlayerId>,
    /// The moderator's, or the shell's user's.
    pub actor_name: Option<&'a str>,
    pub player: Option<PlayerId>,
    pub match_id: Option<MatchId>,
    pub reason: Option<&'a str>,
    /// An object with some of the fields of `LogDetails`.
    pub details: serde_json::Value,
}

impl FromRow for LogEntry {
    fn from_row(row: &Row) -> Result<LogEntry> {
        let details = serde_json::from_str(&row.get::<String>("details")?);
        let details = details.map_err(|error| Error::Corrupt(format!("`details`: {error}")))?;
        let mut entry =
            LogEntry::new(row.get("id")?, row.time("created")?, row.get("action")?, row.get("source")?, details);
        match row.get("actor")? {
            Some(id) => entry.by = Some(Player::new(id, row.get("actor_name")?, false, row.get("actor_bot")?)),
            None => entry.shell_user = row.get("actor_name")?,
        }
        entry.player = (!row.is_null("player_id")?).then(|| Player::from_row(row)).transpose()?;
        entry.match_id = row.get("match_id")?;
        entry.reason = row.get("reason")?;
        Ok(entry)
    }
}

impl Connection {
    pub async fn add_to_log(&mut self, entry: &NewLogEntry<'_>) -> Result<()> {
        let NewLogEntry { time, action, source, actor, actor_name, player, match_id, reason, ref details } = *entry;
        let sql =
            "INSERT INTO moderation_log (created, action, source, actor, actor_name, player, match_id, reason, details)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)";
        let details = details.to_string();
        let args =
            args![Time(time), action.name(), source.name(), actor, actor_name, player, match_id, reason, &*details];
        self.run(sql, args).await.map(drop)
    }

    /// Newest first, from just past the id `after`. People have the names that they have now.
    pub async fn log_entries(
        &mut self,
        about: Option<PlayerId>,
        without_reports_about: Option<PlayerId>,
        after: Option<i64>,
        limit: u32,
    ) -> Result<Vec<LogEntry>> {
        let is_about = if about.is_some() { "l.player = $1" } else { "$1 IS NULL" };
        let sql = format!(
            "SELECT l.id, l.created, l.action, l.source, l.match_id, l.reason, l.details,
                l.actor, coalesce(a.name, l.actor_name) AS actor_name, coalesce(a.bot, FALSE) AS actor_bot,
                l.player AS player_id, coalesce(p.name, '') AS name, p.id IS NOT NULL AND p.registered IS NULL AS guest,
                coalesce(p.bot, FALSE) AS bot
            FROM moderation_log l LEFT JOIN players a ON a.id = l.actor LEFT JOIN players p ON p.id = l.player
            WHERE {is_about} AND l.id < $2 AND (l.player = $4 AND l.action = 'close_report') IS NOT TRUE
            ORDER BY l.id DESC LIMIT $3"
        );
        self.rows(&sql, args![about, after.unwrap_or(i64::MAX), limit, without_reports_about]).await
    }
}
