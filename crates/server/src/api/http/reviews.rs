use axum::{
    Extension, Json,
    http::{HeaderName, header},
    response::IntoResponse,
};
use deepsix_protocol::{
    MatchId,
    http::{Analysis, Position},
};

use super::{
    extract::{Part, Path},
    play::json_in_pieces,
    problem::ApiResult,
};
use crate::{base::limits::Address, reviews::Reviews};

/// Knowing the id is the right to read, so no shared cache may keep it. An upgrade may change it.
const CACHING: [(HeaderName, &str); 1] = [(header::CACHE_CONTROL, "private, max-age=600")];

/// An ended match's review: each shot's chance and grade, and each side's accuracy and luck.
#[utoipa::path(get, path = "/matches/{id}/analysis", params(("id" = uuid::Uuid, Path, description = "The match's id")),
    responses((status = 200, description = "The review", body = Analysis)))]
pub async fn analysis(
    Part(reviews): Part<Reviews>,
    Extension(from): Extension<Address>,
    Path(id): Path<MatchId>,
) -> ApiResult<impl IntoResponse> {
    Ok((CACHING, json_in_pieces(reviews.analysis(from, id).await?)))
}

/// Each open square's chance, as the shooter of one move of an ended match saw it.
#[utoipa::path(get, path = "/matches/{id}/analysis/{seq}",
    params(("id" = uuid::Uuid, Path, description = "The match's id"), ("seq" = u32, Path, description = "That of a `fired`, `locked` or `scanned` event", example = 5)),
    responses((status = 200, description = "The position", body = Position)))]
pub async fn position(
    Part(reviews): Part<Reviews>,
    Extension(from): Extension<Address>,
    Path((id, seq)): Path<(MatchId, u32)>,
) -> ApiResult<impl IntoResponse> {
    Ok((CACHING, Json(reviews.position(from, id, seq).await?)))
}
