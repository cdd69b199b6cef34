//! Joining and leaving a queue.

use deepsix_protocol::{ErrorCode, Fault, PlayerId, UnixMs, WEEKLY_RULESET, command::QueueJoin};
use deepsix_rules::Preset;
use deepsix_store::{Doing, Standing};

use super::{announce, check_free, conduct, give_up, lock_player, take_up};
use crate::{Result, limits::Address, node::Node};

pub async fn join(node: &Node, player: PlayerId, from: Address, request: QueueJoin) -> Result<()> {
    let is_weekly = request.ruleset == WEEKLY_RULESET;
    let rated = !is_weekly && request.rated.unwrap_or(true);
    let (mut transaction, standing) = lock_player(node, player).await?;
    if rated && standing.player.guest {
        return Err(Fault::new(
            ErrorCode::AccountRequired,
            "rated play needs an account; guests may queue with `rated: false`",
        ));
    }
    if !is_weekly && !Preset::from_name(&request.ruleset).is_some_and(Preset::is_ranked) {
        let ranked: Vec<_> = Preset::RANKED.iter().map(|preset| preset.name()).collect();
        return Err(Fault::new(
            ErrorCode::BadRules,
            format!("`ruleset` must be {} or {WEEKLY_RULESET}", ranked.join(", ")),
        ));
    }
    check_free(&standing)?;
    let suspect = conduct::check(node, &mut transaction, &standing, from).await?;
    let mut standings = [standing];
    let ticket = Doing::Queue { ruleset: request.ruleset, rated, since: node.now(), suspect };
    let lapsed = take_up(&mut transaction, &mut standings, ticket).await?;
    transaction.commit().await?;
    announce(node, &standings, &lapsed);
    Ok(())
}

pub async fn leave(node: &Node, player: PlayerId) -> Result<()> {
    super::leave(node, player, |doing| matches!(doing, Doing::Queue { .. })).await
}

/// Ends the ticket of a player who has no socket left, and says whether they have none. A ticket taken
/// after the check, by a socket that has opened since, has a later version and stays.
pub async fn drop_if_offline(node: &Node, ticket: &Standing) -> Result<bool> {
    if node.bus.is_online(ticket.player.id).await {
        return Ok(false);
    }
    give_up(node, ticket.player.id, |standing| standing.version == ticket.version).await.map(|_| true)
}

pub fn waiting_since(standing: &Standing) -> Option<UnixMs> {
    match standing.doing {
        Some(Doing::Queue { since, .. }) => Some(since),
        _ => None,
    }
}
