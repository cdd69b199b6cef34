use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Repeats, Rules, ShotRule, Wrecks};

/// A named rule set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Preset {
    /// Five ships on 10×10, with another shot after a hit. Ranked.
    Classic,
    /// Ten ships that may not touch. Ranked.
    TenShips,
    /// Both sides fire at once. Ranked.
    Salvo,
    /// Fuel, weapons and defenses. Ranked.
    Advanced,
    /// The boxed game: one shot a turn.
    Boxed,
    /// The Russian game on 8×8.
    #[serde(rename = "russian_8")]
    Russian8,
    /// The Russian game on 10×10.
    #[serde(rename = "russian_10")]
    Russian10,
    /// The Russian game on 12×12.
    #[serde(rename = "russian_12")]
    Russian12,
    /// Four ships on 7×7.
    #[serde(rename = "quick_7")]
    Quick7,
}

impl Preset {
    /// Every preset.
    pub const ALL: &[Preset] = &[
        Self::Classic,
        Self::TenShips,
        Self::Salvo,
        Self::Advanced,
        Self::Boxed,
        Self::Russian8,
        Self::Russian10,
        Self::Russian12,
        Self::Quick7,
    ];

    /// The presets that have a queue and a rating.
    pub const RANKED: &[Preset] = &[Self::Classic, Self::TenShips, Self::Salvo, Self::Advanced];

    /// The preset with that name on the wire.
    pub fn from_name(name: &str) -> Option<Preset> {
        Self::ALL.iter().copied().find(|preset| preset.name() == name)
    }

    /// Its name on the wire.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::TenShips => "ten_ships",
            Self::Salvo => "salvo",
            Self::Advanced => "advanced",
            Self::Boxed => "boxed",
            Self::Russian8 => "russian_8",
            Self::Russian10 => "russian_10",
            Self::Russian12 => "russian_12",
            Self::Quick7 => "quick_7",
        }
    }

    /// Whether it has a queue and a rating.
    pub fn is_ranked(self) -> bool {
        Self::RANKED.contains(&self)
    }

    /// Its rules.
    pub fn rules(self) -> Rules {
        let base = Rules { timer: self.is_ranked().then_some(30), ..Rules::default() };
        let apart = |grid, fleet: &[u8]| Rules { grid, fleet: fleet.to_vec(), touching: false, ..base.clone() };
        match self {
            Self::Classic => base,
            Self::Salvo => Rules { shots: ShotRule::Salvo, ..base },
            Self::Advanced => Rules { advanced: true, ..base },
            Self::Boxed => Rules { shots: ShotRule::OneShot, wrecks: Wrecks::Named, repeats: Repeats::Waste, ..base },
            Self::Russian8 => apart(8, &[4, 3, 2, 2, 1, 1]),
            Self::TenShips | Self::Russian10 => apart(10, &[4, 3, 3, 2, 2, 2, 1, 1, 1, 1]),
            Self::Russian12 => apart(12, &[5, 4, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1]),
            Self::Quick7 => Rules { grid: 7, fleet: vec![4, 3, 2, 2], ..base },
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
