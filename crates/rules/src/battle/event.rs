use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Seat, Shot, Square, Strike};

/// What a seat may do now.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct SeatState {
    /// The number that its next move must carry.
    pub step: u32,
    /// How many shots its next `fire` must hold; 0 when it may not fire.
    pub shots: u8,
    /// What remains of its turn, those included.
    pub left: u8,
    /// Its fuel.
    pub fuel: u16,
}

/// Something that happened in a battle, with full information.
///
/// `next` is both seats' state after the event, or `None` if it decided the battle.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum BattleEvent {
    /// A seat locked its shots in for a simultaneous round. They are secret.
    Locked { seat: Seat, shots: Vec<Shot>, next: Option<[SeatState; 2]> },
    /// Shots landed.
    Fired { strikes: Vec<Strike>, next: Option<[SeatState; 2]> },
    /// A seat used its radar.
    Scanned { seat: Seat, at: Square, count: u8, next: Option<[SeatState; 2]> },
    /// The clock ran out for these seats.
    TimedOut { seats: Vec<Seat>, next: Option<[SeatState; 2]> },
}

impl BattleEvent {
    /// Both seats' state after the event, or `None` if it decided the battle.
    pub fn next(&self) -> Option<[SeatState; 2]> {
        match self {
            Self::Locked { next, .. }
            | Self::Fired { next, .. }
            | Self::Scanned { next, .. }
            | Self::TimedOut { next, .. } => *next,
        }
    }
}

/// How a battle was decided.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This seat sank the other's fleet.
    WonBySinking(Seat),
    /// This seat's opponent timed out three times running.
    WonOnTime(Seat),
    /// Both fleets sank in one round.
    Draw,
    /// Both seats timed out for the third time in one round.
    BothTimedOut,
}

impl Outcome {
    /// The winner, if there is one.
    pub const fn winner(self) -> Option<Seat> {
        match self {
            Self::WonBySinking(seat) | Self::WonOnTime(seat) => Some(seat),
            Self::Draw | Self::BothTimedOut => None,
        }
    }
}

/// Why a move is refused. Faults are found in the order of these variants.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The battle is decided.
    #[error("the battle is over")]
    Over,
    /// The move's step is not the seat's, which this holds.
    #[error("this seat's next `step` is {0}")]
    StaleStep(u32),
    /// The seat may not fire now.
    #[error("it is not this seat's turn")]
    NotYourTurn,
    /// The `fire` must hold this many shots.
    #[error("`shots` must hold exactly {0} now")]
    WrongShotCount(u8),
    /// That square is off the grid.
    #[error("{0} is off the grid")]
    OffGrid(Square),
    /// The weapon or the radar can't be used.
    #[error("{0}")]
    WeaponUnavailable(&'static str),
    /// The move costs more fuel than the seat has.
    #[error("that takes {needed} fuel, and there is {held}")]
    NotEnoughFuel {
        /// What the whole move costs.
        needed: u16,
        /// What the seat has.
        held: u16,
    },
    /// The shot at that square covers nothing open, or is there twice.
    #[error("{0} has already been fired at")]
    AlreadyFired(Square),
}
