use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{MatchSummary, Room};
use crate::{Challengers, Player, Tournament};

/// Who is there, at most 3 seconds ago.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Lobby {
    /// The players who have a socket open.
    pub online: u32,
    /// Those of them whose activity is a match.
    pub playing: u32,
    pub queues: Vec<Queue>,
    /// The listed rooms whose hosts are online.
    pub rooms: Vec<Room>,
    /// The best live public matches, best first.
    pub matches: Vec<MatchSummary>,
    /// The soonest listed ones that have not ended.
    #[serde(default)]
    #[new(default)]
    pub tournaments: Vec<Tournament>,
}

/// A queue, and how many people can be met in it now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Queue {
    pub ruleset: String,
    pub rated: bool,
    pub waiting: u32,
}

/// The caller's live matches, those that wait for them first, and their open rooms.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct OwnMatches {
    pub matches: Vec<OwnMatch>,
    pub rooms: Vec<Room>,
}

/// One of the caller's live matches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct OwnMatch {
    #[serde(flatten)]
    pub summary: MatchSummary,
    /// It waits for the caller's fleet or shots.
    pub your_move: bool,
    pub parked: bool,
}

/// The players whom the caller follows, by name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Follows {
    pub players: Vec<Followed>,
}

/// A player whom the caller follows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Followed {
    pub player: Player,
    pub online: bool,
}

/// A page of the accounts whose names start alike, by name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct FoundPlayers {
    pub players: Vec<Player>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// What the caller has chosen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Preferences {
    /// Who may challenge them.
    pub challenges: Challengers,
}

/// The body of `PUT /me/preferences`. What it leaves out stays as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct PreferenceChange {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub challenges: Option<Challengers>,
}
