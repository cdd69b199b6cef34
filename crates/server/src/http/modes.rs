use axum::Json;
use deepsix_protocol::{
    PlayerId, UnixMs,
    http::{Campaign, Daily, WeeklyEvents, WeeklyStandings},
};

use super::{
    extract::{Path, Serving},
    paging::{Page, PageQuery},
    problem::Answer,
};
use crate::{accounts::tokens::Caller, modes};

/// The campaign's stages, with the caller's progress.
#[utoipa::path(get, path = "/campaign", security((), ("token" = [])), responses((status = 200, description = "The stages", body = Campaign)))]
pub async fn campaign(Serving(node): Serving, caller: Option<Caller>) -> Answer<Json<Campaign>> {
    Ok(Json(modes::campaign::progress(&node, caller.map(|caller| caller.id())).await?))
}

/// Today's Daily Challenge, with the caller's attempt and streak.
#[utoipa::path(get, path = "/daily", params(PageQuery), security((), ("token" = [])),
    responses((status = 200, description = "The challenge and a page of its winners", body = Daily)))]
pub async fn daily(
    Serving(node): Serving,
    caller: Option<Caller>,
    page: Page<(u32, (u32, UnixMs, PlayerId))>,
) -> Answer<Json<Daily>> {
    Ok(Json(modes::daily::today(&node, caller.map(|caller| caller.id()), page).await?))
}

/// This week's event, and the past ones that were played.
#[utoipa::path(get, path = "/events", params(PageQuery), responses((status = 200, description = "A page of events", body = WeeklyEvents)))]
pub async fn events(Serving(node): Serving, page: Page<i32>) -> Answer<Json<WeeklyEvents>> {
    Ok(Json(modes::weekly::list(&node, page).await?))
}

/// A week's standings.
#[utoipa::path(get, path = "/events/{week}", params(("week" = String, Path, description = "An ISO week", example = "2026-W52"), PageQuery),
    responses((status = 200, description = "A page of the standings", body = WeeklyStandings)))]
pub async fn event(Serving(node): Serving, Path(week): Path<String>, page: Page<u32>) -> Answer<Json<WeeklyStandings>> {
    Ok(Json(modes::weekly::standings(&node, &week, page).await?))
}
