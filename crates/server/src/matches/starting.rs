//! The one way that a match begins.

use std::sync::Arc;

use deepsix_protocol::MatchId;
use deepsix_rules::Seat;
use deepsix_store::{Doing, Entry, NewMatch, Standing, Transaction};

use super::{
    record::{self, Opening},
    referee::Referee,
    running::Running,
};
use crate::{Result, lobby, node::Node};

/// How many of a player's battles against the computer they open themselves.
const BATTLES_OPENED_BY_A_BEGINNER: u32 = 3;

pub struct Started {
    pub id: MatchId,
    /// Whether every entry was accepted.
    pub counted: bool,
}

/// Creates the match, makes it the activity of `standings`, commits, and announces it.
/// The caller has locked the standings in `transaction` and checked that they may play.
pub async fn start(
    node: &Arc<Node>,
    mut transaction: Transaction,
    mut standings: Vec<Standing>,
    mut opening: Opening,
    entries: &[Entry],
) -> Result<Started> {
    let (id, now, people) = (MatchId::random(), node.now(), opening.people());
    if let [Some(player), None] = people
        && transaction.computer_battles(player).await? < BATTLES_OPENED_BY_A_BEGINNER
    {
        opening.first = Seat::Zero;
    }
    let (mode, rematch_of) = (opening.mode, opening.rematch_of);
    let (referee, created) = Referee::open(id, opening, now);
    let created = [created];
    let new = NewMatch {
        id,
        mode,
        players: people,
        rematch_of,
        head: &record::encode(&created),
        owner: node.id,
        wake: Running::wake_of(&referee),
        now,
    };
    let hold = transaction.add_match(&new).await?;
    let mut counted = true;
    for entry in entries {
        counted &= transaction.add_entry(entry, id).await?;
    }
    let lapsed = lobby::take_up(&mut transaction, &mut standings, Doing::Match(id)).await?;

    // The actor exists before anyone can know of the match. If the commit's answer is lost, it looks for itself.
    let handover = node.matches.open_new(node, id);
    transaction.commit().await?;
    let players: Vec<_> = standings.iter().map(|standing| standing.player.clone()).collect();
    lobby::announce(node, &standings, &lapsed);
    node.bus.publish_records(id, people, &created, &players);
    tracing::debug!(match_id = %id, ?people, %mode, "match created");
    // It fails only if the node is stopping, and then the match is adopted.
    let _ = handover.send(Box::new(Running::new(node, referee, hold, &created)));
    Ok(Started { id, counted })
}
