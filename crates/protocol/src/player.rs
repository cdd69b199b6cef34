use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{MatchId, PlayerId, UnixMs};

/// A guest, an account or the computer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Player {
    pub id: PlayerId,
    /// Empty once the player is deleted.
    pub name: String,
    pub guest: bool,
    /// The computer, or an account that a program plays.
    pub bot: bool,
}

/// The one thing that a player is doing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Activity {
    /// Waiting for an opponent.
    #[non_exhaustive]
    Queue {
        /// The first of `rulesets`.
        ruleset: String,
        rated: bool,
        #[schema(value_type = i64)]
        since: UnixMs,
        /// All that the ticket is for. Older servers give none.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[new(default)]
        rulesets: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[new(default)]
        or_casual: Option<bool>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[new(default)]
        house: Option<bool>,
    },
    /// Hosting a room.
    #[non_exhaustive]
    Room {
        code: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[new(default)]
        listed: Option<bool>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[new(default)]
        days: Option<u8>,
    },
    /// Playing.
    #[non_exhaustive]
    Match {
        #[serde(rename = "match")]
        match_id: MatchId,
    },
    /// A kind that this version doesn't know.
    #[serde(other, skip_serializing)]
    Unknown,
}

impl Activity {
    /// The match being played, if that is the activity.
    pub fn match_id(&self) -> Option<MatchId> {
        match self {
            Activity::Match { match_id } => Some(*match_id),
            _ => None,
        }
    }
}
