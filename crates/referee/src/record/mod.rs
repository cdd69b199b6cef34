//! A match's events as they are stored: with every secret, and with ids in place of names.
//!
//! Records are written in postcard, which goes by position. They can grow in two ways without a new format:
//! - an enum gains a variant at its end;
//! - a kind of record, or a struct stored as `growable`, gains a field at its end. In older records that field
//!   reads as zero: `None`, `false`, 0, empty or the first variant.
//!
//! An older version still reads every record that uses nothing new, and finds the others [`Unreadable::Newer`].

pub(crate) mod compact;
mod format1;
mod frame;
pub(crate) mod growable;

use deepsix_protocol::{AbortCause, EndReason, Reveal, UnixMs};
use deepsix_rules::{BattleEvent, Commitment, Seat, SeatState};
pub use frame::{Unreadable, Unstorable, decode, encode};
use serde::{Deserialize, Serialize};

use crate::{
    Setup,
    ratings::{self, StoredRating},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub seq: u32,
    pub time: UnixMs,
    pub kind: RecordKind,
}

/// No `Debug`, so that no layout or locked shot can reach a log.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum RecordKind {
    Created(Box<Setup>),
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
    /// Before and after. The referee leaves this to [`rate`](Self::rate).
    #[serde(with = "compact")]
    pub ratings: Option<[[StoredRating; 2]; 2]>,
    /// Who caused an abort.
    pub blamed: [bool; 2],
    pub shots_spent: [u32; 2],
    /// Who was not heard from while the match waited for them. The referee can't know, and leaves this to its caller.
    pub silent: [bool; 2],
}

impl RecordKind {
    /// Whether it can only come once the battle has started.
    pub fn is_of_the_battle(&self) -> bool {
        use RecordKind::*;
        matches!(self, Started { .. } | Played { .. } | Seated { .. } | Resumed { seats: Some(_), .. })
    }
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
            silent: [false; 2],
        }
    }

    pub fn is_aborted(&self) -> bool {
        self.reason == EndReason::Aborted
    }

    /// Applies the result to the players' current ratings.
    pub fn rate(&mut self, before: [StoredRating; 2], now: UnixMs) {
        self.ratings = Some([before, ratings::rate(&before, self.winner, now)]);
    }

    /// The same, where one seat is the house's, whose rating stays. Its time-out says only that the server was slow.
    pub fn rate_against_the_house(&mut self, before: [StoredRating; 2], house: Seat, now: UnixMs) {
        if self.winner == Some(house) || self.reason == EndReason::Sunk {
            let mut after = ratings::rate(&before, self.winner, now);
            after[house] = before[house];
            self.ratings = Some([before, after]);
        }
    }
}
