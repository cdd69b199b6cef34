//! Version 1 of the Deepsix protocol: commands, events and HTTP bodies, their schemas, and replay checking.
//!
//! Types that will grow are `#[non_exhaustive]`; build them with their `new` functions. Message types,
//! event kinds and codes from a newer server read as `Unknown`.
//!
//! ```
//! use deepsix_protocol::{ClientMessage, Command, ErrorCode};
//!
//! let ping = ClientMessage::parse(r#"{"type":"ping","id":1}"#).unwrap();
//! assert!(matches!(ping.command, Command::Ping(_)));
//!
//! let refusal = ClientMessage::parse(r#"{"type":"radar","match":"m","step":0,"at":"A0"}"#).unwrap_err();
//! assert_eq!(refusal.fault.code, ErrorCode::BadSquare);
//! ```

mod challenge;
pub mod command;
mod community;
mod days;
mod error;
mod event;
pub mod http;
mod ids;
mod message;
mod parse;
mod player;
mod reason;
mod replay;
mod room_code;
mod schema;
mod tournament;
mod vocabulary;

pub use challenge::Challenge;
pub use command::{ClientMessage, Command, RequestId};
pub use community::{
    Announcement, BoostingSign, FlowOutcome, FlowPurpose, LogAction, LogSource, ReportOutcome, Role, SignUp,
};
pub use days::Days;
pub use error::{ErrorCode, Fault};
pub use event::{Event, EventKind, Next, RatingChange, Reveal, SeatedPlayer};
pub use ids::{ChallengeId, CredentialId, MatchId, PlayerId, ReportId, TournamentId};
pub use message::{Reply, ServerMessage, Welcome};
pub use parse::{Refusal, parse_body};
pub use player::{Activity, Player};
pub use reason::{FaultParam, FaultParams, FaultReason};
pub use replay::{MAX_REPLAY_BYTES, Replay, Verified, VerifyError};
pub use room_code::RoomCode;
pub use schema::{name_variants, socket_schema};
pub use tournament::{EntrantStatus, TieDecision, Tournament, TournamentFormat, TournamentState};
pub use vocabulary::{
    AbortCause, ChallengeOutcome, Challengers, EndReason, Level, Mode, Phrase, ReportReason, Scoring, UnratedCause,
};

/// Milliseconds since the Unix epoch.
pub type UnixMs = i64;

/// The path that every route of this protocol version starts with.
pub const API_PREFIX: &str = "/api/v1";

/// The largest request body or socket message that a server reads.
pub const MAX_MESSAGE_BYTES: usize = 16 * 1024;

/// A match is aborted by a move that brings it to this many events without deciding it.
pub const MAX_EVENTS: u32 = 2_000;

/// The `ruleset` of the weekly event's queue.
pub const WEEKLY_RULESET: &str = "weekly";

/// The codes with which a server closes a socket. After any but [`POLICY`](close::POLICY), reconnect.
pub mod close {
    /// No frame arrived for too long.
    pub const SILENT: u16 = 1001;
    /// An inbound frame broke the WebSocket protocol.
    pub const BAD_FRAME: u16 = 1002;
    /// An inbound text frame was not UTF-8.
    pub const NOT_UTF8: u16 = 1007;
    /// A failed hello, a revoked token or a flood.
    pub const POLICY: u16 = 1008;
    /// An inbound message was too large.
    pub const TOO_LARGE: u16 = 1009;
    /// The server is restarting or recovering.
    pub const RESTART: u16 = 1012;
    /// The client read too slowly, or the server is at a cap.
    pub const TRY_LATER: u16 = 1013;
}
