//! Tells a socket of each change to its player's part in a tournament, once.

use deepsix_protocol::ServerMessage;

use super::{
    connection::{Connection, Disconnect},
    session::Session,
};
use crate::bus::{EntrySummary, TournamentEntry};

/// So that a late notice doesn't bring one back.
const PAST_ENTRIES_REMEMBERED: usize = 4;

fn is_current(&(_, state, status): &EntrySummary) -> bool {
    status.is_current_in(state)
}

impl Session {
    pub fn current_entries(&self) -> Vec<EntrySummary> {
        self.entries.iter().map(|&(summary, _)| summary).filter(is_current).collect()
    }

    pub async fn push_entry(&mut self, connection: &mut Connection, entry: TournamentEntry) -> Result<(), Disconnect> {
        let summary @ (id, ..) = entry.summary();
        let told = self.entries.iter().copied().find(|((told, ..), _)| *told == id);
        if told.is_some_and(|(_, version)| version > entry.version) {
            return Ok(());
        }
        self.entries.retain(|((told, ..), _)| *told != id);
        self.entries.insert(0, (summary, entry.version));
        let mut past = 0;
        self.entries.retain(|(summary, _)| {
            past += usize::from(!is_current(summary));
            is_current(summary) || past <= PAST_ENTRIES_REMEMBERED
        });
        if told.is_some_and(|(told, _)| told == summary) {
            return Ok(());
        }
        connection.push(&ServerMessage::new_tournament(Box::new(entry.tournament), entry.status)).await
    }

    pub async fn reread_entries(&mut self, connection: &mut Connection) -> Result<(), Disconnect> {
        let told = self.current_entries().into_iter().map(|(id, ..)| id).collect();
        let entries = self.services.tournaments.entries_of(self.mailbox.player, told).await?;
        // One that has been deleted has nothing to tell.
        self.entries.retain(|(told, _)| !is_current(told) || entries.iter().any(|entry| entry.tournament.id == told.0));
        for entry in entries {
            self.push_entry(connection, entry).await?;
        }
        Ok(())
    }
}
