//! Offering, accepting and withdrawing a rematch.

use std::sync::Arc;

use deepsix_protocol::{ErrorCode, Fault, MatchId, Mode, PlayerId, UnixMs};
use deepsix_rules::Seat;
use deepsix_store::Offer;

use super::{announce, announce_offer, blocked, check_free};
use crate::{
    Result,
    bus::OfferState,
    clock::MINUTE,
    matches::{
        no_such_match, not_a_player,
        reading::Story,
        record::{Fact, Opening},
        starting, wrong_phase,
    },
    node::Node,
};

const OFFER_LASTS: UnixMs = 2 * MINUTE;

async fn ended_match(node: &Node, player: PlayerId, id: MatchId) -> Result<(Story, Seat)> {
    let story = Story::read(&mut node.store.read().await?, id).await?.ok_or_else(no_such_match)?;
    let seat = Seat::BOTH.into_iter().find(|&seat| story.people[seat] == Some(player)).ok_or_else(not_a_player)?;
    if story.ended { Ok((story, seat)) } else { Err(wrong_phase("the match has not ended")) }
}

/// Returns the new match once there is one.
pub async fn offer(node: &Arc<Node>, player: PlayerId, id: MatchId) -> Result<Option<MatchId>> {
    let (story, seat) = ended_match(node, player, id).await?;
    let opening = next_opening(id, &story).ok_or_else(no_such_match)?;
    let mut transaction = node.store.begin().await?;
    let standings = transaction.lock_standings(&story.people.into_iter().flatten().collect::<Vec<_>>()).await?;
    if let Some(rematch) = transaction.rematch_of(id).await? {
        return Ok(Some(rematch));
    }
    let opponent = story.people[seat.other()].filter(|&opponent| opponent != player);
    if standings.len() < 1 + usize::from(opponent.is_some()) {
        return Err(Fault::new(ErrorCode::NotFound, "the other player has been deleted"));
    }
    if let Some(opponent) = opponent
        && transaction.are_blocked([player, opponent]).await?
    {
        return Err(blocked());
    }
    standings.iter().try_for_each(check_free)?;
    // The computer, or the same player in the other seat, accepts at once.
    let Some(opponent) = opponent else {
        return Ok(Some(starting::start(node, transaction, standings, opening, &[]).await?.id));
    };
    match transaction.take_offer(id).await? {
        // Rolling back leaves the first offer as it was.
        Some(own) if own.expires > node.now() && own.seat == seat => Ok(None),
        Some(theirs) if theirs.expires > node.now() => {
            let started = starting::start(node, transaction, standings, opening, &[]).await?;
            announce_offer(node, &theirs, OfferState::Accepted);
            Ok(Some(started.id))
        }
        lapsed => {
            let players = Seat::BOTH.map(|each| if each == seat { player } else { opponent });
            let offer = Offer { match_id: id, seat, players, expires: node.now() + OFFER_LASTS };
            transaction.add_offer(&offer).await?;
            transaction.commit().await?;
            announce(node, &[], lapsed.as_slice());
            announce_offer(node, &offer, OfferState::Made);
            Ok(None)
        }
    }
}

/// The same seats and rules, unrated, opened by the other side if either had opened.
fn next_opening(id: MatchId, story: &Story) -> Option<Opening> {
    let earlier = story.opening()?;
    let mode = if earlier.shares_a_device() { Mode::Local } else { Mode::Rematch };
    let opening = Opening::new(earlier.occupants, earlier.rules.clone(), mode);
    let opened = story.records.iter().find_map(|record| match record.fact {
        Fact::Started { first, .. } => first,
        _ => None,
    });
    Some(Opening { first: opened.map_or(opening.first, Seat::other), rematch_of: Some(id), ..opening })
}

pub async fn cancel(node: &Node, player: PlayerId, id: MatchId) -> Result<()> {
    ended_match(node, player, id).await?;
    let withdrawn = node.store.write().await?.take_offer(id).await?;
    announce(node, &[], withdrawn.as_slice());
    Ok(())
}

pub async fn withdraw_expired(node: &Node) -> Result<()> {
    let lapsed = node.store.write().await?.take_expired_offers(node.now()).await?;
    announce(node, &[], &lapsed);
    Ok(())
}
