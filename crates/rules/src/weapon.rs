use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::{Board, Square};

/// What a radar scan costs.
pub const RADAR_FUEL: u16 = 2;

/// What a shot is fired with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Weapon {
    /// Strikes the square.
    #[default]
    Cannon,
    /// Strikes the square and its four side neighbours.
    Bomber,
    /// Runs along the row until it strikes a ship.
    Torpedo,
    /// Strikes 3×3.
    Airstrike,
    /// Strikes 5×5, once a battle.
    Atomic,
    /// A mine firing back. It appears in strikes, and no side can fire it.
    Mine,
}

impl Weapon {
    /// The weapons that a side can fire.
    pub const ARSENAL: &[Weapon] = &[Self::Cannon, Self::Bomber, Self::Torpedo, Self::Airstrike, Self::Atomic];

    /// What a shot costs.
    pub const fn fuel(self) -> u16 {
        match self {
            Self::Cannon | Self::Mine => 0,
            Self::Bomber => 3,
            Self::Torpedo => 4,
            Self::Airstrike => 6,
            Self::Atomic => 10,
        }
    }

    /// Whether a battery can shoot it down.
    pub const fn is_aircraft(self) -> bool {
        matches!(self, Self::Bomber | Self::Airstrike)
    }

    /// The squares that it covers when aimed at `at`, clipped to the grid.
    pub fn area(self, at: Square, grid: u8) -> Board {
        let span = |centre: u8, reach: u8| centre.saturating_sub(reach)..(centre + reach + 1).min(grid);
        let around = |across, down| Board::rectangle(span(at.column(), across), span(at.row(), down));
        match self {
            Self::Cannon | Self::Mine => around(0, 0),
            Self::Bomber => around(1, 0) | around(0, 1),
            Self::Torpedo => Board::rectangle(0..grid, span(at.row(), 0)),
            Self::Airstrike => around(1, 1),
            Self::Atomic => around(2, 2),
        }
    }
}

/// The squares that a radar scan centred on `at` counts, clipped to the grid.
pub fn radar_area(at: Square, grid: u8) -> Board {
    Weapon::Airstrike.area(at, grid)
}

/// A weapon aimed at a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Shot {
    /// The weapon; the cannon if left out.
    #[serde(default, deserialize_with = "cannon_if_null")]
    #[schema(value_type = Option<Weapon>)]
    pub weapon: Weapon,
    /// The square aimed at.
    pub at: Square,
}

impl Shot {
    /// A plain shot.
    pub const fn cannon(at: Square) -> Shot {
        Shot { weapon: Weapon::Cannon, at }
    }
}

fn cannon_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Weapon, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
