//! Reading a match back from the store, for catching up, replays and recovery.

use deepsix_protocol::{Event, MatchId, Player, PlayerId, Replay};
use deepsix_store::{Connection, Store, StoredMatch};

use super::{
    no_such_match,
    record::{self, Fact, Opening, Record},
    view::{Viewer, summarise, view},
};
use crate::Result;

pub struct Story {
    pub people: [Option<PlayerId>; 2],
    /// In order. Those from a damaged one on are missing, but for the last of an ended match.
    pub records: Vec<Record>,
    pub seq: u32,
    pub ended: bool,
}

impl Story {
    pub async fn read(connection: &mut Connection, id: MatchId) -> deepsix_store::Result<Option<Story>> {
        Ok(connection.stored_match(id).await?.as_ref().map(Story::decode))
    }

    pub fn decode(stored: &StoredMatch) -> Story {
        let numbered = record::decode(&stored.head).chain(record::decode(&stored.log)).zip(1..=stored.seq);
        let unbroken = numbered.map_while(|(record, seq)| (record.seq == seq).then_some(record));
        let records = unbroken.chain(stored.tail.iter().flat_map(|tail| record::decode(tail))).collect();
        Story { people: stored.players, records, seq: stored.seq, ended: stored.tail.is_some() }
    }

    /// The story and its players' names.
    pub async fn read_with_names(store: &Store, id: MatchId) -> Result<(Story, Vec<Player>)> {
        let mut connection = store.read().await?;
        let story = Story::read(&mut connection, id).await?.ok_or_else(no_such_match)?;
        let players = connection.players(story.people.into_iter().flatten()).await?;
        Ok((story, players))
    }

    pub fn is_whole(&self) -> bool {
        self.records.len() == self.seq as usize
    }

    pub fn opening(&self) -> Option<&Opening> {
        match &self.records.first()?.fact {
            Fact::Created(opening) => Some(opening),
            _ => None,
        }
    }

    pub fn events_after(&self, seq: u32, viewer: Viewer, players: &[Player]) -> Vec<Event> {
        self.records.iter().filter(|record| record.seq > seq).map(|record| view(record, viewer, players)).collect()
    }
}

pub async fn replay(store: &Store, id: MatchId) -> Result<Replay> {
    let (story, players) = Story::read_with_names(store, id).await?;
    let summary =
        story.records.first().zip(story.records.last()).and_then(|(first, last)| summarise(id, first, last, &players));
    Ok(Replay::new(summary.ok_or_else(no_such_match)?, story.events_after(0, Viewer::SPECTATOR, &players)))
}
