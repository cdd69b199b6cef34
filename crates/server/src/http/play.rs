use axum::{Extension, Json};
use deepsix_protocol::{
    MatchId, Replay,
    http::{DrawnLayout, LayoutRequest, NamedRules, Room, Rulesets},
};
use deepsix_rules::{Layout, Preset};

use super::{
    extract::{Body, Path, Serving},
    problem::Answer,
};
use crate::{limits::Address, lobby::rooms, matches::reading};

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
    Serving(node): Serving,
    Extension(from): Extension<Address>,
    Body(request): Body<LayoutRequest>,
) -> Answer<Json<DrawnLayout>> {
    node.app.guards.layouts.check(from)?;
    let draw = move || Layout::random(&request.rules.unwrap_or_default().resolve()?, &mut rand::rng());
    Ok(Json(DrawnLayout::new(node.app.layout_workers.run(draw).await??)))
}

/// Looks at a room before joining it.
#[utoipa::path(get, path = "/rooms/{code}", params(("code" = String, Path, description = "The invite code")),
    responses((status = 200, description = "The room", body = Room)))]
pub async fn room(
    Serving(node): Serving,
    Extension(from): Extension<Address>,
    Path(code): Path<String>,
) -> Answer<Json<Room>> {
    Ok(Json(rooms::look(&node, from, &code).await?))
}

/// A match as a spectator sees it. Once it has ended, this is the replay file.
#[utoipa::path(get, path = "/matches/{id}", params(("id" = uuid::Uuid, Path, description = "The match's id")),
    responses((status = 200, description = "The match and its events", body = Replay)))]
pub async fn replay(Serving(node): Serving, Path(id): Path<MatchId>) -> Answer<Json<Replay>> {
    Ok(Json(reading::replay(&node.store, id).await?))
}
