//! A match's records, as read back from their bytes.

use deepsix_protocol::{Event, Player, Reveal};
use deepsix_rules::Seat;

use crate::{
    Setup,
    record::{self, Record, RecordKind, Unreadable},
    view::{Viewer, view},
};

pub struct MatchLog {
    /// In order. Those from a damaged one on are missing, but for the last of an ended match.
    pub records: Vec<Record>,
    /// How many there should be.
    pub seq: u32,
    pub ended: bool,
}

impl MatchLog {
    /// Reads the first record, those after it, and the last one of an ended match.
    /// It fails only with [`Unreadable::Newer`]: part of such a match must not pass for all of it.
    pub fn decode(head: &[u8], middle: &[u8], tail: Option<&[u8]>, seq: u32) -> Result<MatchLog, Unreadable> {
        MatchLog::decode_after(0, head, middle, tail, seq)
    }

    /// As [`decode`](Self::decode), leaving out the records between the first and `after`. `middle` may lack those.
    pub fn decode_after(
        after: u32,
        head: &[u8],
        middle: &[u8],
        tail: Option<&[u8]>,
        seq: u32,
    ) -> Result<MatchLog, Unreadable> {
        let mut records = readable(head)?;
        records.extend(readable(middle)?.into_iter().filter(|record| record.seq > after));
        let expected = (1..=seq).filter(|&seq| seq == 1 || seq > after);
        let unbroken = records.iter().zip(expected).take_while(|(record, expected)| record.seq == *expected).count();
        records.truncate(unbroken);
        records.extend(readable(tail.unwrap_or_default())?);
        Ok(MatchLog { records, seq, ended: tail.is_some() })
    }

    pub fn is_whole(&self) -> bool {
        self.records.len() == self.seq as usize
    }

    /// `None` if the first record is damaged.
    pub fn setup(&self) -> Option<&Setup> {
        match &self.records.first()?.kind {
            RecordKind::Created(setup) => Some(setup),
            _ => None,
        }
    }

    /// Who fired first in an ended match, if the battle started and was played in turns. It needs only both ends.
    pub fn opener(&self) -> Option<Seat> {
        let setup = self.setup()?;
        let started = matches!(&self.records.last()?.kind, RecordKind::Ended(ending) if ending.reveal.is_some());
        (started && !setup.rules.shots.is_simultaneous()).then_some(setup.first)
    }

    /// Both fleets, if the battle started.
    pub fn reveal(&self) -> Option<[Reveal; 2]> {
        let mut secrets = [None, None];
        for record in &self.records {
            match &record.kind {
                RecordKind::Sealed { seat, secret, .. } => secrets[*seat] = Some(secret.clone()),
                RecordKind::Started { .. } => return Some([secrets[0].take()?, secrets[1].take()?]),
                _ => {}
            }
        }
        None
    }

    pub fn events_after(&self, seq: u32, viewer: Viewer, players: &[Player]) -> Vec<Event> {
        self.records.iter().filter(|record| record.seq > seq).map(|record| view(record, viewer, players)).collect()
    }
}

/// The records before any damage.
fn readable(bytes: &[u8]) -> Result<Vec<Record>, Unreadable> {
    record::decode(bytes).filter(|record| !matches!(record, Err(Unreadable::Damaged))).collect()
}
