//! Reading a match back from the store, for catching up, replays and recovery.

use deepsix_protocol::{MatchId, Player, PlayerId, Replay, http::MatchSummary};
use deepsix_referee::{
    MatchLog,
    record::Unreadable,
    view::{Viewer, summarise},
};
use deepsix_store::{MatchLocation, PastMatch, StoredMatch};

use super::Matches;
use crate::base::{Refusal, Result};

/// A match's records, and the players whom they name by id.
pub struct NamedLog {
    pub log: MatchLog,
    /// By seat, with `None` for the computer.
    pub people: [Option<PlayerId>; 2],
    /// Those who still exist.
    pub players: Vec<Player>,
}

pub(super) fn decode(stored: &StoredMatch) -> Result<MatchLog, Unreadable> {
    MatchLog::decode(&stored.head, &stored.middle, stored.tail.as_deref(), stored.seq)
}

fn summary(id: MatchId, log: &MatchLog, players: &[Player]) -> Option<MatchSummary> {
    summarise(id, log.records.first()?, log.records.last()?, players)
}

/// `None` if its first or last record is damaged.
pub fn summary_of(past: &PastMatch, players: &[Player]) -> Result<Option<MatchSummary>> {
    let ends = MatchLog::decode(&past.head, &[], Some(&past.tail), 1).map_err(|_| Refusal::NewerMatch)?;
    Ok(summary(past.id, &ends, players).filter(|summary| summary.ended.is_some()))
}

impl Matches {
    pub async fn locate(&self, id: MatchId) -> Result<MatchLocation> {
        Ok(self.store.read().await?.locate_match(id).await?.ok_or(Refusal::NoSuchMatch)?)
    }

    pub async fn read(&self, id: MatchId) -> Result<NamedLog> {
        let mut connection = self.store.read().await?;
        let stored = connection.stored_match(id).await?.ok_or(Refusal::NoSuchMatch)?;
        let log = decode(&stored).map_err(|_| Refusal::NewerMatch)?;
        let players = connection.players(stored.people.into_iter().flatten()).await?;
        Ok(NamedLog { log, people: stored.people, players })
    }

    pub async fn rematch_of(&self, id: MatchId) -> Result<Option<MatchId>> {
        Ok(self.store.read().await?.rematch_of(id).await?)
    }

    pub async fn replay(&self, id: MatchId) -> Result<Replay> {
        let NamedLog { log, players, .. } = self.read(id).await?;
        let summary = summary(id, &log, &players).ok_or(Refusal::NoSuchMatch)?;
        Ok(Replay::new(summary, log.events_after(0, Viewer::SPECTATOR, &players)))
    }
}
