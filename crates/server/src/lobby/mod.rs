//! How players come to be in a match. Every change takes the players' activity rows as its locks.

mod conduct;
pub mod pairing;
pub mod queue;
pub mod rematch;
pub mod rooms;
pub mod solo;
pub mod waves;

pub use conduct::ABORTS_COUNT_FOR;
use deepsix_protocol::{ErrorCode, Fault, PlayerId};
use deepsix_store::{Doing, Offer, Standing, Transaction};

use crate::{
    Result,
    bus::{Notice, OfferState, Topic},
    node::Node,
};

/// Begins a transaction that holds one player's lock.
pub async fn lock_player(node: &Node, player: PlayerId) -> Result<(Transaction, Standing)> {
    let mut transaction = node.store.begin().await?;
    let standing = transaction.lock_standings(&[player]).await?.pop();
    Ok((transaction, standing.ok_or_else(|| Fault::new(ErrorCode::Unauthorized, "this player has been deleted"))?))
}

pub fn check_free(standing: &Standing) -> Result<()> {
    let doing = match standing.doing {
        None => return Ok(()),
        Some(Doing::Queue { .. }) => "in a queue",
        Some(Doing::Room(_)) => "hosting a room",
        Some(Doing::Match(_)) => "in a match",
    };
    Err(Fault::new(ErrorCode::Busy, format!("{} is {doing}", standing.player.name)))
}

fn blocked() -> Fault {
    Fault::new(ErrorCode::Blocked, "one of you has blocked the other")
}

/// Gives locked players an activity, and returns the rematch offers that lapse because of it.
pub async fn take_up(
    transaction: &mut Transaction,
    standings: &mut [Standing],
    doing: Doing,
) -> deepsix_store::Result<Vec<Offer>> {
    for standing in &mut *standings {
        transaction.set_activity(standing, Some(doing.clone())).await?;
    }
    transaction.take_offers_of(&standings.iter().map(|standing| standing.player.id).collect::<Vec<_>>()).await
}

/// Ends the player's ticket or room if `is_meant` says so, and returns what they are left doing.
pub async fn give_up(node: &Node, player: PlayerId, is_meant: impl FnOnce(&Standing) -> bool) -> Result<Standing> {
    let (mut transaction, mut standing) = lock_player(node, player).await?;
    if is_meant(&standing) {
        transaction.set_activity(&mut standing, None).await?;
        transaction.commit().await?;
        announce(node, std::slice::from_ref(&standing), &[]);
    }
    Ok(standing)
}

/// `queue_leave` and `room_cancel`: fine with nothing to leave, and `busy` in a match.
async fn leave(node: &Node, player: PlayerId, is_meant: fn(&Doing) -> bool) -> Result<()> {
    match give_up(node, player, |standing| standing.doing.as_ref().is_some_and(is_meant)).await? {
        playing @ Standing { doing: Some(Doing::Match(_)), .. } => check_free(&playing),
        _ => Ok(()),
    }
}

/// Tells players what has been committed.
pub fn announce(node: &Node, standings: &[Standing], lapsed: &[Offer]) {
    for standing in standings {
        node.bus.publish(
            Topic::Player(standing.player.id),
            Notice::Activity { version: standing.version, activity: standing.activity() },
        );
    }
    lapsed.iter().for_each(|offer| announce_offer(node, offer, OfferState::Withdrawn));
}

fn announce_offer(node: &Node, offer: &Offer, state: OfferState) {
    node.bus.publish_to_players(
        offer.players.map(Some),
        Notice::Offer { match_id: offer.match_id, seat: offer.seat, state },
    );
}
