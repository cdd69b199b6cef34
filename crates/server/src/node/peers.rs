//! What one node has seen of the others' leases.
//!
//! Only this process's own clock is trusted, and only while it can see the database: an outage stops every lease
//! at once, and must lapse none.

use std::{collections::HashMap, time::Duration};

use deepsix_store::{Lease, NodeId};
use tokio::time::Instant;

#[derive(Default)]
pub(super) struct Peers {
    seen: HashMap<NodeId, Peer>,
    last_look: u64,
}

#[derive(Clone, Copy)]
struct Peer {
    lease: Lease,
    still_since: Instant,
    /// The last look that came before a renewal.
    renewed_after: u64,
}

/// What has happened since the last look.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct News {
    pub left: bool,
    pub troubled: bool,
}

impl Peers {
    /// Takes in the leases as just read. `look` numbers the reads.
    pub fn observe(&mut self, leases: &[Lease], look: u64) -> News {
        let mut earlier = std::mem::take(&mut self.seen);
        let mut troubled = false;
        let renewed_after = std::mem::replace(&mut self.last_look, look);
        for &lease in leases {
            let before = earlier.remove(&lease.node);
            troubled |= before.is_some_and(|before| before.lease.troubles != lease.troubles);
            let unchanged = before.filter(|before| before.lease == lease);
            self.seen
                .insert(lease.node, unchanged.unwrap_or(Peer { lease, still_since: Instant::now(), renewed_after }));
        }
        News { left: !earlier.is_empty(), troubled }
    }

    /// How long the lease has been seen to stand still.
    pub fn stillness(&self, lease: &Lease) -> Duration {
        self.seen.get(&lease.node).map_or(Duration::ZERO, |peer| peer.still_since.elapsed())
    }

    /// The latest look since which every lease has been renewed.
    pub fn all_renewed_after(&self) -> u64 {
        self.seen.values().map(|peer| peer.renewed_after).min().unwrap_or(self.last_look)
    }

    /// Starts every lease's term afresh, after a spell in which they could not be watched.
    pub fn forget(&mut self) {
        self.seen.values_mut().for_each(|peer| peer.still_since = Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    fn lease(id: u128, beat: i64, troubles: i64) -> Lease {
        Lease { node: NodeId(Uuid::from_u128(id)), lone: false, beat, troubles }
    }

    #[test]
    fn a_renewal_proves_life_only_after_the_look_before_it() {
        let mut peers = Peers::default();
        peers.observe(&[], 1);
        assert_eq!(peers.all_renewed_after(), 1);
        peers.observe(&[lease(1, 0, 0), lease(2, 0, 0)], 2);
        peers.observe(&[lease(1, 1, 0), lease(2, 0, 0)], 3);
        assert_eq!(peers.all_renewed_after(), 1);
        peers.observe(&[lease(1, 1, 0), lease(2, 1, 0)], 4);
        assert_eq!(peers.all_renewed_after(), 2);
    }

    #[test]
    fn troubles_and_departures_are_news_once() {
        let mut peers = Peers::default();
        assert_eq!(peers.observe(&[lease(1, 0, 7), lease(2, 0, 0)], 1), News { left: false, troubled: false });
        assert_eq!(peers.observe(&[lease(1, 1, 8), lease(2, 1, 0)], 2), News { left: false, troubled: true });
        assert_eq!(peers.observe(&[lease(1, 2, 8)], 3), News { left: true, troubled: false });
        assert_eq!(peers.observe(&[lease(1, 3, 8)], 4), News { left: false, troubled: false });
    }
}
