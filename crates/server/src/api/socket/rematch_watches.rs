//! The ended matches whose spectator is still to be told of a rematch.

use deepsix_protocol::MatchId;

use crate::bus::Subscription;

/// These count against no cap, so this is what bounds them.
const MOST: usize = 4;

/// Oldest first, each with the socket's place among its spectators.
#[derive(Default)]
pub struct RematchWatches(Vec<(MatchId, Subscription)>);

impl RematchWatches {
    pub fn contains(&self, id: MatchId) -> bool {
        self.0.iter().any(|(watched, _)| *watched == id)
    }

    pub fn add(&mut self, id: MatchId, subscription: Subscription) {
        if self.0.len() == MOST {
            self.0.remove(0);
        }
        self.0.push((id, subscription));
    }

    pub fn take(&mut self, id: MatchId) -> Option<Subscription> {
        let place = self.0.iter().position(|(watched, _)| *watched == id)?;
        Some(self.0.remove(place).1)
    }
}
