//! Bodies that hold a secret have no `Debug`, which keeps them out of logs.

use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Session;
use crate::{CredentialId, FlowOutcome, FlowPurpose, UnixMs};

/// The caller's ways to sign in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct OwnCredentials {
    pub password: bool,
    pub recovery_code: bool,
    pub identities: Vec<Identity>,
    /// Until then, this token needs no password.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<i64>)]
    pub confirmed_until: Option<UnixMs>,
}

/// The caller, as a provider knows them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Identity {
    pub id: CredentialId,
    pub issuer: String,
    /// Its id in `GET /site`, while it is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    #[schema(value_type = i64)]
    pub created: UnixMs,
}

/// The body of a route that asks only for the caller's password.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Confirmation {
    /// Not needed just after signing in through a provider.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
}

/// A code that can set a new password, once.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct RecoveryCode {
    pub code: String,
}

/// The body of `POST /recoveries`.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Recovery {
    #[new(into)]
    pub name: String,
    #[new(into)]
    pub code: String,
    #[new(into)]
    pub new_password: String,
}

/// The body of `POST /me/keys`.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct KeyRequest {
    #[new(into)]
    pub name: String,
    /// Not needed just after signing in through a provider.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
}

/// A key that has just been made. Its token is not shown again.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct NewKey {
    pub id: CredentialId,
    pub token: String,
}

/// A token for a program.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Key {
    pub id: CredentialId,
    pub name: String,
    #[schema(value_type = i64)]
    pub created: UnixMs,
    #[schema(value_type = i64)]
    pub last_used: UnixMs,
}

/// The caller's keys, newest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Keys {
    pub keys: Vec<Key>,
}

/// A token that signing in gave.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct OwnSession {
    pub id: CredentialId,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<i64>)]
    pub created: Option<UnixMs>,
    #[schema(value_type = i64)]
    pub last_used: UnixMs,
    /// It is the one that asks.
    pub current: bool,
}

/// The caller's sessions, latest used first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct OwnSessions {
    pub sessions: Vec<OwnSession>,
}

/// The body of `POST /oidc/flows`.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct FlowRequest {
    #[new(into)]
    pub provider: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub purpose: Option<FlowPurpose>,
    /// For `link`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub password: Option<String>,
}

/// A sign-in through a provider, begun.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Flow {
    /// A secret for the steps that follow.
    pub flow: String,
    /// Where to send the browser.
    pub url: String,
}

/// The body of `POST /oidc/callbacks`.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Callback {
    #[new(into)]
    pub flow: String,
    #[new(into)]
    pub code: String,
    #[new(into)]
    pub state: String,
    /// If the provider sent it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub iss: Option<String>,
}

/// What a provider's answer led to.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct CallbackResult {
    pub outcome: FlowOutcome,
    /// With `signed_in`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub session: Option<Session>,
    /// With `new`, if the provider gave one that would do.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub suggested_name: Option<String>,
}

/// The body of `POST /oidc/accounts`.
#[derive(Clone, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct ProviderRegistration {
    #[new(into)]
    pub flow: String,
    #[new(into)]
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub invite: Option<String>,
}
