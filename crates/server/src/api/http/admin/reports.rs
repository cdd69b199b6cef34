//! Reports, leads and the log.

use axum::{http::StatusCode, response::Response};
use deepsix_protocol::{
    PlayerId, ReportId,
    http::{BoostingLeads, FiledReports, LogEntries, ReportClosure},
};
use deepsix_store::ReportKey;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    api::http::{
        callers::{Moderator, by, recused},
        extract::{Body, Part, Path, Query},
        paging::PageQuery,
        problem::ApiResult,
        reader::Reader,
    },
    base::paging::Page,
    moderation::Moderation,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AboutQuery {
    /// Only those about the player with this id.
    #[param(value_type = Option<uuid::Uuid>)]
    player: Option<PlayerId>,
}

/// Players' reports: open ones first, then newest first.
#[utoipa::path(get, path = "/admin/reports", params(AboutQuery, PageQuery), security(("token" = [])),
    responses((status = 200, description = "A page of reports", body = FiledReports)))]
pub async fn reports(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    reader: Reader,
    Query(about): Query<AboutQuery>,
    page: Page<ReportKey>,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { moderation.reports(about.player, recused(&caller), page).await }).await
}

/// Closes a report. The outcome is only recorded.
#[utoipa::path(put, path = "/admin/reports/{id}/outcome", params(("id" = uuid::Uuid, Path, description = "The report's id")), request_body = ReportClosure, security(("token" = [])),
    responses((status = 204, description = "Closed")))]
pub async fn close_report(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    Path(id): Path<ReportId>,
    Body(form): Body<ReportClosure>,
) -> ApiResult<StatusCode> {
    moderation.close_report(&by(caller, form.reason.as_deref())?, id, form.outcome).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Players whose rated wins of the last 30 days look fed.
#[utoipa::path(get, path = "/admin/leads", security(("token" = [])),
    responses((status = 200, description = "Up to 50 leads", body = BoostingLeads)))]
pub async fn leads(Part(moderation): Part<Moderation>, _: Moderator, reader: Reader) -> ApiResult<Response> {
    reader.json(Moderation::MOST_LEADS, async move { moderation.leads().await }).await
}

/// What moderators and operators have done, newest first.
#[utoipa::path(get, path = "/admin/log", params(AboutQuery, PageQuery), security(("token" = [])),
    responses((status = 200, description = "A page of the log", body = LogEntries)))]
pub async fn log(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    reader: Reader,
    Query(about): Query<AboutQuery>,
    page: Page<i64>,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { moderation.log(about.player, recused(&caller), page).await }).await
}
