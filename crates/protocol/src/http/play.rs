use deepsix_rules::{Layout, Rules, RulesSpec, Seat};
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{EndReason, MatchId, Mode, Player, RatingChange, SeatedPlayer, TournamentId, UnixMs, UnratedCause};

/// Every preset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Rulesets {
    pub rulesets: Vec<NamedRules>,
}

/// A preset.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct NamedRules {
    pub name: String,
    pub ranked: bool,
    pub rules: Rules,
}

/// The body of `POST /layouts`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct LayoutRequest {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<RulesSpec>,
}

/// A random legal layout.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct DrawnLayout {
    pub layout: Layout,
}

/// An open room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Room {
    pub code: String,
    pub host: Player,
    pub rules: Rules,
    /// The seat that opens, unless a coin decides or both sides fire at once. The host has seat 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub first: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub days: Option<u8>,
}

/// A match at a glance. The values are those of its events.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct MatchSummary {
    pub id: MatchId,
    pub mode: Mode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ruleset: Option<String>,
    pub rules: Rules,
    #[schema(value_type = Vec<SeatedPlayer>, min_items = 2, max_items = 2)]
    pub players: [SeatedPlayer; 2],
    #[schema(value_type = i64)]
    pub created: UnixMs,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[schema(value_type = Option<i64>)]
    pub ended: Option<UnixMs>,
    /// Once the match has ended: the winning seat, or `null` for none.
    #[serde(default, deserialize_with = "present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[schema(value_type = Option<Seat>)]
    pub winner: Option<Option<Seat>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub reason: Option<EndReason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    #[schema(value_type = Option<Vec<RatingChange>>, min_items = 2, max_items = 2)]
    pub ratings: Option<[RatingChange; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub practice: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub unrated: Option<UnratedCause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub days: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub tournament: Option<TournamentId>,
}

fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Option<Seat>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// Which of a player's replays to get. The default is all.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[non_exhaustive]
pub struct ReplayFilter {
    /// Those that ended at or after this time, in Unix milliseconds.
    #[param(value_type = Option<i64>)]
    pub since: Option<UnixMs>,
    /// Those of this mode.
    pub mode: Option<Mode>,
    /// Those of this ranked rule set, or `weekly`.
    #[param(example = "classic")]
    pub ruleset: Option<String>,
}

/// A page of a player's ended matches, newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct History {
    pub matches: Vec<MatchSummary>,
    /// The cursor of the next page.
    #[schema(required)]
    pub next: Option<String>,
}
