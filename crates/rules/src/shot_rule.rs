use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What a turn is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShotRule {
    /// One shot, and another after every hit.
    HitStreak,
    /// One shot.
    OneShot,
    /// Two shots, each answered before the next.
    #[serde(rename = "fixed_2")]
    Fixed2,
    /// Three shots, each answered before the next.
    #[serde(rename = "fixed_3")]
    Fixed3,
    /// Four shots, each answered before the next.
    #[serde(rename = "fixed_4")]
    Fixed4,
    /// Five shots, each answered before the next.
    #[serde(rename = "fixed_5")]
    Fixed5,
    /// Six shots, each answered before the next.
    #[serde(rename = "fixed_6")]
    Fixed6,
    /// A shot for each own ship afloat, each answered before the next.
    Chainfire,
    /// A shot for each own ship afloat, all answered at once.
    Volley,
    /// As `Volley`, with both sides firing in the same round.
    Salvo,
    /// Three shots, with both sides firing in the same round.
    #[serde(rename = "salvo_3")]
    Salvo3,
}

impl ShotRule {
    /// Every shot rule.
    pub const ALL: &[ShotRule] = &[
        Self::HitStreak,
        Self::OneShot,
        Self::Fixed2,
        Self::Fixed3,
        Self::Fixed4,
        Self::Fixed5,
        Self::Fixed6,
        Self::Chainfire,
        Self::Volley,
        Self::Salvo,
        Self::Salvo3,
    ];

    /// Whether both sides fire in the same round.
    pub const fn is_simultaneous(self) -> bool {
        matches!(self, Self::Salvo | Self::Salvo3)
    }

    /// Whether one `fire` holds all of a turn's shots.
    pub const fn fires_whole_turn(self) -> bool {
        matches!(self, Self::Volley | Self::Salvo | Self::Salvo3)
    }

    pub(crate) const fn shots_per_turn(self, ships_afloat: u8) -> u8 {
        match self {
            Self::HitStreak | Self::OneShot => 1,
            Self::Fixed2 => 2,
            Self::Fixed3 | Self::Salvo3 => 3,
            Self::Fixed4 => 4,
            Self::Fixed5 => 5,
            Self::Fixed6 => 6,
            Self::Chainfire | Self::Volley | Self::Salvo => ships_afloat,
        }
    }
}
