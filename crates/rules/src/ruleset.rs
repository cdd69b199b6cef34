use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ShotRule, board::MAX_GRID};

/// What a sinking reveals.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wrecks {
    /// The ship's place.
    Shown,
    /// Only its length.
    Named,
}

/// What becomes of a shot at a closed square.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Repeats {
    /// The whole `fire` is refused.
    Refuse,
    /// The shot is spent.
    Waste,
}

/// A complete rule set. Get one from a [`Preset`](crate::Preset) or a [`RulesSpec`](crate::RulesSpec).
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Rules {
    /// The grid's side, 7 to 12.
    pub grid: u8,
    /// The ships' lengths, longest first.
    #[schema(value_type = Vec<u32>)]
    pub fleet: Vec<u8>,
    /// Whether ships may touch.
    pub touching: bool,
    /// What a turn is made of.
    pub shots: ShotRule,
    /// The seconds allowed for a move.
    #[schema(required)]
    pub timer: Option<u8>,
    /// Whether there are fuel, weapons and defenses.
    pub advanced: bool,
    /// Whether the water around a sunk ship stays unmarked.
    pub fog: bool,
    /// What a sinking reveals.
    pub wrecks: Wrecks,
    /// What becomes of a shot at a closed square.
    pub repeats: Repeats,
}

/// Why a rule set is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// The grid's size is out of range.
    #[error("`grid` must be 7 to 12, not {0}")]
    Grid(u8),
    /// There are no ships, or too many.
    #[error("`fleet` must hold 1 to 15 ships, not {0}")]
    FleetSize(usize),
    /// A ship's length is out of range.
    #[error("a length in `fleet` must be 1 to 6, not {0}")]
    ShipLength(u8),
    /// The timer is not one of those offered.
    #[error("`timer` must be 10, 20, 30, 60 or null, not {0}")]
    Timer(u8),
    /// No layout was found for the fleet.
    #[error("the `fleet` does not fit on the grid: use fewer or shorter ships, a larger grid, or let ships touch")]
    FleetDoesNotFit,
}

impl Default for Rules {
    fn default() -> Self {
        Rules {
            grid: 10,
            fleet: vec![5, 4, 3, 3, 2],
            touching: true,
            shots: ShotRule::HitStreak,
            timer: None,
            advanced: false,
            fog: false,
            wrecks: Wrecks::Shown,
            repeats: Repeats::Refuse,
        }
    }
}

impl Rules {
    /// The sides that a grid may have.
    pub const GRID_SIZES: RangeInclusive<u8> = 7..=MAX_GRID;
    /// How many ships a fleet may hold.
    pub const FLEET_SIZES: RangeInclusive<usize> = 1..=15;
    /// The lengths that a ship may have.
    pub const SHIP_LENGTHS: RangeInclusive<u8> = 1..=6;

    /// Checks that every field is in range. It does not search for a layout.
    pub fn check_ranges(&self) -> Result<(), RulesError> {
        if !Self::GRID_SIZES.contains(&self.grid) {
            return Err(RulesError::Grid(self.grid));
        }
        if !Self::FLEET_SIZES.contains(&self.fleet.len()) {
            return Err(RulesError::FleetSize(self.fleet.len()));
        }
        if let Some(&len) = self.fleet.iter().find(|len| !Self::SHIP_LENGTHS.contains(*len)) {
            return Err(RulesError::ShipLength(len));
        }
        match self.timer {
            None | Some(10 | 20 | 30 | 60) => Ok(()),
            Some(seconds) => Err(RulesError::Timer(seconds)),
        }
    }

    /// Whether the water around a sunk ship is marked.
    pub fn marks_water(&self) -> bool {
        !self.touching && !self.fog
    }
}

pub(crate) fn longest_first(mut lengths: Vec<u8>) -> Vec<u8> {
    lengths.sort_unstable_by(|a, b| b.cmp(a));
    lengths
}
