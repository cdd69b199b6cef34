//! The events that a socket lacks, read from the store and made ready to send.

use deepsix_protocol::{MatchId, Player, PlayerId, ServerMessage};
use deepsix_referee::view::Viewer;
use deepsix_store::{Connection, MatchLocation, StoredMatch};

use super::{Matches, reading::decode_after};
use crate::{
    base::{Refusal, Result, limits::Share},
    bus::{Frame, LiveSeq},
};

/// Keeps a frame, and so the write buffer, small.
const EVENTS_IN_A_FRAME: usize = 16;
/// More events than nearly any real battle has. A player's catching up with fewer is part of play, and is never shed.
const LONG: u32 = 256;

pub struct Backlog {
    /// By seat, with `None` for the computer.
    pub people: [Option<PlayerId>; 2],
    /// The match's latest.
    pub seq: u32,
    /// One of these events is of the battle.
    pub started: bool,
    pub ended: bool,
    pub frames: Vec<Frame>,
}

/// What a `watch` finds.
pub struct Watched {
    pub backlog: Backlog,
    pub rematch: Option<MatchId>,
}

/// A match's stored records after a `seq`, and the players whom they name.
struct Excerpt {
    id: MatchId,
    after: u32,
    stored: StoredMatch,
    players: Vec<Player>,
}

impl Excerpt {
    async fn read(connection: &mut Connection, id: MatchId, after: u32) -> Result<Excerpt> {
        let stored = connection.stored_match_after(id, after).await?.ok_or(Refusal::NoSuchMatch)?;
        // Only the first event has names.
        let players =
            if after == 0 { connection.players(stored.people.into_iter().flatten()).await? } else { Vec::new() };
        Ok(Excerpt { id, after, stored, players })
    }

    fn seen_by(self, viewer: PlayerId) -> Result<Backlog> {
        let Excerpt { id, after, stored, players } = self;
        let log = decode_after(after, &stored).map_err(|_| Refusal::NewerMatch)?;
        let events = log.events_after(after, Viewer::of(viewer, stored.people), &players);
        let frames =
            events.chunks(EVENTS_IN_A_FRAME).map(|few| Frame::from(&ServerMessage::new_events(id, few.into())));
        let started = log.records.iter().any(|record| record.kind.is_of_the_battle());
        Ok(Backlog { people: stored.people, seq: log.seq, started, ended: log.ended, frames: frames.collect() })
    }
}

/// How many records must be read. An ended match's are in one piece, but for its last.
fn records_read(seq: u32, ended: bool, after: u32) -> u32 {
    match seq.saturating_sub(after) {
        2.. if ended => seq,
        lacking => lacking,
    }
}

impl Matches {
    /// For a match that the socket follows already, or that is its player's activity.
    pub async fn backlog(&self, id: MatchId, after: u32, viewer: PlayerId) -> Result<Backlog> {
        let excerpt = Excerpt::read(&mut self.store.read().await?, id, after).await?;
        match records_read(excerpt.stored.seq, excerpt.stored.tail.is_some(), after) {
            ..=LONG => excerpt.seen_by(viewer),
            // The player's own allowance, which nobody else at their address can spend.
            size => self.reads.run(Share::of(viewer), size, async move { excerpt.seen_by(viewer) }).await,
        }
    }

    /// All of each of these matches of the player's, as one read. One that can't be read here is left out.
    pub async fn backlogs(&self, player: PlayerId, matches: Vec<LiveSeq>) -> Result<Vec<(MatchId, Backlog)>> {
        let store = self.store.for_readers();
        let size = matches.iter().map(|live| live.seq).sum();
        let read = async move {
            let ids: Vec<_> = matches.iter().map(|live| live.match_id).collect();
            let (stored, players) = store.read().await?.stored_matches_and_players(&ids).await?;
            let whole = |(id, stored)| {
                Some((id, Excerpt { id, after: 0, stored, players: players.clone() }.seen_by(player).ok()?))
            };
            Ok(stored.into_iter().filter_map(whole).collect())
        };
        self.reads.run(Share::of(player), size, read).await
    }

    /// The first half of a `watch`. The socket subscribes before the second.
    pub async fn locate_for(&self, reader: Share, id: MatchId) -> Result<MatchLocation> {
        let store = self.store.for_readers();
        let read = async move { Ok(store.read().await?.locate_match(id).await?.ok_or(Refusal::NoSuchMatch)?) };
        self.reads.run(reader, 0, read).await
    }

    pub async fn watch(
        &self,
        reader: Share,
        location: &MatchLocation,
        after: u32,
        viewer: PlayerId,
    ) -> Result<Watched> {
        let MatchLocation { id, seq, owner, .. } = *location;
        let store = self.store.for_readers();
        let read = async move {
            let mut connection = store.read().await?;
            let backlog = Excerpt::read(&mut connection, id, after).await?.seen_by(viewer)?;
            let rematch = if backlog.ended { connection.rematch_of(id).await? } else { None };
            Ok(Watched { backlog, rematch })
        };
        self.reads.run(reader, records_read(seq, owner.is_none(), after), read).await
    }
}
