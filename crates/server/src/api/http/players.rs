use axum::Json;
use deepsix_protocol::{
    MatchId, UnixMs,
    http::{History, Profile, RatingHistory},
};

use super::{
    extract::{Part, Path},
    paging::PageQuery,
    problem::ApiResult,
};
use crate::{
    accounts::{Caller, Profiles},
    base::paging::Page,
};

/// A player and their ratings in every ranked rule set.
#[utoipa::path(get, path = "/players/{name}", params(("name" = String, Path, description = "In any case")),
    responses((status = 200, description = "The profile", body = Profile)))]
pub async fn profile(Part(profiles): Part<Profiles>, Path(name): Path<String>) -> ApiResult<Json<Profile>> {
    Ok(Json(profiles.profile(&name).await?))
}

/// A player's ended matches, newest first. Others see only the ranked ones.
#[utoipa::path(get, path = "/players/{name}/matches", params(("name" = String, Path, description = "In any case"), PageQuery), security((), ("token" = [])),
    responses((status = 200, description = "A page of matches", body = History)))]
pub async fn history(
    Part(profiles): Part<Profiles>,
    caller: Option<Caller>,
    Path(name): Path<String>,
    page: Page<(UnixMs, MatchId)>,
) -> ApiResult<Json<History>> {
    Ok(Json(profiles.history(&name, caller.map(|caller| caller.id()), page).await?))
}

/// A player's rating after each of their latest rated matches.
#[utoipa::path(get, path = "/players/{name}/ratings/{ruleset}",
    params(("name" = String, Path, description = "In any case"), ("ruleset" = String, Path, description = "A ranked rule set", example = "classic")),
    responses((status = 200, description = "Oldest first", body = RatingHistory)))]
pub async fn rating_history(
    Part(profiles): Part<Profiles>,
    Path((name, ruleset)): Path<(String, String)>,
) -> ApiResult<Json<RatingHistory>> {
    Ok(Json(profiles.rating_history(&name, &ruleset).await?))
}
