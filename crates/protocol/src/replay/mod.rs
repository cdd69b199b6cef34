mod file;
mod verify;

use deepsix_rules::{Commitment, Seat};
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{EndReason, Event, http::MatchSummary};

/// The largest file that is read as a replay.
pub const MAX_REPLAY_BYTES: usize = 16 * 1024 * 1024;

/// A match as a spectator sees it. Once it has ended, anyone can [`verify`](Replay::verify) it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Replay {
    #[serde(rename = "match")]
    pub summary: MatchSummary,
    pub events: Vec<Event>,
}

/// What a replay that holds has shown.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// Each seat's seal, to compare with the one seen live. `None` if the seat never sealed.
    pub commitments: [Option<Commitment>; 2],
    /// Whether the battle started, so that the seals were opened and checked.
    pub started: bool,
    pub winner: Option<Seat>,
    pub reason: EndReason,
}

/// Why a replay is not accepted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The input is no replay of an ended match.
    #[error("{0}")]
    NotAReplay(String),
    /// This is the first event that doesn't hold.
    #[error("seq {seq}: {cause}")]
    Broken { seq: u32, cause: String },
}
