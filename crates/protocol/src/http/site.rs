use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Announcement, SignUp};

/// What a site calls itself, and who gets in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Site {
    pub name: String,
    /// How to reach the operator, as they wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub contact: Option<String>,
    /// HTML, made from Markdown with no raw HTML.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub about: Option<String>,
    pub sign_up: SignUp,
    /// Whether anyone may become a guest.
    pub guests: bool,
    pub providers: Vec<Provider>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub announcement: Option<Announcement>,
    /// No new match starts.
    #[new(default)]
    pub paused: bool,
}

/// An OpenID Connect provider.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Provider {
    pub id: String,
    pub name: String,
    /// Its people may make an account whatever `sign_up` is.
    pub admits: bool,
}
