use axum::{
    Extension, Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use deepsix_protocol::{
    PlayerId,
    http::{Follows, Lobby as LobbyBody, OwnMatches, PreferenceChange, Preferences},
};

use super::{
    extract::{Body, Part, Path},
    problem::ApiResult,
    reader::Reader,
};
use crate::{
    accounts::{Accounts, Caller},
    base::limits::{Address, Share},
    lobby::{Lobby, Overview},
};

/// Who is online, who is waiting for an opponent, and the best battles to watch.
#[utoipa::path(get, path = "/lobby", responses((status = 200, description = "At most 3 seconds old", body = LobbyBody)))]
pub async fn overview(Part(overview): Part<Overview>) -> ApiResult<Response> {
    Ok(([(header::CONTENT_TYPE, "application/json")], overview.json().await?).into_response())
}

/// The caller's live matches, parked or not, and their open rooms.
#[utoipa::path(get, path = "/me/matches", security(("token" = [])), responses((status = 200, description = "All of them", body = OwnMatches)))]
pub async fn own_matches(
    Part(lobby): Part<Lobby>,
    Extension(from): Extension<Address>,
    reader: Reader,
    caller: Caller,
) -> ApiResult<Response> {
    reader.json(0, async move { lobby.own_matches(Share::of(from), caller.id()).await }).await
}

/// The players whom the caller follows, and which of them are online.
#[utoipa::path(get, path = "/me/follows", security(("token" = [])), responses((status = 200, description = "All of them", body = Follows)))]
pub async fn follows(Part(accounts): Part<Accounts>, reader: Reader, caller: Caller) -> ApiResult<Response> {
    reader.json(accounts.most_follows(), async move { accounts.follows(caller.id()).await }).await
}

/// Follows a player, who is not told.
#[utoipa::path(put, path = "/me/follows/{player}", params(("player" = uuid::Uuid, Path, description = "The player's id")), security(("token" = [])),
    responses((status = 204, description = "Followed")))]
pub async fn follow(
    Part(accounts): Part<Accounts>,
    caller: Caller,
    Path(player): Path<PlayerId>,
) -> ApiResult<StatusCode> {
    accounts.follow(caller.id(), player).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Stops following a player.
#[utoipa::path(delete, path = "/me/follows/{player}", params(("player" = uuid::Uuid, Path, description = "The player's id")), security(("token" = [])),
    responses((status = 204, description = "Not followed")))]
pub async fn unfollow(
    Part(accounts): Part<Accounts>,
    caller: Caller,
    Path(player): Path<PlayerId>,
) -> ApiResult<StatusCode> {
    accounts.unfollow(caller.id(), player).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Who may challenge the caller.
#[utoipa::path(get, path = "/me/preferences", security(("token" = [])), responses((status = 200, description = "The preferences", body = Preferences)))]
pub async fn preferences(Part(accounts): Part<Accounts>, caller: Caller) -> ApiResult<Json<Preferences>> {
    Ok(Json(accounts.preferences(caller.id()).await?))
}

/// Changes who may challenge the caller, and declines the standing challenges of anyone else.
#[utoipa::path(put, path = "/me/preferences", request_body = Option<PreferenceChange>, security(("token" = [])),
    responses((status = 200, description = "The preferences as they are now", body = Preferences)))]
pub async fn change_preferences(
    Part(accounts): Part<Accounts>,
    caller: Caller,
    Body(change): Body<PreferenceChange>,
) -> ApiResult<Json<Preferences>> {
    Ok(Json(accounts.change_preferences(caller.id(), change).await?))
}
