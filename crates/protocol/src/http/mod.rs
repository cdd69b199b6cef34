//! The bodies of the HTTP routes.

mod accounts;
mod analysis;
mod credentials;
mod lobby;
mod moderation;
mod modes;
mod play;
mod ratings;
mod site;
mod tournaments;

pub use accounts::*;
pub use analysis::*;
pub use credentials::*;
use derive_new::new;
pub use lobby::*;
pub use moderation::*;
pub use modes::*;
pub use play::*;
pub use ratings::*;
use serde::{Deserialize, Serialize};
pub use site::*;
pub use tournaments::*;
use utoipa::ToSchema;

use crate::{ErrorCode, FaultParams, FaultReason, reason::has_no_word};

/// An error, as `application/problem+json` (RFC 9457).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Problem {
    /// The HTTP status's name.
    pub title: String,
    pub status: u16,
    pub code: ErrorCode,
    /// The cause, for people.
    pub detail: String,
    /// The cause, for programs. Older servers give none.
    #[serde(skip_serializing_if = "has_no_word")]
    #[new(default)]
    pub reason: Option<FaultReason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub params: Option<Box<FaultParams>>,
}
