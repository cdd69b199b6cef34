//! The latest news that this node has passed on, all of which the store had committed.

use std::collections::VecDeque;

use deepsix_protocol::{MatchId, PlayerId};

use super::{Notice, Topic};

/// A database loses its latest commits first. This is more than can be in flight at once, and so arrive out of order.
const KEPT: usize = 32;

/// How far the store had got with one match or player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    Match { id: MatchId, seq: u32, ended: bool },
    Player { id: PlayerId, version: i64 },
}

#[derive(Default)]
pub struct Shown {
    /// How many facts there have ever been.
    count: u64,
    latest: VecDeque<Fact>,
}

impl Fact {
    pub(super) fn of(topic: Topic, notice: &Notice) -> Option<Fact> {
        match (topic, notice) {
            (_, &Notice::Events { match_id, last, ended, .. }) => Some(Fact::Match { id: match_id, seq: last, ended }),
            (Topic::Player(id), &Notice::Activity { version, .. }) => Some(Fact::Player { id, version }),
            _ => None,
        }
    }
}

impl Shown {
    pub(super) fn add(&mut self, fact: Fact) {
        // Each viewer gets a notice of the same events.
        if self.latest.back() == Some(&fact) {
            return;
        }
        if self.latest.len() == KEPT {
            self.latest.pop_front();
        }
        self.latest.push_back(fact);
        self.count += 1;
    }

    /// The latest of the facts after the first `count`, and how many there have been.
    pub(super) fn since(&self, count: u64) -> (Vec<Fact>, u64) {
        let newer = usize::try_from(self.count - count).unwrap_or(KEPT);
        (self.latest.iter().rev().take(newer).copied().collect(), self.count)
    }
}
