//! A battle's review.

use deepsix_rules::{Seat, Square, Weapon};
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{MatchId, UnixMs, vocabulary::words};

words! {
    /// How well a move was chosen.
    Grade {
        Best = "best",
        Good = "good",
        Loose = "loose",
        /// No ship could be there.
        Wasted = "wasted",
    } else Unknown
}

words! {
    /// What decided a battle.
    Verdict {
        /// The winner aimed better.
        Skill = "skill",
        /// The winner was luckier.
        Luck = "luck",
        SkillAndLuck = "skill_and_luck",
        /// The winner led clearly in neither, or it was a draw.
        Close = "close",
        /// No fleet was sunk.
        Unfinished = "unfinished",
    } else Unknown
}

/// How well each side shot, and how lucky it was.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Analysis {
    #[schema(value_type = Vec<SeatAnalysis>, min_items = 2, max_items = 2)]
    pub seats: [SeatAnalysis; 2],
    /// In the order fired, without the mines' replies.
    pub shots: Vec<ShotAnalysis>,
    pub scans: Vec<ScanAnalysis>,
    pub verdict: Verdict,
}

/// One side's shooting.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct SeatAnalysis {
    /// From 0 to 100, unless the seat made no move.
    #[schema(required)]
    pub accuracy: Option<f64>,
    /// `hits` less `expected_hits`.
    pub luck: f64,
    /// The ship squares struck, by its mine's reply too.
    pub hits: u32,
    pub expected_hits: f64,
    /// The indices in `shots` of up to three of its loose or wasted ones, the worst first.
    pub costliest: Vec<u32>,
}

/// One shot, judged by what its shooter knew.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct ShotAnalysis {
    /// That of its `fired` event.
    pub seq: u32,
    pub seat: Seat,
    pub at: Square,
    /// Left out for the cannon.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub weapon: Option<Weapon>,
    /// The probability of at least one hit.
    pub chance: f64,
    #[new(default)]
    pub hits: u32,
    #[new(default)]
    pub expected_hits: f64,
    /// From 0 to 100.
    pub accuracy: f64,
    pub grade: Grade,
    pub best: BestMove,
}

/// One use of the radar.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct ScanAnalysis {
    pub seq: u32,
    pub seat: Seat,
    pub at: Square,
    /// The probability of a count above 0.
    pub chance: f64,
    /// From 0 to 100.
    pub accuracy: f64,
    pub grade: Grade,
    pub best: BestMove,
}

/// The move to make. It is not always at the likeliest square.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct BestMove {
    pub at: Square,
    pub chance: f64,
    /// Left out for the cannon and the radar.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub weapon: Option<Weapon>,
    /// True for a scan.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub radar: Option<bool>,
}

/// The enemy's grid just before a move.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Position {
    pub seq: u32,
    /// A simultaneous round has two.
    pub shooters: Vec<HeatMap>,
}

/// What one shooter could know of each open square.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct HeatMap {
    pub seat: Seat,
    /// The best cannon shot.
    pub best: BestMove,
    /// In reading order.
    pub squares: Vec<SquareChance>,
}

/// How likely a square was to hold a ship, and how a cannon shot there would have been graded.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct SquareChance {
    pub at: Square,
    pub chance: f64,
    pub grade: Grade,
}

/// A player's latest reviewed battles, oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct AccuracyHistory {
    pub points: Vec<AccuracyPoint>,
}

/// How a player shot in one battle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct AccuracyPoint {
    #[schema(value_type = i64)]
    pub time: UnixMs,
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub accuracy: f64,
    pub luck: f64,
    /// Given for a rated set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ruleset: Option<String>,
}
