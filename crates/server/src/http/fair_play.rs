use axum::{Json, http::StatusCode};
use deepsix_protocol::{
    ErrorCode, Fault, PlayerId,
    http::{Blocks, Report},
};
use deepsix_store::Connection;

use super::{
    extract::{Body, Path, Serving},
    players::no_such_player,
    problem::Answer,
};
use crate::{accounts::tokens::Caller, lobby, matches::no_such_match};

async fn check_other_player(connection: &mut Connection, caller: &Caller, player: PlayerId) -> Answer<()> {
    if player == caller.id() {
        return Err(Fault::new(ErrorCode::BadRequest, "that player is you").into());
    }
    connection.player(player).await?.ok_or_else(no_such_player)?;
    Ok(())
}

/// The players whom the caller has blocked.
#[utoipa::path(get, path = "/me/blocks", security(("token" = [])), responses((status = 200, description = "All of them", body = Blocks)))]
pub async fn blocks(Serving(node): Serving, caller: Caller) -> Answer<Json<Blocks>> {
    Ok(Json(Blocks::new(node.store.read().await?.blocked_players(caller.id()).await?)))
}

/// Blocks a player: the two are never paired, and can't join each other's rooms.
#[utoipa::path(put, path = "/me/blocks/{player}", params(("player" = uuid::Uuid, Path, description = "The player's id")), security(("token" = [])),
    responses((status = 204, description = "Blocked")))]
pub async fn block(Serving(node): Serving, caller: Caller, Path(player): Path<PlayerId>) -> Answer<StatusCode> {
    // Under the caller's lock, a pairing either sees the block or came before it.
    let (mut transaction, _) = lobby::lock_player(&node, caller.id()).await?;
    check_other_player(&mut transaction, &caller, player).await?;
    transaction.block(caller.id(), player).await?;
    let most = node.app.settings.limits.blocks_per_player;
    if transaction.blocked_players(caller.id()).await?.len() > most.get() as usize {
        return Err(Fault::new(ErrorCode::LimitReached, format!("you can block at most {most} players")).into());
    }
    let lapsed = transaction.take_offers_between([caller.id(), player]).await?;
    transaction.commit().await?;
    lobby::announce(&node, &[], &lapsed);
    Ok(StatusCode::NO_CONTENT)
}

/// Lifts a block.
#[utoipa::path(delete, path = "/me/blocks/{player}", params(("player" = uuid::Uuid, Path, description = "The player's id")), security(("token" = [])),
    responses((status = 204, description = "Not blocked")))]
pub async fn unblock(Serving(node): Serving, caller: Caller, Path(player): Path<PlayerId>) -> Answer<StatusCode> {
    node.store.write().await?.unblock(caller.id(), player).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Reports a player to the operator.
#[utoipa::path(post, path = "/reports", request_body = Report, security(("token" = [])), responses((status = 204, description = "Reported")))]
pub async fn report(Serving(node): Serving, caller: Caller, Body(report): Body<Report>) -> Answer<StatusCode> {
    node.app.guards.reports.check(caller.id())?;
    let mut connection = node.store.write().await?;
    check_other_player(&mut connection, &caller, report.player).await?;
    if let Some(id) = report.match_id {
        let (people, _) = connection.match_whereabouts(id).await?.ok_or_else(no_such_match)?;
        if !people.contains(&Some(report.player)) {
            return Err(Fault::new(ErrorCode::BadRequest, "`player` did not play in that `match`").into());
        }
    }
    connection.add_report(caller.id(), report.player, report.reason, report.match_id, node.now()).await?;
    Ok(StatusCode::NO_CONTENT)
}
