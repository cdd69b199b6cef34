use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Seat, Ship, Shot, Square, Weapon};

/// What a struck square held.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ImpactResult {
    /// Water.
    Miss,
    /// A ship that is still afloat.
    Hit,
    /// A mine, which fires back.
    Mine,
    /// The last square of a ship.
    Sunk,
}

impl ImpactResult {
    /// Whether the square held a ship.
    pub const fn is_ship(self) -> bool {
        matches!(self, Self::Hit | Self::Sunk)
    }
}

/// One struck square.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Impact {
    /// The square.
    pub at: Square,
    /// What it held.
    pub result: ImpactResult,
    /// The sunk ship's length.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub len: Option<u8>,
    /// The sunk ship's place, where wrecks are shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub ship: Option<Ship>,
}

/// One shot and what it did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct ShotReport {
    /// The weapon.
    pub weapon: Weapon,
    /// The square aimed at.
    pub at: Square,
    /// Whether the battery shot it down.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub intercepted: bool,
    /// The squares struck, in order.
    pub impacts: Vec<Impact>,
}

impl ShotReport {
    /// The shot as it was aimed.
    pub const fn shot(&self) -> Shot {
        Shot { weapon: self.weapon, at: self.at }
    }
}

/// One side's shots, or one mine's reply, landing on the other side's grid.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Strike {
    /// The shooter, or the mine's owner.
    pub seat: Seat,
    /// The shots, in the order resolved.
    pub shots: Vec<ShotReport>,
    /// The water marked around ships just sunk, in reading order.
    pub marked: Vec<Square>,
}

impl Strike {
    /// Every square struck, in order.
    pub fn impacts(&self) -> impl Iterator<Item = &Impact> {
        self.shots.iter().flat_map(|shot| &shot.impacts)
    }

    /// Whether this is a mine firing back.
    pub fn is_mine_reply(&self) -> bool {
        self.shots.iter().any(|shot| shot.weapon == Weapon::Mine)
    }
}
