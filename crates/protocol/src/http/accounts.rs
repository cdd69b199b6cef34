//! Bodies that hold a password or a token have no `Debug`, which keeps them out of logs.

use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Activity, MatchId, Player, PlayerId, ReportReason, Role, TournamentId};

/// A token and the player whom it signs in.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Session {
    pub token: String,
    pub player: Player,
}

/// The body of `POST /tokens`.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Credentials {
    #[new(into)]
    pub name: String,
    #[new(into)]
    pub password: String,
}

/// The body of `POST /accounts`.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Registration {
    #[new(into)]
    pub name: String,
    #[new(into)]
    pub password: String,
    /// Declares that a program plays this account.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub bot: Option<bool>,
    /// The code, where sign-up is by invite.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub invite: Option<String>,
}

/// The body of `PUT /me/password`.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct PasswordChange {
    /// Empty or left out, just after signing in through a provider.
    #[serde(default)]
    #[new(into)]
    pub password: String,
    #[new(into)]
    pub new_password: String,
}

/// The body of `DELETE /me`.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Deletion {
    /// Guests have none. Not needed just after signing in through a provider.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
}

/// The caller, and where they left off.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Me {
    pub player: Player,
    #[schema(required)]
    pub activity: Option<Activity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_match: Option<MatchId>,
    /// Missing if they have none, or the token is a key.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub role: Option<Role>,
}

/// The players whom the caller has blocked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Blocks {
    pub players: Vec<Player>,
}

/// The body of `POST /reports`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Report {
    pub player: PlayerId,
    pub reason: ReportReason,
    #[serde(rename = "match")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub match_id: Option<MatchId>,
    /// One that `player` organises, in place of `match`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub tournament: Option<TournamentId>,
}
