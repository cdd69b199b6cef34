//! Players' reports about each other.

use deepsix_protocol::{
    MatchId, Player, PlayerId, ReportId, ReportOutcome, UnixMs,
    http::{FiledReport, Report, ReportedTournament},
};
use uuid::Uuid;

use crate::{
    Connection, Result,
    sql::{FromRow, Row, Time, args},
};

/// Where a report sorts: whether it is open, when it was filed, and its id.
pub type ReportKey = (bool, UnixMs, ReportId);

/// A reported player's id, or the key of the name that they had when reported or deleted, or both.
pub type ReportSubject<'a> = (Option<PlayerId>, &'a str);

const SELECT: &str = "SELECT r.id, r.created, r.reason, r.match_id, r.tournament_name, r.outcome,
        r.player AS player_id, coalesce(p.name, r.name) AS name, p.id IS NOT NULL AND p.registered IS NULL AS guest,
        coalesce(p.bot, FALSE) AS bot, coalesce(p.banned, FALSE) AS banned, p.id IS NULL AS deleted,
        o.id AS reporter_id, o.name AS reporter_name, o.registered IS NULL AS reporter_guest, o.bot AS reporter_bot
    FROM reports r LEFT JOIN players p ON p.id = r.player LEFT JOIN players o ON o.id = r.reporter";

impl FromRow for FiledReport {
    fn from_row(row: &Row) -> Result<FiledReport> {
        let mut report = FiledReport::new(
            row.get("id")?,
            row.time("created")?,
            Player::from_row(row)?,
            row.get("banned")?,
            row.get("deleted")?,
            row.get("reason")?,
        );
        if let Some(id) = row.get("reporter_id")? {
            let (guest, bot) = (row.get("reporter_guest")?, row.get("reporter_bot")?);
            report.reporter = Some(Player::new(id, row.get("reporter_name")?, guest, bot));
        }
        match row.get("tournament_name")? {
            Some(name) => report.tournament = Some(ReportedTournament::new(row.get("match_id")?, name)),
            None => report.match_id = Some(row.get::<MatchId>("match_id")?).filter(|id| !id.0.is_nil()),
        }
        report.outcome = row.get("outcome")?;
        Ok(report)
    }
}

impl Connection {
    /// Repeating one changes nothing, except that a closed one that names no match and was filed before `stale` opens again.
    pub async fn add_report(&mut self, reporter: PlayerId, report: &Report, now: UnixMs, stale: UnixMs) -> Result<()> {
        let sql =
            "INSERT INTO reports (id, player, reporter, reason, match_id, created, name, name_key, tournament_name)
            SELECT $1, id, $3, $4, $5, $6, name, name_key, (SELECT t.name FROM tournaments t WHERE t.id = $5)
            FROM players WHERE id = $2
            ON CONFLICT (player, reporter, reason, match_id) DO UPDATE SET created = $6, is_open = TRUE, outcome = NULL
            WHERE NOT reports.is_open AND reports.created < $7";
        let subject = report.match_id.map(|id| id.0).or(report.tournament.map(|id| id.0)).unwrap_or_default();
        let stale = report.match_id.is_none().then_some(Time(stale));
        let args = args![Uuid::new_v4(), report.player, reporter, report.reason.name(), subject, Time(now), stale];
        self.run(sql, args).await.map(drop)
    }

    /// Gives the reports about a player their present name, which outlasts them. Says whether there are any.
    pub async fn name_reports_about(&mut self, player: PlayerId) -> Result<bool> {
        let sql = "UPDATE reports SET (name, name_key) = (SELECT name, name_key FROM players WHERE id = $1) WHERE player = $1";
        Ok(self.run(sql, args![player]).await? > 0)
    }

    pub async fn report(&mut self, id: ReportId) -> Result<Option<FiledReport>> {
        self.row(&format!("{SELECT} WHERE r.id = $1"), args![id.0]).await
    }

    pub async fn close_report(&mut self, id: ReportId, outcome: ReportOutcome) -> Result<()> {
        self.run("UPDATE reports SET is_open = FALSE, outcome = $2 WHERE id = $1", args![id.0, outcome.name()])
            .await
            .map(drop)
    }

    /// Newest first.
    pub async fn recent_reports(
        &mut self,
        about: Option<ReportSubject<'_>>,
        since: UnixMs,
        limit: u32,
    ) -> Result<Vec<FiledReport>> {
        let sql = format!(
            "{SELECT} WHERE (r.player = $1 OR r.name_key = coalesce($2, r.name_key)) AND r.created >= $3
            ORDER BY r.created DESC LIMIT $4"
        );
        let (id, name_key) = about.unzip();
        self.rows(&sql, args![id.flatten(), name_key, Time(since), limit]).await
    }

    /// Open ones first, then newest first, from just past `after`.
    pub async fn reports_open_first(
        &mut self,
        about: Option<PlayerId>,
        not_about: Option<PlayerId>,
        after: Option<ReportKey>,
        limit: u32,
    ) -> Result<Vec<FiledReport>> {
        let (is_open, created, id) = after.unwrap_or((true, UnixMs::MAX, ReportId(Uuid::max())));
        let is_about = if about.is_some() { "r.player = $1" } else { "$1 IS NULL" };
        let sql = format!(
            "{SELECT} WHERE {is_about} AND (r.player = $2) IS NOT TRUE AND (r.is_open, r.created, r.id) < ($3, $4, $5)
            ORDER BY r.is_open DESC, r.created DESC, r.id DESC LIMIT $6"
        );
        self.rows(&sql, args![about, not_about, is_open, Time(created), id.0, limit]).await
    }
}
