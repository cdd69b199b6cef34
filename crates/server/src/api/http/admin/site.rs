//! The site as a whole: who and what is live, invites, the announcement and the pause.

use axum::{Json, http::StatusCode, response::Response};
use deepsix_protocol::{
    MatchId, UnixMs,
    http::{
        AnnouncementRequest, DaysOfPlay, Invite, InviteRequest, Invites, Justification, LiveMatches, OnlinePlayers,
    },
};

use crate::{
    api::http::{
        callers::{Admin, Moderator, by},
        extract::{Body, Part, Path},
        paging::PageQuery,
        problem::ApiResult,
        reader::Reader,
    },
    base::paging::Page,
    bus::Bus,
    moderation::Moderation,
};

/// Who is online.
#[utoipa::path(get, path = "/admin/online", security(("token" = [])),
    responses((status = 200, description = "The count, and some or all of them", body = OnlinePlayers)))]
pub async fn online(Part(moderation): Part<Moderation>, _: Moderator, reader: Reader) -> ApiResult<Response> {
    reader.json(0, async move { moderation.online().await }).await
}

/// The live matches, private ones too.
#[utoipa::path(get, path = "/admin/matches", params(PageQuery), security(("token" = [])),
    responses((status = 200, description = "A page of matches", body = LiveMatches)))]
pub async fn live_matches(
    Part(moderation): Part<Moderation>,
    _: Moderator,
    reader: Reader,
    page: Page<MatchId>,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { moderation.live_matches(page).await }).await
}

/// Ends a live match with no winner and no change of rating.
#[utoipa::path(post, path = "/admin/matches/{id}/abort", params(("id" = uuid::Uuid, Path, description = "The match's id")), request_body = Option<Justification>, security(("token" = [])),
    responses((status = 204, description = "Aborted")))]
pub async fn abort(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    Path(id): Path<MatchId>,
    Body(form): Body<Justification>,
) -> ApiResult<StatusCode> {
    moderation.abort_match(&by(caller, form.reason.as_deref())?, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Players and battles on each of the last 30 days.
#[utoipa::path(get, path = "/admin/days", security(("token" = [])),
    responses((status = 200, description = "Oldest first", body = DaysOfPlay)))]
pub async fn days(Part(moderation): Part<Moderation>, _: Moderator, reader: Reader) -> ApiResult<Response> {
    reader.json(0, async move { moderation.days().await }).await
}

/// The invites that can still be used.
#[utoipa::path(get, path = "/admin/invites", params(PageQuery), security(("token" = [])),
    responses((status = 200, description = "A page of invites", body = Invites)))]
pub async fn invites(
    Part(moderation): Part<Moderation>,
    _: Moderator,
    reader: Reader,
    page: Page<(UnixMs, String)>,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { moderation.invites(page).await }).await
}

/// Makes an invite.
#[utoipa::path(post, path = "/admin/invites", request_body = Option<InviteRequest>, security(("token" = [])),
    responses((status = 201, description = "The invite", body = Invite)))]
pub async fn invite(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    Body(form): Body<InviteRequest>,
) -> ApiResult<(StatusCode, Json<Invite>)> {
    let invite = moderation.invite(&by(caller, form.reason.as_deref())?, form.uses.unwrap_or(1), form.expires).await?;
    Ok((StatusCode::CREATED, Json(invite)))
}

/// Revokes an invite.
#[utoipa::path(delete, path = "/admin/invites/{code}", params(("code" = String, Path, description = "The invite's code")), request_body = Option<Justification>, security(("token" = [])),
    responses((status = 204, description = "Revoked")))]
pub async fn revoke_invite(
    Part(moderation): Part<Moderation>,
    Moderator(caller): Moderator,
    Path(code): Path<String>,
    Body(form): Body<Justification>,
) -> ApiResult<StatusCode> {
    moderation.revoke_invite(&by(caller, form.reason.as_deref())?, &code).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// For admins: shows a message on every page.
#[utoipa::path(put, path = "/admin/announcement", request_body = AnnouncementRequest, security(("token" = [])),
    responses((status = 204, description = "Announced")))]
pub async fn announce(
    Part(moderation): Part<Moderation>,
    Part(bus): Part<Bus>,
    Admin(caller): Admin,
    Body(form): Body<AnnouncementRequest>,
) -> ApiResult<StatusCode> {
    bus.note_site_status(moderation.announce(&by(caller, form.reason.as_deref())?, &form.text).await?);
    Ok(StatusCode::NO_CONTENT)
}

/// For admins: withdraws the announcement.
#[utoipa::path(delete, path = "/admin/announcement", request_body = Option<Justification>, security(("token" = [])),
    responses((status = 204, description = "There is none")))]
pub async fn withdraw_announcement(
    Part(moderation): Part<Moderation>,
    Part(bus): Part<Bus>,
    Admin(caller): Admin,
    Body(form): Body<Justification>,
) -> ApiResult<StatusCode> {
    bus.note_site_status(moderation.withdraw_announcement(&by(caller, form.reason.as_deref())?).await?);
    Ok(StatusCode::NO_CONTENT)
}

/// For admins: starts no new match, while live ones finish.
#[utoipa::path(put, path = "/admin/pause", request_body = Option<Justification>, security(("token" = [])),
    responses((status = 204, description = "Paused")))]
pub async fn pause(
    Part(moderation): Part<Moderation>,
    Part(bus): Part<Bus>,
    Admin(caller): Admin,
    Body(form): Body<Justification>,
) -> ApiResult<StatusCode> {
    bus.note_site_status(moderation.set_paused(&by(caller, form.reason.as_deref())?, true).await?);
    Ok(StatusCode::NO_CONTENT)
}

/// For admins: lets matches start again.
#[utoipa::path(delete, path = "/admin/pause", request_body = Option<Justification>, security(("token" = [])),
    responses((status = 204, description = "Not paused")))]
pub async fn resume(
    Part(moderation): Part<Moderation>,
    Part(bus): Part<Bus>,
    Admin(caller): Admin,
    Body(form): Body<Justification>,
) -> ApiResult<StatusCode> {
    bus.note_site_status(moderation.set_paused(&by(caller, form.reason.as_deref())?, false).await?);
    Ok(StatusCode::NO_CONTENT)
}
