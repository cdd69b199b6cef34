use axum::{Extension, Json, http::StatusCode, response::Response};
use deepsix_protocol::{
    FaultReason, PlayerId, Tournament,
    http::{
        NewTournament, TournamentAnswer, TournamentChange, TournamentDetails, TournamentMatches,
        Tournaments as TournamentList,
    },
};
use deepsix_store::{StandingKey, TournamentKey, TournamentRef};

use super::{
    callers::{Moderator, Onlooker, by, is_moderator},
    extract::{Body, Part, Path},
    paging::PageQuery,
    problem::ApiResult,
    reader::Reader,
};
use crate::{
    accounts::Caller,
    base::{
        limits::Address,
        paging::{Page, Placed},
    },
    contests::tournaments::{Order, Tournaments},
    moderation::Moderation,
};

/// What a read of a tournament is charged besides its standings: its latest matches, and a club's bracket.
const ROWS_OF_THE_REST: u32 = 50;

/// The listed tournaments, and those that the caller organises or has joined.
#[utoipa::path(get, path = "/tournaments", params(PageQuery), security((), ("token" = [])),
    responses((status = 200, description = "A page of tournaments", body = TournamentList)))]
pub async fn tournaments(
    Part(tournaments): Part<Tournaments>,
    reader: Reader,
    caller: Option<Caller>,
    page: Page<TournamentKey>,
) -> ApiResult<Response> {
    reader.json(page.fetch(), async move { tournaments.list(caller.map(|caller| caller.id()), page).await }).await
}

/// Makes a tournament, which the caller organises and need not play in.
#[utoipa::path(post, path = "/tournaments", request_body = NewTournament, security(("token" = [])),
    responses((status = 201, description = "The tournament", body = TournamentAnswer)))]
pub async fn create_tournament(
    Part(tournaments): Part<Tournaments>,
    Extension(from): Extension<Address>,
    caller: Caller,
    Body(form): Body<NewTournament>,
) -> ApiResult<(StatusCode, Json<TournamentAnswer>)> {
    let is_moderator = is_moderator(&caller);
    let tournament = tournaments.create(caller.account.player, is_moderator, from, form).await?;
    Ok((StatusCode::CREATED, Json(TournamentAnswer::new(tournament))))
}

/// A tournament, with its standings, its latest matches and any bracket.
#[utoipa::path(get, path = "/tournaments/{id}", params(("id" = String, Path, description = "The tournament's id or code"), PageQuery), security((), ("token" = [])),
    responses((status = 200, description = "The tournament and a page of its standings", body = TournamentDetails)))]
pub async fn tournament(
    Part(tournaments): Part<Tournaments>,
    Extension(from): Extension<Address>,
    reader: Reader,
    onlooker: Onlooker,
    Path(typed): Path<String>,
    page: Page<Placed<StandingKey>>,
) -> ApiResult<Response> {
    let (viewer, which) = (onlooker.player().map(|player| player.id), tournaments.parse(from, &typed)?);
    reader.json(page.fetch() + ROWS_OF_THE_REST, async move { tournaments.details(viewer, which, page).await }).await
}

/// A tournament's matches, live or ended, newest first.
#[utoipa::path(get, path = "/tournaments/{id}/matches", params(("id" = String, Path, description = "The tournament's id or code"), PageQuery),
    responses((status = 200, description = "A page of matches", body = TournamentMatches)))]
pub async fn tournament_matches(
    Part(tournaments): Part<Tournaments>,
    Extension(from): Extension<Address>,
    reader: Reader,
    Path(typed): Path<String>,
    page: Page<u32>,
) -> ApiResult<Response> {
    let which = tournaments.parse(from, &typed)?;
    reader.json(page.fetch(), async move { tournaments.matches(which, page).await }).await
}

/// Starts a tournament now. It is for its organiser or a moderator.
#[utoipa::path(post, path = "/tournaments/{id}/start", params(("id" = String, Path, description = "The tournament's id or code")), security(("token" = [])),
    responses((status = 200, description = "It is running", body = TournamentAnswer)))]
pub async fn start_tournament(
    Part(tournaments): Part<Tournaments>,
    Part(moderation): Part<Moderation>,
    Extension(from): Extension<Address>,
    caller: Caller,
    Path(typed): Path<String>,
) -> ApiResult<Json<TournamentAnswer>> {
    let which = tournaments.parse(from, &typed)?;
    Ok(Json(TournamentAnswer::new(give(Order::Start, which, caller, &tournaments, &moderation).await?)))
}

/// Puts a player out of a tournament for good. It is for its organiser or a moderator.
#[utoipa::path(delete, path = "/tournaments/{id}/players/{player}",
    params(("id" = String, Path, description = "The tournament's id or code"), ("player" = uuid::Uuid, Path, description = "The player's id")),
    security(("token" = [])), responses((status = 204, description = "Removed")))]
pub async fn remove_entrant(
    Part(tournaments): Part<Tournaments>,
    Part(moderation): Part<Moderation>,
    Extension(from): Extension<Address>,
    caller: Caller,
    Path((typed, player)): Path<(String, PlayerId)>,
) -> ApiResult<StatusCode> {
    give(Order::Remove(player), tournaments.parse(from, &typed)?, caller, &tournaments, &moderation).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Cancels a tournament. It is for its organiser or a moderator, and stops no battle under way.
#[utoipa::path(delete, path = "/tournaments/{id}", params(("id" = String, Path, description = "The tournament's id or code")), security(("token" = [])),
    responses((status = 204, description = "Cancelled")))]
pub async fn cancel_tournament(
    Part(tournaments): Part<Tournaments>,
    Part(moderation): Part<Moderation>,
    Extension(from): Extension<Address>,
    caller: Caller,
    Path(typed): Path<String>,
) -> ApiResult<StatusCode> {
    give(Order::Cancel, tournaments.parse(from, &typed)?, caller, &tournaments, &moderation).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Lists, rates or renames a tournament.
#[utoipa::path(put, path = "/admin/tournaments/{id}", params(("id" = String, Path, description = "The tournament's id or code")), request_body = Option<TournamentChange>,
    security(("token" = [])), responses((status = 200, description = "The tournament as it is now", body = TournamentAnswer)))]
pub async fn change_tournament(
    Part(tournaments): Part<Tournaments>,
    Part(moderation): Part<Moderation>,
    Extension(from): Extension<Address>,
    Moderator(caller): Moderator,
    Path(typed): Path<String>,
    Body(change): Body<TournamentChange>,
) -> ApiResult<Json<TournamentAnswer>> {
    let (by, which) = (by(caller, change.reason.as_deref())?, tournaments.parse(from, &typed)?);
    Ok(Json(TournamentAnswer::new(moderation.change_tournament(&by, which, &change).await?)))
}

/// As its organiser, or else as a moderator, whose order goes in the log.
async fn give(
    order: Order,
    which: TournamentRef,
    caller: Caller,
    tournaments: &Tournaments,
    moderation: &Moderation,
) -> ApiResult<Tournament> {
    match tournaments.order(caller.id(), which, order).await {
        Err(fault) if fault.reason == Some(FaultReason::NotTheOrganiser) && is_moderator(&caller) => {
            Ok(moderation.order_tournament(&by(caller, None)?, which, order).await?)
        }
        outcome => Ok(outcome?),
    }
}
