//! The challenges made by or to the player. There is no I/O here.

use std::collections::{HashSet, VecDeque};

use deepsix_protocol::{Challenge, ChallengeId, ChallengeOutcome, MatchId};

/// About ten times what a server allows by default.
const STANDING_KEPT: usize = 1024;
/// Enough for all of one challenger's to be declined at once.
const CLOSED_KEPT: usize = 32;

#[derive(Default)]
pub(super) struct Challenges {
    /// Oldest first.
    standing: Vec<Challenge>,
    /// Those from before this connection that it has not yet repeated.
    unconfirmed: HashSet<ChallengeId>,
    /// The latest to close, which tell what became of a command whose reply was lost.
    closed: VecDeque<Closed>,
}

pub(super) struct Closed {
    pub challenge: Challenge,
    pub outcome: Option<ChallengeOutcome>,
    pub match_id: Option<MatchId>,
}

impl Challenges {
    pub fn standing(&self) -> &[Challenge] {
        &self.standing
    }

    pub fn get(&self, id: ChallengeId) -> Option<&Challenge> {
        self.standing.iter().find(|challenge| challenge.id == id)
    }

    pub fn closed(&self, id: ChallengeId) -> Option<&Closed> {
        self.closed.iter().rfind(|closed| closed.challenge.id == id)
    }

    /// The standing ones, and those that closed lately.
    pub fn known(&self) -> impl Iterator<Item = &Challenge> {
        self.standing.iter().chain(self.closed.iter().map(|closed| &closed.challenge))
    }

    /// Whether that is news.
    pub fn add(&mut self, challenge: &Challenge) -> bool {
        self.unconfirmed.remove(&challenge.id);
        if let Some(held) = self.standing.iter_mut().find(|held| held.id == challenge.id) {
            held.clone_from(challenge);
            return false;
        }
        if self.standing.len() == STANDING_KEPT {
            self.unconfirmed.remove(&self.standing.remove(0).id);
        }
        self.standing.push(challenge.clone());
        true
    }

    pub fn close(&mut self, id: ChallengeId, outcome: Option<ChallengeOutcome>, match_id: Option<MatchId>) {
        self.unconfirmed.remove(&id);
        let taken = self.standing.extract_if(.., |challenge| challenge.id == id);
        self.closed.extend(taken.map(|challenge| Closed { challenge, outcome, match_id }));
        if self.closed.len() > CLOSED_KEPT {
            self.closed.pop_front();
        }
    }

    /// A new connection says nothing of those that closed before it.
    pub fn doubt_all(&mut self) {
        self.unconfirmed = self.standing.iter().map(|challenge| challenge.id).collect();
    }

    /// Closes those that the connection has not repeated, and gives them.
    pub fn close_unconfirmed(&mut self) -> Vec<ChallengeId> {
        let ids = self.standing.iter().map(|challenge| challenge.id);
        let gone: Vec<_> = ids.filter(|id| self.unconfirmed.contains(id)).collect();
        gone.iter().for_each(|&id| self.close(id, None, None));
        gone
    }
}
