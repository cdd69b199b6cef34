//! Reading a match back from the store, for replays, rematches and recovery.

use std::sync::Arc;

use bytes::Bytes;
use deepsix_protocol::{MatchId, Player, PlayerId, Replay, http::MatchSummary};
use deepsix_referee::{
    MatchLog,
    record::Unreadable,
    view::{Viewer, summarise},
};
use deepsix_store::{Connection, MatchHead, MatchLocation, PastMatch, Store, StoredMatch};
use sha2::{Digest, Sha256};

use super::Matches;
use crate::base::{Refusal, Result, limits::Share};

/// A match's first record, and its last if it has ended.
pub struct MatchEnds {
    pub log: MatchLog,
    /// By seat, with `None` for the computer.
    pub people: [Option<PlayerId>; 2],
}

pub struct ReplayFile {
    /// Once the match has ended. It changes if a player's name does.
    pub tag: Option<String>,
    /// `None` if the reader has it already.
    pub json: Option<Bytes>,
}

pub fn decode(stored: &StoredMatch) -> Result<MatchLog, Unreadable> {
    decode_after(0, stored)
}

pub(super) fn decode_after(after: u32, stored: &StoredMatch) -> Result<MatchLog, Unreadable> {
    MatchLog::decode_after(after, &stored.head, &stored.middle, stored.tail.as_deref(), stored.seq)
}

fn summary(id: MatchId, log: &MatchLog, players: &[Player]) -> Option<MatchSummary> {
    summarise(id, log.records.first()?, log.records.last()?, players)
}

/// `None` if its first or last record is damaged.
pub fn summary_of(past: &PastMatch, players: &[Player]) -> Result<Option<MatchSummary>> {
    let ends = past.ends().map_err(|_| Refusal::NewerMatch)?;
    Ok(summary(past.id, &ends, players).filter(|summary| summary.ended.is_some()))
}

/// `None` if it can't be read here.
pub(super) fn decode_ends(stored: &MatchHead) -> Option<MatchLog> {
    MatchLog::decode(&stored.head, &[], stored.tail.as_deref(), 1).ok()
}

/// It leaves out any that can't be read.
pub async fn summaries(connection: &mut Connection, matches: &[MatchHead]) -> deepsix_store::Result<Vec<MatchSummary>> {
    let people: Vec<_> = matches.iter().flat_map(|stored| stored.people).flatten().collect();
    let players = connection.players(people).await?;
    Ok(matches.iter().filter_map(|stored| summary(stored.id, &decode_ends(stored)?, &players)).collect())
}

/// The whole match as that viewer sees it.
fn replay_of(id: MatchId, log: &MatchLog, viewer: Viewer, players: &[Player]) -> Option<Replay> {
    Some(Replay::new(summary(id, log, players)?, log.events_after(0, viewer, players)))
}

/// Ended matches as `reader` saw them, and live ones as a spectator does, since their fleets are still secrets. One that
/// can't be read is left out.
pub async fn replays(store: &Store, reader: Option<PlayerId>, ids: &[MatchId]) -> deepsix_store::Result<Vec<Replay>> {
    let (stored, players) = store.read().await?.stored_matches_and_players(ids).await?;
    let replay = |id: &MatchId| {
        let stored = stored.get(id)?;
        let log = decode(stored).ok()?;
        let viewer = reader.filter(|_| log.ended).map_or(Viewer::SPECTATOR, |player| Viewer::of(player, stored.people));
        replay_of(*id, &log, viewer, &players)
    };
    Ok(ids.iter().filter_map(replay).collect())
}

/// The last record's time tells one history from another.
fn tag_of(stored: &StoredMatch, players: &[Player]) -> Option<String> {
    let in_seats = stored.people.map(|person| players.iter().find(|player| Some(player.id) == person));
    let digest =
        Sha256::new().chain_update(stored.tail.as_ref()?).chain_update(serde_json::json!(in_seats).to_string());
    Some(hex::encode(&digest.finalize()[..12]))
}

impl Matches {
    pub async fn locate(&self, id: MatchId) -> Result<MatchLocation> {
        Ok(self.store.read().await?.locate_match(id).await?.ok_or(Refusal::NoSuchMatch)?)
    }

    pub async fn ends_of(&self, id: MatchId) -> Result<MatchEnds> {
        let stored = self.store.read().await?.stored_match_after(id, u32::MAX).await?.ok_or(Refusal::NoSuchMatch)?;
        let log = decode_after(u32::MAX, &stored).map_err(|_| Refusal::NewerMatch)?;
        Ok(MatchEnds { log, people: stored.people })
    }

    pub async fn rematch_of(&self, id: MatchId) -> Result<Option<MatchId>> {
        Ok(self.store.read().await?.rematch_of(id).await?)
    }

    /// A match as a spectator sees it. `has` says whether the reader holds the file with a given tag.
    pub async fn replay(
        self: &Arc<Self>,
        reader: Share,
        id: MatchId,
        has: impl FnOnce(&str) -> bool + Send + 'static,
    ) -> Result<ReplayFile> {
        let matches = Arc::clone(self);
        let read = async move {
            let mut connection = matches.store.for_readers().read().await?;
            let ends = connection.stored_match_after(id, u32::MAX).await?.ok_or(Refusal::NoSuchMatch)?;
            let players = connection.players(ends.people.into_iter().flatten()).await?;
            let tag = tag_of(&ends, &players);
            if tag.as_deref().is_some_and(has) {
                return Ok(ReplayFile { tag, json: None });
            }
            matches.reads.charge(reader, ends.seq)?;
            if let Some(json) = tag.as_ref().and_then(|tag| matches.recent_replays.get(id, tag)) {
                return Ok(ReplayFile { tag, json: Some(json) });
            }
            let stored = connection.stored_match(id).await?.ok_or(Refusal::NoSuchMatch)?;
            let log = decode(&stored).map_err(|_| Refusal::NewerMatch)?;
            let replay = replay_of(id, &log, Viewer::SPECTATOR, &players).ok_or(Refusal::NoSuchMatch)?;
            let json = Bytes::from(serde_json::to_vec(&replay).map_err(|_| Refusal::NewerMatch)?);
            // A damaged match may yet be mended.
            let tag = tag_of(&stored, &players).filter(|_| log.is_whole());
            if let Some(tag) = &tag {
                matches.recent_replays.add(id, tag.clone(), json.clone());
            }
            Ok(ReplayFile { tag, json: Some(json) })
        };
        self.reads.run(reader, 0, read).await
    }
}
