use deepsix_rules::Rules;
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Player, TournamentId, UnixMs, vocabulary::words};

/// An arena or a knockout.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Tournament {
    pub id: TournamentId,
    /// It is read like a room's, and will do wherever the id does.
    pub code: String,
    pub name: String,
    /// Set for a built-in name, which a client may translate.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub name_id: Option<String>,
    pub format: TournamentFormat,
    pub rules: Rules,
    /// The ranked set that the rules are.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub ruleset: Option<String>,
    #[schema(value_type = i64)]
    pub starts: UnixMs,
    pub state: TournamentState,
    /// `null` for one that the server holds.
    #[schema(required)]
    #[new(default)]
    pub organiser: Option<Player>,
    #[new(default)]
    pub listed: bool,
    #[new(default)]
    pub rated: bool,
    /// It is for bot accounts, and not for people.
    #[new(default)]
    pub bots: bool,
    /// How many are in its standings.
    #[new(default)]
    pub players: u32,
    /// An arena's length.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub minutes: Option<u32>,
    /// When an arena stops pairing.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[schema(value_type = Option<i64>)]
    pub ends: Option<UnixMs>,
    /// The most battles that decide a knockout's tie.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub best_of: Option<u8>,
    /// When it finished or was cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[schema(value_type = Option<i64>)]
    pub ended: Option<UnixMs>,
}

words! {
    /// How a tournament pairs and ranks its players.
    TournamentFormat {
        Arena = "arena",
        Knockout = "knockout",
    } else Unknown
}

words! {
    /// How far a tournament has got.
    TournamentState {
        Open = "open",
        Running = "running",
        Finished = "finished",
        Cancelled = "cancelled",
    } else Unknown
}

words! {
    /// Whether one who joined a tournament is still to be paired, or why not.
    EntrantStatus {
        Active = "active",
        Paused = "paused",
        Eliminated = "eliminated",
        Withdrawn = "withdrawn",
        Removed = "removed",
    } else Unknown
}

words! {
    /// How a knockout's tie was decided.
    TieDecision {
        Battles = "battles",
        Bye = "bye",
        Forfeit = "forfeit",
        Seed = "seed",
    } else Unknown
}

impl TournamentState {
    /// Whether it has finished or was cancelled.
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Finished | Self::Cancelled)
    }
}

impl EntrantStatus {
    /// Whether they can play no more in it.
    pub fn is_out(self) -> bool {
        matches!(self, Self::Eliminated | Self::Withdrawn | Self::Removed)
    }

    /// Whether they are still in a tournament that is in that state.
    pub fn is_current_in(self, state: TournamentState) -> bool {
        !self.is_out() && !state.has_ended()
    }
}
