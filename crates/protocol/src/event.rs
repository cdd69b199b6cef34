use deepsix_rules::{BattleEvent, Commitment, Layout, Rules, Salt, Seat, SeatState, Shot, Square, Strike};
use derive_new::new;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{AbortCause, EndReason, Level, MatchId, Mode, Player, Scoring, TournamentId, UnixMs, UnratedCause};

/// One step of a match's story, as one viewer may see it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Event {
    /// 1, 2, 3… with no gaps, the same for every viewer.
    pub seq: u32,
    #[schema(value_type = i64)]
    pub time: UnixMs,
    #[serde(flatten)]
    pub kind: EventKind,
}

/// What happened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// The match exists, and both sides may seal their fleets.
    #[non_exhaustive]
    Created {
        #[schema(value_type = Vec<SeatedPlayer>, min_items = 2, max_items = 2)]
        players: Box<[SeatedPlayer; 2]>,
        rules: Rules,
        mode: Mode,
        /// The queue that paired the match, or the set of a rated tournament.
        #[serde(skip_serializing_if = "Option::is_none")]
        ruleset: Option<String>,
        /// When both must be ready.
        #[schema(value_type = Option<i64>, required)]
        deadline: Option<UnixMs>,
        /// The name of the campaign stage or the twist.
        #[serde(skip_serializing_if = "Option::is_none")]
        title: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        rematch_of: Option<MatchId>,
        /// The `id` of the campaign stage or the twist.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[new(default)]
        title_id: Option<String>,
        /// True for a Daily Challenge that doesn't count.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[new(default)]
        practice: Option<bool>,
        /// Why two players who were due a rated match got an unrated one.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[new(default)]
        unrated: Option<UnratedCause>,
        /// In a weekly match, what a win is worth to the viewer. Each player gets only their own.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[new(default)]
        scoring: Option<Scoring>,
        /// In a battle of days, how many a move may take.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[new(default)]
        days: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[new(default)]
        tournament: Option<TournamentId>,
    },
    /// A side is ready. Only its owner gets `layout` and `salt`.
    #[non_exhaustive]
    Sealed {
        seat: Seat,
        commitment: Commitment,
        #[serde(skip_serializing_if = "Option::is_none")]
        layout: Option<Layout>,
        #[serde(skip_serializing_if = "Option::is_none")]
        salt: Option<Salt>,
    },
    /// The battle begins. Nobody is `first` under the simultaneous rules.
    #[non_exhaustive]
    Started {
        #[schema(required)]
        first: Option<Seat>,
        next: Next,
    },
    /// A side locked its shots in. Only its owner gets `shots`.
    #[non_exhaustive]
    Locked {
        seat: Seat,
        #[serde(skip_serializing_if = "Option::is_none")]
        shots: Option<Vec<Shot>>,
        #[schema(required)]
        next: Option<Next>,
    },
    /// Shots landed.
    #[non_exhaustive]
    Fired {
        strikes: Vec<Strike>,
        #[schema(required)]
        next: Option<Next>,
    },
    /// A side used its radar.
    #[non_exhaustive]
    Scanned {
        seat: Seat,
        at: Square,
        count: u8,
        #[schema(required)]
        next: Option<Next>,
    },
    /// The clock ran out.
    #[non_exhaustive]
    TimedOut {
        seats: Vec<Seat>,
        #[schema(required)]
        next: Option<Next>,
    },
    /// The clock starts afresh after a fault of the server's.
    #[non_exhaustive]
    Resumed {
        #[schema(value_type = i64)]
        deadline: UnixMs,
        #[schema(required)]
        next: Option<Next>,
    },
    /// In pass-and-play, this seat has the device and its clock runs.
    #[non_exhaustive]
    Seated { seat: Seat, next: Next },
    /// The match is over, its ratings are stored, and both players are free.
    #[non_exhaustive]
    Ended {
        #[schema(required)]
        winner: Option<Seat>,
        reason: EndReason,
        #[serde(skip_serializing_if = "Option::is_none")]
        cause: Option<AbortCause>,
        #[schema(value_type = Vec<Option<Reveal>>, min_items = 2, max_items = 2)]
        reveal: Box<[Option<Reveal>; 2]>,
        #[schema(value_type = Option<Vec<RatingChange>>, min_items = 2, max_items = 2, required)]
        ratings: Option<[RatingChange; 2]>,
    },
    /// A kind that this version doesn't know.
    #[serde(other, skip_serializing)]
    Unknown,
}

impl EventKind {
    /// What may happen after this event, if it says.
    pub fn next(&self) -> Option<&Next> {
        match self {
            Self::Started { next, .. } | Self::Seated { next, .. } => Some(next),
            Self::Locked { next, .. }
            | Self::Fired { next, .. }
            | Self::Scanned { next, .. }
            | Self::TimedOut { next, .. }
            | Self::Resumed { next, .. } => next.as_ref(),
            Self::Created { .. } | Self::Sealed { .. } | Self::Ended { .. } | Self::Unknown => None,
        }
    }

    /// A battle's event as the seats for which `holds` is true may see it.
    pub fn from_battle(event: &BattleEvent, deadline: Option<UnixMs>, holds: [bool; 2]) -> EventKind {
        let next = event.next().map(|seats| Next { seats, deadline });
        match *event {
            BattleEvent::Locked { seat, ref shots, .. } => {
                Self::Locked { seat, shots: holds[seat].then(|| shots.clone()), next }
            }
            BattleEvent::Fired { ref strikes, .. } => Self::Fired { strikes: strikes.clone(), next },
            BattleEvent::Scanned { seat, at, count, .. } => Self::Scanned { seat, at, count, next },
            BattleEvent::TimedOut { ref seats, .. } => Self::TimedOut { seats: seats.clone(), next },
            _ => Self::Unknown,
        }
    }
}

/// What may happen now.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Next {
    #[schema(value_type = Vec<SeatState>, min_items = 2, max_items = 2)]
    pub seats: [SeatState; 2],
    /// When the clock runs out, if it runs.
    #[schema(value_type = Option<i64>, required)]
    pub deadline: Option<UnixMs>,
}

/// A player as a match introduces them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct SeatedPlayer {
    #[serde(flatten)]
    pub player: Player,
    /// The rating before a ranked match.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub rating: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub provisional: Option<bool>,
    /// The computer's level.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[new(default)]
    pub level: Option<Level>,
}

/// What opens a seal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct Reveal {
    pub layout: Layout,
    pub salt: Salt,
}

/// How a ranked match moved a rating.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, new)]
#[non_exhaustive]
pub struct RatingChange {
    pub before: f64,
    pub after: f64,
}
