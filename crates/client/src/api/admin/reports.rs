//! Reports, leads and the log.

use deepsix_protocol::{PlayerId, ReportId, ReportOutcome, http};
use reqwest::Method;
use serde::Serialize;

use super::Admin;
use crate::{
    Error, Page,
    api::{fetch, perform},
};

#[derive(Serialize)]
struct About {
    player: Option<PlayerId>,
}

impl Admin {
    /// The reports about one player, or about anyone: open ones first, then newest first.
    pub async fn reports(&self, about: Option<PlayerId>, page: &Page) -> Result<http::FiledReports, Error> {
        fetch(self.get(&["reports"]).query(&About { player: about }).query(page)).await
    }

    /// Closes a report. The outcome is only recorded, so take the action first.
    pub async fn close_report(&self, id: ReportId, outcome: ReportOutcome, reason: Option<&str>) -> Result<(), Error> {
        let mut closure = http::ReportClosure::new(outcome);
        closure.reason = reason.map(Into::into);
        perform(self.request(Method::PUT, &["reports", &id.to_string(), "outcome"]).json(&closure)).await
    }

    /// The players whose rated wins of the last 30 days look fed.
    pub async fn leads(&self) -> Result<Vec<http::BoostingLead>, Error> {
        Ok(fetch::<http::BoostingLeads>(self.get(&["leads"])).await?.leads)
    }

    /// The players who hit more often than anyone could without knowing the fleet.
    pub async fn peeking_leads(&self) -> Result<Vec<http::PeekingLead>, Error> {
        Ok(fetch::<http::BoostingLeads>(self.get(&["leads"])).await?.peeking)
    }

    /// What has been done to one player, or all that has been done, newest first.
    pub async fn log(&self, about: Option<PlayerId>, page: &Page) -> Result<http::LogEntries, Error> {
        fetch(self.get(&["log"]).query(&About { player: about }).query(page)).await
    }
}
