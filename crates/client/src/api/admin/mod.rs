//! The routes under `/admin`.

mod players;
mod reports;
mod site;
mod tournaments;

use deepsix_protocol::http::Justification;
use reqwest::{Method, RequestBuilder};

use super::Api;

/// The routes for moderators and admins. Anyone else, and any key, is refused with `forbidden`.
///
/// An action's `reason` goes in the [log](Self::log).
///
/// ```no_run
/// use deepsix_client::protocol::{ReportOutcome, http::Warning};
/// use deepsix_client::{Api, Page};
///
/// # async fn moderate(api: Api) -> Result<(), deepsix_client::Error> {
/// let admin = api.admin();
/// let reports = admin.reports(None, &Page::of(1)).await?.reports;
/// if let Some(report) = reports.iter().find(|report| report.outcome.is_none()) {
///     admin.warn(report.player.id, &Warning::new("Please finish your battles.")).await?;
///     admin.close_report(report.id, ReportOutcome::Warned, None).await?;
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Admin(Api);

impl Api {
    /// The routes for moderators and admins, with the same token.
    pub fn admin(&self) -> Admin {
        Admin(self.clone())
    }
}

impl Admin {
    fn get(&self, segments: &[&str]) -> RequestBuilder {
        self.request(Method::GET, segments)
    }

    fn request(&self, method: Method, segments: &[&str]) -> RequestBuilder {
        self.0.request(method, &[&["admin"], segments].concat())
    }

    /// An action whose body has only a reason.
    fn action(&self, method: Method, segments: &[&str], reason: Option<&str>) -> RequestBuilder {
        self.request(method, segments).json(&Justification::new(reason.map(Into::into)))
    }
}
