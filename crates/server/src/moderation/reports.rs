//! Filing reports, listing them and closing them.

use deepsix_protocol::{
    LogAction, PlayerId, ReportId, ReportOutcome,
    http::{FiledReport, FiledReports, Report},
};
use deepsix_referee::time::DAY;
use deepsix_store::{ReportKey, TournamentRef};
use serde_json::json;

use super::{Attribution, Error, Moderation, Page, Result};
use crate::{
    accounts::{check_other_player, name_key},
    base::{Refusal, settings::Period},
};

/// A name or spam can offend again, with no new match to tell the reports apart.
const CAN_BE_FILED_AGAIN_AFTER_MS: i64 = DAY;

impl Moderation {
    /// Files a player's report about another.
    pub async fn report(&self, reporter: PlayerId, report: Report) -> Result<()> {
        let mut connection = self.store.write().await?;
        check_other_player(&mut connection, reporter, report.player).await?;
        if let Some(id) = report.match_id {
            let location = connection.locate_match(id).await?.ok_or(Refusal::NoSuchMatch)?;
            if !location.people.contains(&Some(report.player)) {
                return Err(Refusal::ReportedPlayerNotInMatch.into());
            }
        }
        if let Some(id) = report.tournament {
            let stored = connection.tournament(TournamentRef::Id(id)).await?.ok_or(Refusal::NoSuchTournament)?;
            let is_theirs = stored.tournament.organiser.is_some_and(|organiser| organiser.id == report.player);
            if !is_theirs || report.match_id.is_some() {
                return Err(Refusal::ReportedPlayerNotOrganiser.into());
            }
        }
        let now = self.clock.now();
        Ok(connection.add_report(reporter, &report, now, now - CAN_BE_FILED_AGAIN_AFTER_MS).await?)
    }

    /// Open ones first.
    pub async fn reports(
        &self,
        about: Option<PlayerId>,
        not_about: Option<PlayerId>,
        page: Page<ReportKey>,
    ) -> Result<FiledReports> {
        let reports = self.read().await?.reports_open_first(about, not_about, page.after, page.fetch()).await?;
        let (reports, next) = page.cut(reports, |report| (report.outcome.is_none(), report.time, report.id));
        Ok(FiledReports::new(reports, next))
    }

    /// Newest first. `about` is a name or an id, a deleted player's too.
    pub async fn recent_reports(&self, about: Option<&str>, within: Period, limit: u32) -> Result<Vec<FiledReport>> {
        let since = self.clock.now() - within.milliseconds();
        let Some(who) = about else {
            return Ok(self.read().await?.recent_reports(None, since, limit).await?);
        };
        let (id, unknown) = match self.find_player(who).await {
            Ok(player) => (Some(player.id), None),
            Err(unknown @ Error::Refused(_)) => (who.trim().parse().ok(), Some(unknown)),
            Err(error) => return Err(error),
        };
        let reports = self.read().await?.recent_reports(Some((id, &name_key(who))), since, limit).await?;
        unknown.filter(|_| reports.is_empty()).map_or(Ok(reports), Err)
    }

    /// Closing it again replaces its outcome.
    pub async fn close_report(&self, by: &Attribution, id: ReportId, outcome: ReportOutcome) -> Result<()> {
        if outcome == ReportOutcome::Unknown {
            return Err(Refusal::UnknownWord("outcome").into());
        }
        let mut action = self.begin(by, LogAction::CloseReport).await?;
        let report = action.transaction.report(id).await?.ok_or(Refusal::NoSuchReport)?;
        // An admin closes any, or a report about a club's only admin would need the shell.
        if action.recused().is_some() {
            if let Some(account) = action.transaction.account(report.player.id).await? {
                action.check_outranks(&account)?;
            }
            if let Some(match_id) = report.match_id
                && let Some(location) = action.transaction.locate_match(match_id).await?
            {
                action.check_is_not_among(location.people)?;
            }
        }
        action.transaction.close_report(id, outcome).await?;
        action.player = Some(report.player.id);
        action.match_id = report.match_id;
        action.details = json!({"outcome": outcome});
        Ok(action.log().await?.commit().await?)
    }
}
