use std::sync::Arc;

use axum::{Extension, Json};
use deepsix_protocol::{
    MatchId, Replay,
    http::{DrawnLayout, LayoutRequest, NamedRules, Room, Rulesets},
};
use deepsix_rules::Preset;

use super::{
    extract::{Body, Part, Path},
    problem::ApiResult,
};
use crate::{
    base::limits::Address,
    lobby::{Layouts, Lobby},
    matches::Matches,
};

/// Every preset.
#[utoipa::path(get, path = "/rulesets", responses((status = 200, description = "The presets", body = Rulesets)))]
pub async fn rulesets() -> Json<Rulesets> {
    Json(Rulesets::new(
        Preset::ALL
            .iter()
            .map(|preset| NamedRules::new(preset.name().into(), preset.is_ranked(), preset.rules()))
            .collect(),
    ))
}

/// Draws a random legal layout.
#[utoipa::path(post, path = "/layouts", request_body = Option<LayoutRequest>, responses((status = 200, description = "The layout", body = DrawnLayout)))]
pub async fn draw_layout(
    Part(layouts): Part<Layouts>,
    Extension(from): Extension<Address>,
    Body(request): Body<LayoutRequest>,
) -> ApiResult<Json<DrawnLayout>> {
    Ok(Json(DrawnLayout::new(layouts.draw(request.rules, from).await?)))
}

/// Looks at a room before joining it.
#[utoipa::path(get, path = "/rooms/{code}", params(("code" = String, Path, description = "The invite code")),
    responses((status = 200, description = "The room", body = Room)))]
pub async fn room(
    Part(lobby): Part<Lobby>,
    Extension(from): Extension<Address>,
    Path(code): Path<String>,
) -> ApiResult<Json<Room>> {
    Ok(Json(lobby.look_at_room(from, &code).await?))
}

/// A match as a spectator sees it. Once it has ended, this is the replay file.
#[utoipa::path(get, path = "/matches/{id}", params(("id" = uuid::Uuid, Path, description = "The match's id")),
    responses((status = 200, description = "The match and its events", body = Replay)))]
pub async fn replay(Part(matches): Part<Arc<Matches>>, Path(id): Path<MatchId>) -> ApiResult<Json<Replay>> {
    Ok(Json(matches.replay(id).await?))
}
