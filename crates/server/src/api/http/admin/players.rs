//! Finding a player, and acting on them.

use axum::{Json, http::StatusCode, response::Response};
use deepsix_protocol::{
    MatchId, PlayerId, UnixMs,
    http::{
        Appointment, BanRequest, BannedPlayer, History, Justification, ModeratedPlayers, NameChange, NewPassword,
        PlayerRecord, RenamedPlayer, Warning,
    },
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    api::http::{
        callers::{Admin, Moderator, by},
        extract::{Body, Part, Path, Query},
        paging::PageQuery,
        problem::ApiResult,
        reader::Reader,
    },
    base::paging::Page,
    moderation::Moderation,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SearchQuery {
    /// The start of an account's name, or anyone's whole name or id.
    prefix: Option<String>,
}

/// Finds players, banned ones too.
#[utoipa::path(get, path = "/admin/players", params(SearchQuery, PageQuery), security(("token" = [])),
    responses((status = 200, description = "A page of players, by name", body = ModeratedPlayers)))]
pub async fn search_players(
    Part(moderation): Part<Moderation>,
    _: Moderator,
    reader: Reader,
    Query(query): Query<SearchQuery>,
    page: Page<String>,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { moderation.search(&query.prefix.unwrap_or_default(), page).await }).await
}

/// The moderators and admins.
#[utoipa::path(get, path = "/admin/staff", params(PageQuery), security(("token" = [])),
    responses((status = 200, description = "A page of players, by name", body = ModeratedPlayers)))]
pub async fn staff(
    Part(moderation): Part<Moderation>,
    _: Moderator,
    reader: Reader,
    page: Page<String>,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { moderation.staff(page).await }).await
}

/// A player's record.
#[utoipa::path(get, path = "/admin/players/{id}", params(("id" = uuid::Uuid, Path, description = "The player's id")), security(("token" = [])),
    responses((status = 200, description = "The record", body = PlayerRecord)))]
pub async fn record(
    Part(moderation): Part<Moderation>,
    _: Moderator,
    reader: Reader,
    Path(id): Path<PlayerId>,
) -> ApiResult<Response> {
    reader.json(0, async move { moderation.record(id).await }).await
}

/// A player's ended matches, private ones too.
#[utoipa::path(get, path = "/admin/players/{id}/matches", params(("id" = uuid::Uuid, Path, description = "The player's id"), PageQuery), security(("token" = [])),
    responses((status = 200, description = "A page of matches", body = History)))]
pub async fn whole_history(
    Part(moderation): Part<Moderation>,
    _: Moderator,
    reader: Reader,
    Path(id): Path<PlayerId>,
    page: Page<(UnixMs, MatchId)>,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { moderation.history(id, page).await }).await
}

/// Warns a player.
#[utoipa::path(post, path = "/admin/players/{id}/warnings", params(("id" = uuid::Uuid, Path, description = "The player's id")), request_body = Warning, security(("token" = [])),
    responses((status = 204, description = "Warned")))]
pub async fn warn(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    Path(id): Path<PlayerId>,
    Body(form): Body<Warning>,
) -> ApiResult<StatusCode> {
    moderation.warn(&by(caller, Some(&form.reason))?.with_reason_required()?, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Gives an account another name.
#[utoipa::path(put, path = "/admin/players/{id}/name", params(("id" = uuid::Uuid, Path, description = "The player's id")), request_body = Option<NameChange>, security(("token" = [])),
    responses((status = 200, description = "The player", body = RenamedPlayer)))]
pub async fn rename(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    Path(id): Path<PlayerId>,
    Body(form): Body<NameChange>,
) -> ApiResult<Json<RenamedPlayer>> {
    let player = moderation.rename(&by(caller, form.reason.as_deref())?, id, form.name.as_deref()).await?;
    Ok(Json(RenamedPlayer::new(player)))
}

/// Bans a player, or changes the terms of their ban.
#[utoipa::path(put, path = "/admin/players/{id}/ban", params(("id" = uuid::Uuid, Path, description = "The player's id")), request_body = BanRequest, security(("token" = [])),
    responses((status = 200, description = "Banned", body = BannedPlayer)))]
pub async fn ban(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    Path(id): Path<PlayerId>,
    Body(form): Body<BanRequest>,
) -> ApiResult<Json<BannedPlayer>> {
    let by = by(caller, Some(&form.reason))?.with_reason_required()?;
    Ok(Json(moderation.ban(&by, id, form.until, form.refund == Some(true)).await?))
}

/// Lifts a ban.
#[utoipa::path(delete, path = "/admin/players/{id}/ban", params(("id" = uuid::Uuid, Path, description = "The player's id")), request_body = Option<Justification>, security(("token" = [])),
    responses((status = 204, description = "Not banned")))]
pub async fn unban(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    Path(id): Path<PlayerId>,
    Body(form): Body<Justification>,
) -> ApiResult<StatusCode> {
    moderation.unban(&by(caller, form.reason.as_deref())?, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Aborts a player's live matches, and deletes them.
#[utoipa::path(delete, path = "/admin/players/{id}", params(("id" = uuid::Uuid, Path, description = "The player's id")), request_body = Option<Justification>, security(("token" = [])),
    responses((status = 204, description = "Deleted")))]
pub async fn delete_player(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    Path(id): Path<PlayerId>,
    Body(form): Body<Justification>,
) -> ApiResult<StatusCode> {
    moderation.delete(&by(caller, form.reason.as_deref())?, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// For admins: appoints a moderator, or takes the role away.
#[utoipa::path(put, path = "/admin/players/{id}/role", params(("id" = uuid::Uuid, Path, description = "The player's id")), request_body = Appointment, security(("token" = [])),
    responses((status = 204, description = "The role is set")))]
pub async fn set_role(
    Part(moderation): Part<Moderation>,
    Admin(caller): Admin,
    Path(id): Path<PlayerId>,
    Body(form): Body<Appointment>,
) -> ApiResult<StatusCode> {
    moderation.set_role(&by(caller, form.reason.as_deref())?, id, form.role).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// For admins: gives an account a random password, and signs it out everywhere.
#[utoipa::path(post, path = "/admin/players/{id}/password", params(("id" = uuid::Uuid, Path, description = "The player's id")), request_body = Option<Justification>, security(("token" = [])),
    responses((status = 200, description = "The password, shown only now", body = NewPassword)))]
pub async fn reset_password(
    Part(moderation): Part<Moderation>,
    Admin(caller): Admin,
    Path(id): Path<PlayerId>,
    Body(form): Body<Justification>,
) -> ApiResult<Json<NewPassword>> {
    let password = Moderation::random_password();
    moderation.reset_password(&by(caller, form.reason.as_deref())?, id, password.clone()).await?;
    Ok(Json(NewPassword::new(password)))
}
