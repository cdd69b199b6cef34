//! Counting players, once each however many sockets they have and on however many nodes.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    sync::Arc,
};

use deepsix_protocol::PlayerId;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

const SAMPLE: usize = 200;

/// Some of this node's players, each with the number of their sockets. Clones share them.
#[derive(Clone, Default)]
pub struct Crowd(Arc<Mutex<BTreeMap<PlayerId, u32>>>);

/// A socket's place in a crowd, until it is dropped.
pub struct Member {
    crowd: Crowd,
    player: PlayerId,
}

/// The size of a crowd, and its lowest ids. Those are a random sample, and the same one on every node, so they show how
/// far the nodes' crowds overlap.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    players: usize,
    lowest: Vec<PlayerId>,
}

impl Crowd {
    pub fn join(&self, player: PlayerId) -> Member {
        *self.0.lock().entry(player).or_default() += 1;
        Member { crowd: self.clone(), player }
    }

    pub fn tally(&self) -> Tally {
        let sockets = self.0.lock();
        Tally { players: sockets.len(), lowest: sockets.keys().take(SAMPLE).copied().collect() }
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        if let Entry::Occupied(mut sockets) = self.crowd.0.lock().entry(self.player) {
            *sockets.get_mut() -= 1;
            if *sockets.get() == 0 {
                sockets.remove();
            }
        }
    }
}

impl Tally {
    pub fn sample(&self) -> &[PlayerId] {
        &self.lowest
    }

    pub fn is_all_in_its_sample(&self) -> bool {
        self.players == self.lowest.len()
    }

    /// How many players these crowds have between them. Where one is larger than its sample, the overlap is an estimate.
    pub fn distinct<'a>(tallies: impl Iterator<Item = &'a Tally> + Clone) -> u32 {
        let cut_short = tallies.clone().filter(|tally| !tally.is_all_in_its_sample());
        let known_up_to = cut_short.filter_map(|tally| tally.lowest.last()).min();
        let is_known = |player: &&PlayerId| known_up_to.is_none_or(|last| *player <= last);
        let sample: Vec<_> = tallies.clone().flat_map(Tally::sample).filter(is_known).collect();
        let distinct = sample.iter().collect::<BTreeSet<_>>().len();
        let total: usize = tallies.map(|tally| tally.players).sum();
        (total * distinct).checked_div(sample.len()).unwrap_or(0) as u32
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use rand::{RngExt, SeedableRng, rngs::StdRng};
    use uuid::Uuid;

    use super::*;

    /// Each node has a range of the same players.
    fn count(nodes: &[Range<usize>]) -> u32 {
        let mut rng = StdRng::seed_from_u64(1);
        let players: Vec<_> = (0..10_000).map(|_| PlayerId(Uuid::from_u128(rng.random()))).collect();
        let tally = |range: &Range<usize>| {
            let crowd = Crowd::default();
            let _members: Vec<_> = players[range.clone()].iter().map(|&player| crowd.join(player)).collect();
            crowd.tally()
        };
        Tally::distinct(nodes.iter().map(tally).collect::<Vec<_>>().iter())
    }

    #[test]
    fn small_crowds_and_those_that_share_nobody_are_counted_exactly() {
        assert_eq!(count(&[0..0, 0..0]), 0);
        assert_eq!(count(&[0..200, 150..300, 0..1]), 300);
        assert_eq!(count(&[0..7000, 7000..10_000]), 10_000);
    }

    #[test]
    fn the_overlap_of_large_crowds_is_estimated() {
        let counted = count(&[0..6000, 4000..10_000]);
        assert!((9500..10_500).contains(&counted), "{counted}");
    }

    #[test]
    fn a_player_stays_until_their_last_socket_goes() {
        let (crowd, player) = (Crowd::default(), PlayerId::random());
        let mut sockets = vec![crowd.join(player), crowd.join(player)];
        for players in [1, 1, 0] {
            assert_eq!(crowd.tally().players, players);
            sockets.pop();
        }
    }
}
