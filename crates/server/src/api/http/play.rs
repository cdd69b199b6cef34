use std::{convert::Infallible, sync::Arc};

use axum::{
    Extension, Json,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use deepsix_protocol::{
    MatchId, Replay,
    http::{DrawnLayout, LayoutRequest, NamedRules, Room, Rulesets},
};
use deepsix_rules::Preset;
use futures_util::stream;
use tokio::task::yield_now;

use super::{
    extract::{Body, Part, Path},
    problem::ApiResult,
};
use crate::{
    base::limits::{Address, Share},
    lobby::{Layouts, Lobby},
    matches::{Matches, ReplayFile},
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
    responses((status = 200, description = "The match and its events", body = Replay),
        (status = 304, description = "The match has ended, and `If-None-Match` names its `ETag`")))]
pub async fn replay(
    Part(matches): Part<Arc<Matches>>,
    Extension(from): Extension<Address>,
    Path(id): Path<MatchId>,
    request: HeaderMap,
) -> ApiResult<Response> {
    let has = move |tag: &str| {
        let mut held = request.get_all(header::IF_NONE_MATCH).into_iter().filter_map(|tags| tags.to_str().ok());
        held.any(|tags| tags == "*" || tags.contains(&format!("\"{tag}\"")))
    };
    let ReplayFile { tag, json } = matches.replay(Share::of(from), id, has).await?;
    // Knowing the id is the right to read, so no shared cache may keep it.
    let caching =
        tag.map(|tag| [(header::ETAG, format!("W/\"{tag}\"")), (header::CACHE_CONTROL, "private, no-cache".into())]);
    Ok(match json {
        Some(json) => (caching, json_in_pieces(json)).into_response(),
        None => (StatusCode::NOT_MODIFIED, caching, ()).into_response(),
    })
}

/// A replay or a review can take megabytes. Written at once, it would keep every socket waiting for milliseconds.
pub(super) fn json_in_pieces(body: Bytes) -> impl IntoResponse {
    const PIECE_BYTES: usize = 32 * 1024;
    let length = [(header::CONTENT_LENGTH, body.len())];
    let pieces = stream::unfold(body, async |mut rest| {
        let piece = rest.split_to(rest.len().min(PIECE_BYTES));
        if !rest.is_empty() {
            yield_now().await;
        }
        (!piece.is_empty()).then_some((Ok::<_, Infallible>(piece), rest))
    });
    ([(header::CONTENT_TYPE, "application/json")], length, axum::body::Body::from_stream(pieces))
}
