//! The tournaments that the player is in. There is no I/O here.

use std::collections::HashSet;

use deepsix_protocol::{EntrantStatus, Tournament, TournamentId};

/// About ten times what a server allows by default.
const ENTRIES_KEPT: usize = 128;

/// The player's part in a tournament that has not ended.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// As it was last pushed, so its count of `players` may be old.
    pub tournament: Tournament,
    /// `Active` or `Paused`.
    pub status: EntrantStatus,
}

#[derive(Default)]
pub(super) struct Entries {
    current: Vec<Entry>,
    /// Those from before this connection that it has not yet repeated.
    unconfirmed: HashSet<TournamentId>,
}

impl Entries {
    pub fn current(&self) -> &[Entry] {
        &self.current
    }

    /// Whether that is news.
    pub fn note(&mut self, tournament: &Tournament, status: EntrantStatus) -> bool {
        self.unconfirmed.remove(&tournament.id);
        if !status.is_current_in(tournament.state) {
            self.current.retain(|held| held.tournament.id != tournament.id);
            return true;
        }
        let entry = Entry { tournament: tournament.clone(), status };
        if let Some(held) = self.current.iter_mut().find(|held| held.tournament.id == tournament.id) {
            let earlier = std::mem::replace(held, entry);
            return (earlier.tournament.state, earlier.status) != (tournament.state, status);
        }
        if self.current.len() == ENTRIES_KEPT {
            self.unconfirmed.remove(&self.current.remove(0).tournament.id);
        }
        self.current.push(entry);
        true
    }

    /// A new connection says nothing of those that closed before it.
    pub fn doubt_all(&mut self) {
        self.unconfirmed = self.current.iter().map(|entry| entry.tournament.id).collect();
    }

    /// Closes those that the connection has not repeated, and gives their tournaments.
    pub fn close_unconfirmed(&mut self) -> Vec<Tournament> {
        let closed = self.current.extract_if(.., |entry| self.unconfirmed.remove(&entry.tournament.id));
        closed.map(|entry| entry.tournament).collect()
    }
}
