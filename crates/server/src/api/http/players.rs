use axum::response::Response;
use deepsix_protocol::{
    MatchId, UnixMs,
    http::{AccuracyHistory, FoundPlayers, History, Profile, RatingHistory},
};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    callers::Onlooker,
    extract::{Part, Path, Query},
    paging::PageQuery,
    problem::ApiResult,
    reader::Reader,
};
use crate::{
    accounts::{CHART_POINTS, Caller, Profiles},
    base::paging::Page,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// The start of the name, in any case.
    prefix: String,
}

/// The accounts whose names start so.
#[utoipa::path(get, path = "/players", params(Search, PageQuery), responses((status = 200, description = "A page of players, by name", body = FoundPlayers)))]
pub async fn find_players(
    Part(profiles): Part<Profiles>,
    reader: Reader,
    Query(Search { prefix }): Query<Search>,
    page: Page<String>,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { profiles.find(&prefix, page).await }).await
}

/// A player, with their ratings, ranks and results, and the caller's record against them.
#[utoipa::path(get, path = "/players/{name}", params(("name" = String, Path, description = "In any case")), security((), ("token" = [])),
    responses((status = 200, description = "The profile", body = Profile)))]
pub async fn profile(
    Part(profiles): Part<Profiles>,
    reader: Reader,
    onlooker: Onlooker,
    Path(name): Path<String>,
) -> ApiResult<Response> {
    let viewer = onlooker.player();
    reader.json(0, async move { profiles.profile(&name, viewer.map(|viewer| viewer.id)).await }).await
}

/// A player's ended matches, newest first. Others see only the ranked ones.
#[utoipa::path(get, path = "/players/{name}/matches", params(("name" = String, Path, description = "In any case"), PageQuery), security((), ("token" = [])),
    responses((status = 200, description = "A page of matches", body = History)))]
pub async fn history(
    Part(profiles): Part<Profiles>,
    reader: Reader,
    caller: Option<Caller>,
    Path(name): Path<String>,
    page: Page<(UnixMs, MatchId)>,
) -> ApiResult<Response> {
    reader
        .json(page.fetch(), async move { profiles.history(&name, caller.map(|caller| caller.id()), page).await })
        .await
}

/// A player's rating after each of their latest rated matches.
#[utoipa::path(get, path = "/players/{name}/ratings/{ruleset}",
    params(("name" = String, Path, description = "In any case"), ("ruleset" = String, Path, description = "A ranked rule set", example = "classic")),
    responses((status = 200, description = "Oldest first", body = RatingHistory)))]
pub async fn rating_history(
    Part(profiles): Part<Profiles>,
    reader: Reader,
    Path((name, ruleset)): Path<(String, String)>,
) -> ApiResult<Response> {
    reader.json(CHART_POINTS, async move { profiles.rating_history(&name, &ruleset).await }).await
}

/// A player's accuracy in each of their latest reviewed battles. Others see only the public ones.
#[utoipa::path(get, path = "/players/{name}/accuracy", params(("name" = String, Path, description = "In any case")), security((), ("token" = [])),
    responses((status = 200, description = "Oldest first", body = AccuracyHistory)))]
pub async fn accuracy_history(
    Part(profiles): Part<Profiles>,
    reader: Reader,
    onlooker: Onlooker,
    Path(name): Path<String>,
) -> ApiResult<Response> {
    let viewer = onlooker.player().map(|viewer| viewer.id);
    reader.json(CHART_POINTS, async move { profiles.accuracy_history(&name, viewer).await }).await
}
