use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    num::NonZeroU32,
    sync::Arc,
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::base::{Refusal, Result};

/// Whose work it is: an address's, or a player's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Share(u32);

impl Share {
    /// Work that no client is known to have asked for.
    pub const SERVER: Share = Share(0);

    /// The same on every node.
    pub fn of(asker: impl Hash) -> Share {
        let mut hasher = DefaultHasher::new();
        asker.hash(&mut hasher);
        Share(hasher.finish() as u32)
    }
}

/// Hands out a few places to each share in turn, however long any share's line is.
///
/// A share first waits at a gate of its own, so only a few of its jobs are ever in the common line.
#[derive(Clone)]
pub struct FairQueue {
    what: &'static str,
    places: Arc<Semaphore>,
    /// All but one, so that a stranger finds a place free.
    places_per_share: usize,
    capacity: usize,
    lines: Arc<Mutex<Lines>>,
}

#[derive(Default)]
struct Lines {
    total: usize,
    by_share: HashMap<Share, Line>,
}

struct Line {
    /// Waiting or in a place.
    length: usize,
    gate: Arc<Semaphore>,
}

/// One of a line, until it is dropped.
struct Member {
    share: Share,
    lines: Arc<Mutex<Lines>>,
}

/// A place, until it is dropped.
pub struct Turn {
    _permits: [Option<OwnedSemaphorePermit>; 2],
    _member: Member,
}

impl FairQueue {
    pub fn new(what: &'static str, places: NonZeroU32, waiting: NonZeroU32) -> FairQueue {
        let places = places.get() as usize;
        FairQueue {
            what,
            places: Arc::new(Semaphore::new(places)),
            places_per_share: (places - 1).max(1),
            capacity: places + waiting.get() as usize,
            lines: Arc::default(),
        }
    }

    pub fn what(&self) -> &'static str {
        self.what
    }

    /// A full queue refuses only the shares that have their part of it.
    pub fn check_room(&self, share: Share) -> Result<()> {
        let Lines { total, by_share } = &*self.lines.lock();
        match by_share.get(&share) {
            Some(line) if *total >= self.capacity && line.length >= self.capacity / by_share.len() => {
                Err(Refusal::WorkersBusy(self.what).into())
            }
            _ => Ok(()),
        }
    }

    pub async fn wait_for_turn(&self, share: Share) -> Turn {
        let (member, gate) = self.join(share);
        // Neither semaphore is ever closed.
        let gate = gate.acquire_owned().await.ok();
        let place = Arc::clone(&self.places).acquire_owned().await.ok();
        Turn { _permits: [place, gate], _member: member }
    }

    fn join(&self, share: Share) -> (Member, Arc<Semaphore>) {
        let Lines { total, by_share } = &mut *self.lines.lock();
        let empty = || Line { length: 0, gate: Arc::new(Semaphore::new(self.places_per_share)) };
        let line = by_share.entry(share).or_insert_with(empty);
        line.length += 1;
        *total += 1;
        (Member { share, lines: Arc::clone(&self.lines) }, Arc::clone(&line.gate))
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        let Lines { total, by_share } = &mut *self.lines.lock();
        *total -= 1;
        match by_share.get_mut(&self.share) {
            Some(line) if line.length > 1 => line.length -= 1,
            _ => drop(by_share.remove(&self.share)),
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, future::BoxFuture};

    use super::*;

    const HOG: Share = Share(1);
    const STRANGER: Share = Share(2);

    fn queue(places: u32, waiting: u32) -> FairQueue {
        FairQueue::new("testing", places.try_into().unwrap(), waiting.try_into().unwrap())
    }

    fn waiting(queue: &FairQueue, share: Share) -> BoxFuture<'_, Turn> {
        let mut turn = queue.wait_for_turn(share).boxed();
        assert!((&mut turn).now_or_never().is_none());
        turn
    }

    #[test]
    fn a_stranger_goes_ahead_of_a_long_line() {
        let queue = queue(1, 100);
        let running = queue.wait_for_turn(HOG).now_or_never().unwrap();
        let mut line: Vec<_> = (0..50).map(|_| waiting(&queue, HOG)).collect();
        let stranger = waiting(&queue, STRANGER);

        drop(running);
        assert!((&mut line[0]).now_or_never().is_none());
        drop(stranger.now_or_never().unwrap());
        assert!((&mut line[0]).now_or_never().is_some());
        drop(line);
        assert!(queue.lines.lock().by_share.is_empty());
    }

    #[test]
    fn one_share_leaves_a_place_free() {
        let queue = queue(3, 100);
        let _running = [HOG; 2].map(|share| queue.wait_for_turn(share).now_or_never().unwrap());
        let _third = waiting(&queue, HOG);
        assert!(queue.wait_for_turn(STRANGER).now_or_never().is_some());
    }

    #[test]
    fn a_full_queue_refuses_only_a_share_that_has_its_part() {
        let queue = queue(1, 5);
        let _running = queue.wait_for_turn(HOG).now_or_never().unwrap();
        let mut line = Vec::new();
        for (share, admitted) in [(HOG, 5), (STRANGER, 3)] {
            for _ in 0..admitted {
                queue.check_room(share).unwrap();
                line.push(waiting(&queue, share));
            }
            assert!(queue.check_room(share).is_err());
        }
    }
}
