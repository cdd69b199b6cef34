//! Which of the player's matches are parked. No push says so, and a session tells it from the activity.

use std::collections::{HashMap, HashSet};

use deepsix_protocol::MatchId;

use crate::MatchView;

/// It holds only matches that have a view, or are about to get one.
#[derive(Default)]
pub(super) struct Parked {
    /// The server has answered `park`.
    confirmed: HashSet<MatchId>,
    /// The first `seq` at which each was seen not to be the activity. It was parked, unless that was its end.
    seen_aside: HashMap<MatchId, u32>,
}

impl Parked {
    pub fn confirm(&mut self, id: MatchId) {
        self.confirmed.insert(id);
    }

    pub fn note_aside(&mut self, id: MatchId, seq: u32) {
        let first = self.seen_aside.entry(id).or_insert(seq);
        *first = seq.min(*first);
    }

    /// The push may be later than the match's events, and even than the reply to `park`.
    pub fn note_activity(&mut self, id: MatchId) {
        self.seen_aside.remove(&id);
    }

    pub fn forget(&mut self, id: MatchId) {
        self.confirmed.remove(&id);
        self.seen_aside.remove(&id);
    }

    /// Whether the match is parked, or was when it ended.
    pub fn holds(&self, view: &MatchView) -> bool {
        let was_live_at = |&seq: &u32| view.ending().is_none() || seq < view.seq();
        can_be_parked(view)
            && (self.confirmed.contains(&view.id()) || self.seen_aside.get(&view.id()).is_some_and(was_live_at))
    }
}

pub(super) fn can_be_parked(view: &MatchView) -> bool {
    view.seat().is_some() && view.rules().timer.is_none()
}
