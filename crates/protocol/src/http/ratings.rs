use std::collections::BTreeMap;

use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{MatchId, Player, UnixMs};

/// A player and their ratings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Profile {
    pub player: Player,
    /// By ranked rule set.
    pub ratings: BTreeMap<String, Rating>,
}

/// A Glicko-2 rating as of now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Rating {
    pub rating: f64,
    pub deviation: f64,
    pub games: u32,
    pub provisional: bool,
}

/// A rating after each of the latest rated matches, oldest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct RatingHistory {
    pub points: Vec<RatingPoint>,
}

/// A rating after one match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct RatingPoint {
    #[schema(value_type = i64)]
    pub time: UnixMs,
    pub rating: f64,
    #[serde(rename = "match")]
    pub match_id: MatchId,
}

/// A page of a leaderboard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Leaderboard {
    pub entries: Vec<LeaderboardEntry>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// A place on a leaderboard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct LeaderboardEntry {
    pub rank: u32,
    pub player: Player,
    pub rating: f64,
    pub deviation: f64,
    pub games: u32,
}
