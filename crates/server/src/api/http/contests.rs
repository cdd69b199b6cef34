use axum::{Json, response::Response};
use deepsix_protocol::{
    PlayerId, UnixMs,
    http::{Campaign, Daily, WeeklyEvents, WeeklyStandings},
};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    extract::{Part, Path, Query},
    paging::PageQuery,
    problem::ApiResult,
    reader::Reader,
};
use crate::{
    accounts::Caller,
    base::paging::{Page, Placed},
    contests::Contests,
};

/// The campaign's stages, with the caller's progress.
#[utoipa::path(get, path = "/campaign", security((), ("token" = [])), responses((status = 200, description = "The stages", body = Campaign)))]
pub async fn campaign(Part(contests): Part<Contests>, caller: Option<Caller>) -> ApiResult<Json<Campaign>> {
    Ok(Json(contests.campaign(caller.map(|caller| caller.id())).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DailyQuery {
    /// Keeps the standings to the accounts that were made before today.
    accounts: Option<bool>,
}

/// Today's Daily Challenge, with the caller's attempt and streak.
#[utoipa::path(get, path = "/daily", params(DailyQuery, PageQuery), security((), ("token" = [])),
    responses((status = 200, description = "The challenge and a page of its winners", body = Daily)))]
pub async fn daily(
    Part(contests): Part<Contests>,
    reader: Reader,
    caller: Option<Caller>,
    Query(query): Query<DailyQuery>,
    page: Page<Placed<(u32, UnixMs, PlayerId)>>,
) -> ApiResult<Response> {
    let player = caller.map(|caller| caller.id());
    reader.json(page.fetch(), async move { contests.daily(player, query.accounts == Some(true), page).await }).await
}

/// This week's event, and the past ones that were played.
#[utoipa::path(get, path = "/events", params(PageQuery), responses((status = 200, description = "A page of events", body = WeeklyEvents)))]
pub async fn events(Part(contests): Part<Contests>, reader: Reader, page: Page<i32>) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { contests.weekly_events(page).await }).await
}

/// A week's standings.
#[utoipa::path(get, path = "/events/{week}", params(("week" = String, Path, description = "An ISO week", example = "2026-W52"), PageQuery),
    responses((status = 200, description = "A page of the standings", body = WeeklyStandings)))]
pub async fn event(
    Part(contests): Part<Contests>,
    reader: Reader,
    Path(week): Path<String>,
    page: Page<Placed<(i64, PlayerId)>>,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { contests.weekly_standings(&week, page).await }).await
}
