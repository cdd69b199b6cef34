//! Tells a socket of each change to its player's part in a tournament, once.

use deepsix_protocol::ServerMessage;

use super::{
    connection::{Connection, Disconnect},
    session::Session,
};
use crate::bus::{EntrySummary, TournamentEntry};

impl Session {
    pub fn entries_told(&self) -> Vec<EntrySummary> {
        self.entries.iter().map(|&(summary, _)| summary).collect()
    }

    pub async fn push_entry(&mut self, connection: &mut Connection, entry: TournamentEntry) -> Result<(), Disconnect> {
        let summary @ (id, state, status) = entry.summary();
        let is_current = !state.has_ended() && !status.is_out();
        let is_news = match self.entries.iter().find(|((told, ..), _)| *told == id) {
            Some(&(_, version)) if version > entry.version => return Ok(()),
            Some(&(told, _)) => told != summary,
            None => is_current,
        };
        self.entries.retain(|((told, ..), _)| *told != id);
        self.entries.extend(is_current.then_some((summary, entry.version)));
        if !is_news {
            return Ok(());
        }
        connection.push(&ServerMessage::new_tournament(Box::new(entry.tournament), status)).await
    }

    pub async fn reread_entries(&mut self, connection: &mut Connection) -> Result<(), Disconnect> {
        let told = self.entries.iter().map(|&((id, ..), _)| id).collect();
        let entries = self.services.tournaments.entries_of(self.mailbox.player, told).await?;
        self.entries.retain(|((id, ..), _)| entries.iter().any(|entry| entry.tournament.id == *id));
        for entry in entries {
            self.push_entry(connection, entry).await?;
        }
        Ok(())
    }
}
