//! A match's events as they are stored: with every secret, and with ids in place of names.
//!
//! A record is a format byte and then these types in postcard, which goes by position. So variants may
//! be appended, and any other change needs a new format. Only `view` turns a record into what is sent.

use deepsix_protocol::{AbortCause, EndReason, Level, MatchId, Mode, PlayerId, Reveal, UnixMs};
use deepsix_rules::{BattleEvent, Commitment, Rules, Seat, SeatState};
use deepsix_store::StoredRating;
use serde::{Deserialize, Serialize};

use super::compact;

const FORMAT: u8 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub seq: u32,
    pub time: UnixMs,
    pub fact: Fact,
}

/// No `Debug`, so that no layout or locked shot can reach a log.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Fact {
    Created(Box<Opening>),
    Sealed {
        seat: Seat,
        #[serde(with = "compact")]
        commitment: Commitment,
        #[serde(with = "compact")]
        secret: Reveal,
    },
    Started {
        first: Option<Seat>,
        #[serde(with = "compact")]
        seats: [SeatState; 2],
        deadline: Option<UnixMs>,
    },
    Played {
        #[serde(with = "compact")]
        event: BattleEvent,
        deadline: Option<UnixMs>,
    },
    Resumed {
        #[serde(with = "compact")]
        seats: Option<[SeatState; 2]>,
        deadline: UnixMs,
    },
    Seated {
        seat: Seat,
        #[serde(with = "compact")]
        seats: [SeatState; 2],
        deadline: UnixMs,
    },
    Ended(Box<Ending>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Occupant {
    Person(PlayerId),
    Computer(#[serde(with = "compact")] Level),
}

impl Occupant {
    pub fn person(self) -> Option<PlayerId> {
        match self {
            Occupant::Person(id) => Some(id),
            Occupant::Computer(_) => None,
        }
    }

    pub fn level(self) -> Option<Level> {
        match self {
            Occupant::Person(_) => None,
            Occupant::Computer(level) => Some(level),
        }
    }
}

/// All that is settled when a match is created.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub occupants: [Occupant; 2],
    #[serde(with = "compact")]
    pub rules: Rules,
    #[serde(with = "compact")]
    pub mode: Mode,
    /// The queue that paired the players.
    pub ruleset: Option<String>,
    /// Both ratings before a rated match. Neither can change while it lasts.
    #[serde(with = "compact")]
    pub ratings: Option<[StoredRating; 2]>,
    /// Who will open. It stays secret until the battle starts.
    pub first: Seat,
    pub ready_by: Option<UnixMs>,
    pub title: Option<String>,
    pub rematch_of: Option<MatchId>,
}

impl Opening {
    /// An unrated match from no queue, opened by the toss of a coin.
    pub fn new(occupants: [Occupant; 2], rules: Rules, mode: Mode) -> Opening {
        let first = if rand::random() { Seat::Zero } else { Seat::One };
        Opening {
            occupants,
            rules,
            mode,
            ruleset: None,
            ratings: None,
            first,
            ready_by: None,
            title: None,
            rematch_of: None,
        }
    }

    pub fn people(&self) -> [Option<PlayerId>; 2] {
        self.occupants.map(Occupant::person)
    }

    /// Whether one player holds both seats.
    pub fn shares_a_device(&self) -> bool {
        self.occupants[0] == self.occupants[1]
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub winner: Option<Seat>,
    #[serde(with = "compact")]
    pub reason: EndReason,
    #[serde(with = "compact")]
    pub cause: Option<AbortCause>,
    /// Set if the battle started.
    #[serde(with = "compact")]
    pub reveal: Option<[Reveal; 2]>,
    /// Before and after.
    #[serde(with = "compact")]
    pub ratings: Option<[[StoredRating; 2]; 2]>,
    /// Who caused an abort.
    pub blamed: [bool; 2],
    pub shots_spent: [u32; 2],
}

impl Ending {
    pub fn aborted(cause: AbortCause) -> Ending {
        Ending {
            winner: None,
            reason: EndReason::Aborted,
            cause: Some(cause),
            reveal: None,
            ratings: None,
            blamed: [false; 2],
            shots_spent: [0; 2],
        }
    }
}

pub fn encode(records: &[Record]) -> Vec<u8> {
    records.iter().fold(Vec::with_capacity(64), |bytes, record| {
        postcard::to_extend(&(FORMAT, record), bytes).expect("records hold nothing that postcard refuses")
    })
}

/// The records in `bytes`, up to the first that can't be read.
pub fn decode(mut bytes: &[u8]) -> impl Iterator<Item = Record> {
    std::iter::from_fn(move || {
        let (record, rest) = postcard::take_from_bytes(bytes.strip_prefix(&[FORMAT])?).ok()?;
        bytes = rest;
        Some(record)
    })
}
