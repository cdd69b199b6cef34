use deepsix_rules::Seat;
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Activity, Announcement, Challenge, ChallengeId, ChallengeOutcome, EntrantStatus, Event, Fault, MatchId, Phrase,
    Player, RequestId, Tournament, TournamentId, UnixMs,
};

/// What a server sends on the socket.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The answer to `hello`.
    Welcome(Welcome),
    /// A command's effect is stored.
    #[non_exhaustive]
    Ok {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<RequestId>,
        #[serde(flatten)]
        reply: Reply,
    },
    /// A command was refused. Except for `unavailable`, nothing changed.
    #[non_exhaustive]
    Error {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<RequestId>,
        #[serde(flatten)]
        fault: Fault,
    },
    /// More of a match's story.
    #[non_exhaustive]
    Events {
        #[serde(rename = "match")]
        match_id: MatchId,
        events: Vec<Event>,
    },
    /// The player's activity changed.
    #[non_exhaustive]
    Activity {
        #[schema(required)]
        activity: Option<Activity>,
    },
    /// Which of a match's players have a socket open.
    #[non_exhaustive]
    Presence {
        #[serde(rename = "match")]
        match_id: MatchId,
        #[schema(value_type = Vec<bool>, min_items = 2, max_items = 2)]
        online: [bool; 2],
    },
    /// That seat offers a rematch.
    #[non_exhaustive]
    RematchOffered {
        #[serde(rename = "match")]
        match_id: MatchId,
        seat: Seat,
    },
    /// That seat's offer was withdrawn, declined or has lapsed.
    #[non_exhaustive]
    RematchWithdrawn {
        #[serde(rename = "match")]
        match_id: MatchId,
        seat: Seat,
    },
    /// That seat said a phrase.
    #[non_exhaustive]
    Said {
        #[serde(rename = "match")]
        match_id: MatchId,
        seat: Seat,
        phrase: Phrase,
    },
    /// An ended match that this socket watched has a rematch.
    #[non_exhaustive]
    RematchStarted {
        #[serde(rename = "match")]
        match_id: MatchId,
        rematch: MatchId,
    },
    /// The player has got back rating that they lost to a cheat. It comes again after each `welcome`, until
    /// `DELETE /me/notices`.
    #[non_exhaustive]
    Refunded {
        ruleset: String,
        points: f64,
        /// With those points.
        rating: f64,
        /// The last of the matches refunded.
        #[serde(rename = "match")]
        match_id: MatchId,
        #[schema(value_type = i64)]
        time: UnixMs,
    },
    /// Another player asks this one for a match. It comes again after each `welcome`, while it stands.
    #[non_exhaustive]
    Challenged { challenge: Box<Challenge> },
    /// This player has asked another. It comes again after each `welcome`, while it stands.
    #[non_exhaustive]
    ChallengeSent { challenge: Box<Challenge> },
    /// A challenge no longer stands.
    #[non_exhaustive]
    ChallengeClosed {
        challenge: ChallengeId,
        /// Missing if the socket learnt of it late.
        #[serde(skip_serializing_if = "Option::is_none")]
        outcome: Option<ChallengeOutcome>,
        /// The match, if it was accepted.
        #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
        match_id: Option<MatchId>,
    },
    /// A moderator's warning. It comes again as `refunded` does.
    #[non_exhaustive]
    Warned {
        reason: String,
        #[schema(value_type = i64)]
        time: UnixMs,
    },
    /// A moderator has changed the player's name. It comes again as `refunded` does.
    #[non_exhaustive]
    Renamed {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
        #[schema(value_type = i64)]
        time: UnixMs,
    },
    /// The announcement or the pause has changed. It follows `welcome` if either is set.
    #[non_exhaustive]
    Site {
        #[serde(skip_serializing_if = "Option::is_none")]
        announcement: Option<Announcement>,
        /// No new match starts.
        paused: bool,
    },
    /// The state of a tournament that the player has joined has changed, or their status in it. It comes again after
    /// each `welcome`, while they are in it.
    #[non_exhaustive]
    Tournament { tournament: Box<Tournament>, status: EntrantStatus },
    /// A type that this version doesn't know.
    #[serde(other, skip_serializing)]
    Unknown,
}

/// Who the socket belongs to, and where they left off.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Welcome {
    pub player: Player,
    #[schema(required)]
    pub activity: Option<Activity>,
    /// The server's time.
    #[schema(value_type = i64)]
    pub now: UnixMs,
    /// The live match's latest `seq`. Its events up to there follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u32>,
    /// The player's latest ended match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_match: Option<MatchId>,
}

/// What `ok` adds. Each command sets at most a few of these.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Reply {
    /// The match's latest `seq`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u32>,
    /// The match that was started.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
    /// The room's invite code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The server's time.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<i64>)]
    pub now: Option<UnixMs>,
    /// Whether this attempt at the Daily Challenge counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counted: Option<bool>,
    /// The challenge that was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub challenge: Option<ChallengeId>,
    /// The tournament that was joined or left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
}

impl Reply {
    pub fn with_seq(seq: u32) -> Reply {
        Reply { seq: Some(seq), ..Reply::default() }
    }

    pub fn with_match(match_id: MatchId) -> Reply {
        Reply { match_id: Some(match_id), ..Reply::default() }
    }

    pub fn with_code(code: String) -> Reply {
        Reply { code: Some(code), ..Reply::default() }
    }

    pub fn with_challenge(challenge: ChallengeId) -> Reply {
        Reply { challenge: Some(challenge), ..Reply::default() }
    }

    pub fn with_tournament(tournament: TournamentId) -> Reply {
        Reply { tournament: Some(tournament), ..Reply::default() }
    }

    pub fn with_now(now: UnixMs) -> Reply {
        Reply { now: Some(now), ..Reply::default() }
    }
}
