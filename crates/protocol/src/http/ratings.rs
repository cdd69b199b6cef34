use std::collections::BTreeMap;

use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Trophy;
use crate::{MatchId, Player, UnixMs, vocabulary::words};

/// A player and their ratings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Profile {
    pub player: Player,
    /// By ranked rule set.
    pub ratings: BTreeMap<String, Rating>,
    /// By ranked rule set, for those that the player has played.
    #[serde(default)]
    #[new(default)]
    pub records: BTreeMap<String, LadderRecord>,
    /// The player's places in the top ten of ended seasons, newest first.
    #[serde(default)]
    #[new(default)]
    pub marks: Vec<SeasonMark>,
    /// The player's places on tournaments' podiums, newest first.
    #[serde(default)]
    #[new(default)]
    pub trophies: Vec<Trophy>,
    /// The caller's rated results against this player, in all rule sets.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub versus: Option<Tally>,
}

/// Where a player stands in one rule set, and their rated results in it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct LadderRecord {
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub tally: Tally,
}

/// A count of results.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Tally {
    pub wins: u32,
    pub losses: u32,
    pub draws: u32,
}

/// A player's rank on a leaderboard, or why they have none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Place {
    #[schema(required)]
    pub rank: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Unlisted>,
}

words! {
    /// Why a player is not on a leaderboard.
    Unlisted {
        Guest = "guest",
        NoBattles = "no_battles",
        Provisional = "provisional",
        Idle = "idle",
    } else Unknown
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

/// A rating after one match, or after a refund.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct RatingPoint {
    #[schema(value_type = i64)]
    pub time: UnixMs,
    pub rating: f64,
    #[serde(rename = "match")]
    pub match_id: MatchId,
    /// True for a refund. `match` is then the last of the matches refunded.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub refund: Option<bool>,
}

/// A page of a leaderboard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Leaderboard {
    pub entries: Vec<LeaderboardEntry>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
    /// The caller's place on this board.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub you: Option<Place>,
    /// For how many days after a rated battle a player stays on the established board.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub active_days: Option<u32>,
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

/// A page of seasons, newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Seasons {
    pub seasons: Vec<Season>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// A stretch of the ladder, at whose end the established boards are frozen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Season {
    /// Counted from 1.
    pub id: u32,
    #[schema(value_type = i64)]
    pub starts: UnixMs,
    #[schema(value_type = i64)]
    pub ends: UnixMs,
    /// Its boards are not frozen yet.
    pub current: bool,
}

/// A page of a season's board.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct SeasonBoard {
    pub season: Season,
    pub entries: Vec<LeaderboardEntry>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// A place in the top ten of an ended season.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct SeasonMark {
    pub season: u32,
    pub ruleset: String,
    pub rank: u32,
}
