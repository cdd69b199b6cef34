//! Reads format 1: a format byte and then these types in postcard, with no length and no checksum. They never change.

use deepsix_protocol::{AbortCause, EndReason, MatchId, Mode, Reveal, UnixMs};
use deepsix_rules::{BattleEvent, Commitment, Rules, Seat, SeatState};
use serde::Deserialize;

use super::{Ending, Record, RecordKind, compact};
use crate::{Contest, Occupant, Setup, ratings::StoredRating};

pub const FORMAT: u8 = 1;

// Words were stored as their places in these lists.
const MODES: [Mode; 9] = {
    use Mode::*;
    [Ranked, Casual, Room, Bot, Rematch, Local, Campaign, Daily, Weekly]
};
const REASONS: [EndReason; 6] = {
    use EndReason::*;
    [Sunk, Draw, Resigned, Timeout, Abandoned, Aborted]
};
const CAUSES: [AbortCause; 6] = {
    use AbortCause::*;
    [Resigned, NotReady, Timeout, Idle, TooLong, Server]
};

#[derive(Deserialize)]
enum Kind {
    Created(Box<Created>),
    Sealed(Seat, #[serde(with = "compact")] Commitment, #[serde(with = "compact")] Reveal),
    Started(Option<Seat>, #[serde(with = "compact")] [SeatState; 2], Option<UnixMs>),
    Played(#[serde(with = "compact")] BattleEvent, Option<UnixMs>),
    Resumed(#[serde(with = "compact")] Option<[SeatState; 2]>, UnixMs),
    Seated(Seat, #[serde(with = "compact")] [SeatState; 2], UnixMs),
    Ended(Box<Ended>),
}

#[derive(Deserialize)]
struct Created {
    occupants: [Occupant; 2],
    #[serde(with = "compact")]
    rules: Rules,
    mode: usize,
    ruleset: Option<String>,
    #[serde(with = "compact")]
    ratings: Option<[StoredRating; 2]>,
    first: Seat,
    ready_by: Option<UnixMs>,
    title: Option<String>,
    rematch_of: Option<MatchId>,
}

#[derive(Deserialize)]
struct Ended {
    winner: Option<Seat>,
    reason: usize,
    cause: Option<usize>,
    #[serde(with = "compact")]
    reveal: Option<[Reveal; 2]>,
    #[serde(with = "compact")]
    ratings: Option<[[StoredRating; 2]; 2]>,
    blamed: [bool; 2],
    shots_spent: [u32; 2],
}

/// The record that follows a format byte, and the bytes after it.
pub fn take(bytes: &[u8]) -> Option<(Record, &[u8])> {
    let ((seq, time, kind), rest) = postcard::take_from_bytes(bytes).ok()?;
    let kind = match kind {
        Kind::Created(created) => RecordKind::Created(Box::new(created.into_setup()?)),
        Kind::Sealed(seat, commitment, secret) => RecordKind::Sealed { seat, commitment, secret },
        Kind::Started(first, seats, deadline) => RecordKind::Started { first, seats, deadline },
        Kind::Played(event, deadline) => RecordKind::Played { event, deadline },
        Kind::Resumed(seats, deadline) => RecordKind::Resumed { seats, deadline },
        Kind::Seated(seat, seats, deadline) => RecordKind::Seated { seat, seats, deadline },
        Kind::Ended(ended) => RecordKind::Ended(Box::new(ended.into_ending()?)),
    };
    Some((Record { seq, time, kind }, rest))
}

impl Created {
    /// Format 1 has no terms, so they follow from how the match came about.
    fn into_setup(self) -> Option<Setup> {
        let mode = *MODES.get(self.mode)?;
        let mut setup = Setup::new(self.occupants, self.rules, mode, self.first);
        if let Some(queue) = &self.ruleset {
            setup = setup.paired_in(queue);
            if let Some(ratings) = self.ratings {
                setup = setup.ranked_in(queue, ratings);
            }
        }
        setup.terms.contest = match mode {
            Mode::Campaign => Some(Contest::Campaign),
            Mode::Daily => Some(Contest::Daily),
            Mode::Weekly => Some(Contest::Weekly),
            _ => None,
        };
        Some(Setup { ready_by: self.ready_by, title: self.title, rematch_of: self.rematch_of, ..setup })
    }
}

impl Ended {
    fn into_ending(self) -> Option<Ending> {
        Some(Ending {
            winner: self.winner,
            reason: *REASONS.get(self.reason)?,
            cause: match self.cause {
                Some(number) => Some(*CAUSES.get(number)?),
                None => None,
            },
            reveal: self.reveal,
            ratings: self.ratings,
            blamed: self.blamed,
            shots_spent: self.shots_spent,
            silent: [false; 2],
        })
    }
}
