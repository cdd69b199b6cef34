use axum::{Json, extract::State, http::StatusCode};
use deepsix_protocol::{
    PlayerId,
    http::{Blocks, Report},
};

use super::{
    HttpState,
    extract::{Body, Part, Path},
    problem::ApiResult,
};
use crate::{
    accounts::{Accounts, Caller},
    moderation::Moderation,
};

/// The players whom the caller has blocked.
#[utoipa::path(get, path = "/me/blocks", security(("token" = [])), responses((status = 200, description = "All of them", body = Blocks)))]
pub async fn blocks(Part(accounts): Part<Accounts>, caller: Caller) -> ApiResult<Json<Blocks>> {
    Ok(Json(accounts.blocks(caller.id()).await?))
}

/// Blocks a player: the two are never paired, and can't join each other's rooms.
#[utoipa::path(put, path = "/me/blocks/{player}", params(("player" = uuid::Uuid, Path, description = "The player's id")), security(("token" = [])),
    responses((status = 204, description = "Blocked")))]
pub async fn block(
    Part(accounts): Part<Accounts>,
    caller: Caller,
    Path(player): Path<PlayerId>,
) -> ApiResult<StatusCode> {
    accounts.block(caller.id(), player).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Lifts a block.
#[utoipa::path(delete, path = "/me/blocks/{player}", params(("player" = uuid::Uuid, Path, description = "The player's id")), security(("token" = [])),
    responses((status = 204, description = "Not blocked")))]
pub async fn unblock(
    Part(accounts): Part<Accounts>,
    caller: Caller,
    Path(player): Path<PlayerId>,
) -> ApiResult<StatusCode> {
    accounts.unblock(caller.id(), player).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Reports a player to the moderators.
#[utoipa::path(post, path = "/reports", request_body = Report, security(("token" = [])), responses((status = 204, description = "Reported")))]
pub async fn report(
    State(state): State<HttpState>,
    Part(moderation): Part<Moderation>,
    caller: Caller,
    Body(report): Body<Report>,
) -> ApiResult<StatusCode> {
    state.admission.reports.check(caller.id())?;
    moderation.report(caller.id(), report).await?;
    Ok(StatusCode::NO_CONTENT)
}
