use deepsix_rules::{RulesSpec, Seat};
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::MatchSummary;
use crate::{EntrantStatus, MatchId, Player, TieDecision, Tournament, TournamentFormat, TournamentId, UnixMs};

/// The body of `POST /tournaments`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct NewTournament {
    #[new(into)]
    pub name: String,
    pub format: TournamentFormat,
    /// Without a timer, they get one of 30 seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub rules: Option<RulesSpec>,
    /// Within 30 days.
    #[schema(value_type = i64)]
    pub starts: UnixMs,
    /// An arena's length: 1 to 720, and 60 if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub minutes: Option<u32>,
    /// A knockout's: 1, 3 or 5, and 1 if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub best_of: Option<u32>,
    /// It is for bot accounts, and not for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub bots: Option<bool>,
    /// Only a moderator may ask for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub listed: Option<bool>,
    /// Likewise, and it needs a ranked rule set.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub rated: Option<bool>,
}

/// The body of `PUT /admin/tournaments/{id}`. What it leaves out stays as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct TournamentChange {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub listed: Option<bool>,
    /// It can change only while the tournament is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub rated: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub reason: Option<String>,
}

/// A tournament, as a request has left it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct TournamentAnswer {
    pub tournament: Tournament,
}

/// A page of tournaments: those that have not ended, soonest first, and then the rest, newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Tournaments {
    pub tournaments: Vec<Tournament>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// A tournament, with a page of its standings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct TournamentDetails {
    pub tournament: Tournament,
    pub standings: Vec<TournamentStanding>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
    /// The latest few, live or ended, newest first.
    pub matches: Vec<MatchSummary>,
    /// A knockout's ties by round, once it has started.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub rounds: Option<Vec<Vec<Tie>>>,
    /// The caller's own standing.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub you: Option<TournamentStanding>,
}

/// An entrant's place in a tournament.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct TournamentStanding {
    pub rank: u32,
    pub player: Player,
    /// In a knockout, the battles won.
    pub points: u32,
    pub games: u32,
    pub status: EntrantStatus,
    /// Straight wins in an arena.
    pub streak: u32,
    /// Their live battle.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    /// True on the podium of a finished tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub trophy: Option<bool>,
}

/// Two players' meeting in a knockout.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Tie {
    /// By seat, with `null` for a bye or a player not yet known.
    #[schema(value_type = Vec<Option<Player>>, min_items = 2, max_items = 2)]
    pub players: [Option<Player>; 2],
    #[schema(value_type = Vec<Option<u32>>, min_items = 2, max_items = 2)]
    pub seeds: [Option<u32>; 2],
    #[schema(value_type = Vec<u8>, min_items = 2, max_items = 2)]
    pub wins: [u8; 2],
    /// Oldest first.
    pub matches: Vec<MatchId>,
    /// The live one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub winner: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub decided_by: Option<TieDecision>,
    /// The seats that it is waiting for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub missing: Option<Vec<Seat>>,
    /// When a player who is still missing forfeits.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[schema(value_type = Option<i64>)]
    pub deadline: Option<UnixMs>,
}

/// A page of a tournament's matches, live or ended, newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct TournamentMatches {
    pub matches: Vec<MatchSummary>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}

/// A place on a tournament's podium.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Trophy {
    pub tournament: TournamentId,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub name_id: Option<String>,
    pub format: TournamentFormat,
    pub rank: u32,
    pub players: u32,
    #[schema(value_type = i64)]
    pub ended: UnixMs,
}

/// A tournament, with the name that it had when it was reported.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct ReportedTournament {
    pub id: TournamentId,
    pub name: String,
}
