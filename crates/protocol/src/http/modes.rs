use deepsix_rules::Rules;
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Level, MatchId, Player, UnixMs, vocabulary::words};

/// The campaign, with the caller's progress.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Campaign {
    pub stages: Vec<Stage>,
}

/// One battle of the campaign.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Stage {
    /// Counted from 1.
    pub stage: u32,
    pub name: String,
    /// What it teaches.
    pub lesson: String,
    pub level: Level,
    pub rules: Rules,
    pub unlocked: bool,
    pub won: bool,
    /// Set if the name and the lesson are the built-in ones, so that a client can translate them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub id: Option<String>,
}

/// The named rules of a day or a week.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Twist {
    pub name: String,
    pub description: String,
    pub rules: Rules,
    /// Set if the name and the description are the built-in ones, so that a client can translate them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub id: Option<String>,
}

/// Today's Daily Challenge.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Daily {
    /// The UTC day, like `2026-12-25`.
    pub date: String,
    #[schema(value_type = i64)]
    pub ends: UnixMs,
    pub twist: Twist,
    pub level: Level,
    pub standings: Vec<DailyStanding>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
    /// The caller's counted attempt.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub attempt: Option<DailyAttempt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub streak: Option<Streak>,
}

/// A winner of the Daily Challenge.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct DailyStanding {
    pub rank: u32,
    pub player: Player,
    pub shots: u32,
}

words! {
    /// How an attempt stands.
    AttemptResult {
        Playing = "playing",
        Won = "won",
        Lost = "lost",
    } else Unknown
}

/// A player's counted attempt of the day.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct DailyAttempt {
    #[serde(rename = "match")]
    pub match_id: MatchId,
    pub result: AttemptResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shots: Option<u32>,
}

/// Consecutive days won.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Streak {
    pub current: u32,
    pub best: u32,
}

/// A page of weekly events, newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct WeeklyEvents {
    pub events: Vec<WeeklyEvent>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// One ISO week's event.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct WeeklyEvent {
    /// Like `2026-W52`.
    pub week: String,
    pub twist: Twist,
    #[schema(value_type = i64)]
    pub starts: UnixMs,
    #[schema(value_type = i64)]
    pub ends: UnixMs,
    pub current: bool,
}

/// A page of a week's standings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct WeeklyStandings {
    pub event: WeeklyEvent,
    pub standings: Vec<WeeklyStanding>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
    /// The most points that opponents at one address give a player in a week, if there is such a cap.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub points_per_address: Option<u32>,
}

/// A place in a week's standings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct WeeklyStanding {
    pub rank: u32,
    pub player: Player,
    pub points: u32,
    pub games: u32,
}
