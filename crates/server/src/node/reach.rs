//! Whether the other nodes can be reached over NATS, and who gives way when they can't.
//!
//! With a route between NATS servers cut, every node still has NATS and renews its lease. So each asks the others for
//! a sign of life. Silence alone proves nothing, since the dead are silent too: a node is cut off only if it renews
//! its lease after failing to answer.

use std::{cmp::Reverse, collections::HashMap, sync::Arc, time::Duration};

use deepsix_store::{Lease, NodeId};
use futures_util::{FutureExt, future::join_all};
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::Node;
use crate::bus::Nats;

/// How long a node that wants to join waits for each answer, before it asks again.
const PATIENCE_TO_JOIN: Duration = Duration::from_secs(1);
/// Where a third node reaches both ends of a cut, neither is on a smaller side. After this many outages, ids decide.
const OUTAGES_UNTIL_IDS_DECIDE: u32 = 3;

/// Those of `nodes` that answer now.
pub(super) async fn answering(nats: &Nats, nodes: Vec<NodeId>) -> Vec<NodeId> {
    let answers =
        nodes.into_iter().map(|node| async move { nats.reaches(node, PATIENCE_TO_JOIN).await.then_some(node) });
    join_all(answers).await.into_iter().flatten().collect()
}

/// A serving node's watch on the others. Probes run beside the heartbeat, which only collects their outcomes.
#[derive(Default)]
pub(super) struct Reach {
    links: HashMap<NodeId, Link>,
    /// At most one for each node, with the look that sent it.
    probes: HashMap<NodeId, (u64, AbortOnDropHandle<bool>)>,
}

impl Reach {
    /// Takes in the others' leases as just read, notes any trouble, and probes again. `look` numbers the reads.
    pub fn observe(&mut self, node: &Node, leases: &[Lease], look: u64) {
        let Some(nats) = &node.services.bus.nats else { return };
        let patience = node.process.settings.timing.outage.0 / 2;
        let now = Instant::now();
        let mut earlier = std::mem::take(self);
        // A node listens by the time that it first renews.
        for lease in leases.iter().filter(|lease| lease.beat > 0) {
            let peer = lease.node;
            let mut link = earlier.links.remove(&peer).unwrap_or(Link::new(lease.beat, now));
            let mut probe = earlier.probes.remove(&peer);
            let finished = probe.take_if(|(_, answer)| answer.is_finished());
            let outcome = finished.and_then(|(look, answer)| Some((look, answer.now_or_never()?.ok()?)));
            let was_cut = link.cut_since.is_some();
            if link.observe(lease.beat, outcome, now, patience) {
                node.health.note_trouble();
            }
            if !was_cut && link.cut_since.is_some() {
                tracing::warn!(node = %peer, "another node renews its lease but can't be reached over NATS");
            } else if was_cut && !link.is_failing {
                tracing::info!(node = %peer, "another node can be reached over NATS again");
            }
            let ask = || {
                let nats = Arc::clone(nats);
                (look, AbortOnDropHandle::new(tokio::spawn(async move { nats.reaches(peer, patience).await })))
            };
            self.probes.insert(peer, probe.unwrap_or_else(ask));
            self.links.insert(peer, link);
        }
    }

    /// The latest look since which every node has answered.
    pub fn all_reached_after(&self) -> u64 {
        self.links.values().map(|link| link.reached_after).min().unwrap_or(u64::MAX)
    }

    /// If this node is the one to step down, gives up its lease and says why.
    pub async fn give_way(&self, node: &Node) -> Option<String> {
        let timing = &node.process.settings.timing;
        if !must_give_way(node.id, &self.links, Instant::now(), timing.outage.0) {
            return None;
        }
        // If this fails, the lease goes when the node next tries to join, or lapses.
        let release = async { node.store.write().await?.remove_lease(node.id, None).await };
        let _ = timeout(timing.heartbeat.0, release).await;
        Some(format!("it has been cut off from other nodes in NATS for {}, and gives way to them", timing.outage))
    }
}

/// What is known of the way to one other node.
#[derive(Clone, Copy)]
struct Link {
    beat: i64,
    renewed: Instant,
    /// The look that sent the latest probe to be answered.
    reached_after: u64,
    /// The latest probe to finish was not answered.
    is_failing: bool,
    /// Since when it has been renewing steadily, and not answering.
    cut_since: Option<Instant>,
}

impl Link {
    fn new(beat: i64, now: Instant) -> Link {
        Link { beat, renewed: now, reached_after: 0, is_failing: false, cut_since: None }
    }

    /// `outcome` is a finished probe's look, and whether it was answered. True if the node was alive and out of reach.
    fn observe(&mut self, beat: i64, outcome: Option<(u64, bool)>, now: Instant, patience: Duration) -> bool {
        let had_failed = self.is_failing;
        let has_renewed = std::mem::replace(&mut self.beat, beat) != beat;
        if has_renewed {
            // A stall, of either node, explains the silence as well as a cut does.
            if now - std::mem::replace(&mut self.renewed, now) > patience {
                self.cut_since = None;
            } else if had_failed {
                self.cut_since.get_or_insert(now);
            }
        }
        match outcome {
            Some((look, true)) => *self = Link { reached_after: look, is_failing: false, cut_since: None, ..*self },
            Some((_, false)) => self.is_failing = true,
            None => {}
        }
        had_failed && (has_renewed || !self.is_failing)
    }

    /// Counted up to its latest renewal, so that it stops growing when the node dies.
    fn cut_for(&self) -> Option<Duration> {
        self.cut_since.map(|since| self.renewed - since)
    }
}

/// The smaller side gives way, and of two equal sides the one without the lowest id. Only nodes that are renewing count.
fn must_give_way(own: NodeId, links: &HashMap<NodeId, Link>, now: Instant, outage: Duration) -> bool {
    let live = || links.iter().filter(|(_, link)| now - link.renewed <= outage / 2);
    let cut_for = |least: Duration| live().filter(move |(_, link)| link.cut_for() >= Some(least)).map(|(&id, _)| id);
    let ours = live().filter(|(_, link)| !link.is_failing).map(|(&id, _)| id).chain([own]);
    let is_weaker = strength(ours) < strength(cut_for(Duration::ZERO));
    (is_weaker && cut_for(outage).next().is_some()) || cut_for(outage * OUTAGES_UNTIL_IDS_DECIDE).any(|id| id < own)
}

fn strength(side: impl Iterator<Item = NodeId> + Clone) -> (usize, Reverse<Option<NodeId>>) {
    (side.clone().count(), Reverse(side.min()))
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    const OUTAGE: Duration = Duration::from_secs(3);
    const BEAT: Duration = Duration::from_millis(500);

    /// What a peer does in each heartbeat: `.` renews and answers, `x` only renews, and `_` does neither.
    type Story<'a> = (u128, &'a str);

    /// The heartbeat at which the node first notes trouble, and that at which it gives way.
    fn outcome(own: u128, peers: &[Story]) -> (Option<usize>, Option<usize>) {
        let id = |number| NodeId(Uuid::from_u128(number));
        let mut now = Instant::now();
        let mut links: HashMap<_, _> = peers.iter().map(|&(peer, _)| (id(peer), Link::new(1, now))).collect();
        let mut trouble = None;
        for look in 0..60 {
            now += BEAT;
            for &(peer, story) in peers {
                // The last letter goes on for ever.
                let step = story.as_bytes()[look.min(story.len() - 1)];
                let link = links.get_mut(&id(peer)).unwrap();
                let beat = link.beat + i64::from(step != b'_');
                if link.observe(beat, Some((look as u64, step == b'.')), now, OUTAGE / 2) {
                    trouble.get_or_insert(look);
                }
            }
            if must_give_way(id(own), &links, now, OUTAGE) {
                return (trouble, Some(look));
            }
        }
        (trouble, None)
    }

    #[test]
    fn a_cut_is_trouble_at_once_and_the_smaller_side_gives_way_after_an_outage() {
        assert_eq!(outcome(1, &[(2, "."), (3, ".")]), (None, None));
        assert_eq!(outcome(1, &[(2, "x"), (3, "x")]), (Some(1), Some(7)));
        assert_eq!(outcome(3, &[(2, "."), (1, "xxxxxxxx_")]), (Some(1), None));
    }

    #[test]
    fn of_equal_sides_the_one_with_the_lowest_id_stays() {
        assert_eq!([outcome(1, &[(2, "x")]).1, outcome(2, &[(1, "x")]).1], [None, Some(7)]);
        assert_eq!(outcome(4, &[(1, "."), (2, "xxxxxxxx_"), (3, "xxxxxxxx_")]).1, None);
        assert_eq!(outcome(2, &[(3, "."), (1, "x"), (4, "x")]).1, Some(7));
    }

    #[test]
    fn where_a_third_node_reaches_both_ends_the_higher_id_gives_way() {
        assert_eq!(outcome(1, &[(2, "x"), (3, ".")]).1, None);
        assert_eq!(outcome(2, &[(1, "x"), (3, ".")]).1, Some(19));
    }

    #[test]
    fn the_dead_the_frozen_and_a_short_cut_depose_nobody() {
        assert_eq!(outcome(3, &[(1, ".._"), (2, ".._")]), (None, None));
        for story in ["xxxxxx_", "________xx.", "xx________xx________xx.", "xxxxxx.xxxxxx."] {
            assert_eq!(outcome(3, &[(1, story), (2, story)]).1, None, "{story}");
        }
        assert_eq!(outcome(2, &[(1, ".x.")]), (Some(2), None));
    }

    #[test]
    fn the_dead_count_for_neither_side() {
        assert_eq!(outcome(1, &[(2, "x"), (3, "_"), (4, "_")]).1, None);
        assert_eq!(outcome(2, &[(1, "x"), (3, "._")]).1, Some(7));
    }
}
