//! Where a player stands on a leaderboard.

use deepsix_protocol::{
    Player,
    http::{Place, Unlisted},
};
use deepsix_referee::ratings::two_decimals;
use deepsix_store::{Board, Connection, Cutoffs, Ladder, PoolRating};

use crate::base::{Clock, Result, settings::Period};

pub fn cutoffs(clock: &Clock, active_within: Period) -> Cutoffs {
    Cutoffs { now: clock.now(), active_since: clock.ago(active_within.milliseconds()) }
}

/// `own` is the player's rating in the ladder's pool. Those who are shown with the same rating share a rank.
pub async fn place_on(
    connection: &mut Connection,
    ladder: Ladder<'_>,
    cutoffs: Cutoffs,
    player: &Player,
    own: Option<&PoolRating>,
) -> Result<Place> {
    let unlisted = |why| Ok(Place::new(None, why));
    let Some(own) = own.filter(|_| player.bot == ladder.bots) else {
        return unlisted(Some(if player.guest { Unlisted::Guest } else { Unlisted::NoBattles }));
    };
    let is_established = own.settled_until > Some(cutoffs.now);
    match ladder.board {
        Board::Everyone => {}
        Board::Established if !is_established => return unlisted(Some(Unlisted::Provisional)),
        _ if own.rating.updated < cutoffs.active_since => return unlisted(Some(Unlisted::Idle)),
        Board::Provisional if is_established => return unlisted(None),
        _ => {}
    }
    let next_shown_from = two_decimals(own.rating.rating) + 0.005;
    Ok(Place::new(Some(connection.count_rated_from(ladder, next_shown_from).await? + 1), None))
}
