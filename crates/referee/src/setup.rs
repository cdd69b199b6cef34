//! All that is settled when a match is created. These types are stored, and grow as [`record`](crate::record) says.

use deepsix_protocol::{Level, MatchId, Mode, PlayerId, Scoring, TournamentId, UnixMs, UnratedCause};
use deepsix_rules::{Rules, Seat};
use serde::{Deserialize, Serialize};

use crate::{
    ratings::StoredRating,
    record::{compact, growable},
    time::{DAY, MINUTE, SECOND},
};

const READY_WHEN_PAIRED_MS: i64 = 90 * SECOND;
const READY_WITH_A_TIMER_MS: i64 = 10 * MINUTE;
const CLAIM_AFTER_MS: i64 = 10 * MINUTE;
const ABORT_AFTER_MS: i64 = DAY;
const CLAIM_STAYS_OPEN_MS: i64 = 7 * DAY;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub occupants: [Occupant; 2],
    #[serde(with = "compact")]
    pub rules: Rules,
    #[serde(with = "growable")]
    pub terms: Terms,
    /// Who will open. It stays secret until the battle starts.
    pub first: Seat,
    pub ready_by: Option<UnixMs>,
    pub rematch_of: Option<MatchId>,
    // The rest is only shown to clients.
    #[serde(with = "compact")]
    pub mode: Mode,
    /// The queue that paired the players, or the set of a rated tournament.
    pub ruleset: Option<String>,
    /// Both ratings as a rated match began.
    #[serde(with = "compact")]
    pub ratings: Option<[StoredRating; 2]>,
    pub title: Option<String>,
    pub title_id: Option<String>,
    /// A Daily Challenge that doesn't count.
    pub practice: bool,
    #[serde(with = "compact")]
    pub unrated: Option<UnratedCause>,
    /// In a weekly match. It says something of addresses, so each player sees only their own.
    #[serde(with = "compact")]
    pub scoring: Option<[Scoring; 2]>,
    pub tournament: Option<TournamentId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Occupant {
    Person(PlayerId),
    Computer(#[serde(with = "compact")] Level),
}

/// How a match is run, and what its result means. Whoever opens the match fixes them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    #[serde(with = "growable")]
    pub pace: Pace,
    /// The rule set whose ratings the result changes.
    pub rating_pool: Option<String>,
    /// Where the players may have entries that the result settles.
    pub contest: Option<Contest>,
    /// Whether others see it in its players' histories.
    pub public: bool,
    pub retention: Retention,
    /// Whether leaving it early counts against a player.
    pub penalises_leaving: bool,
    /// Whether the lobby leaves it out, even if it is public.
    pub unlisted: bool,
}

/// How long a match waits for its players, apart from the turn timer of its rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pace {
    pub ready_within_ms: Option<i64>,
    /// With no timer: from the last move until the one who waits may claim the win.
    pub claim_after_ms: i64,
    /// With no clock running: from the last record until the match is aborted.
    pub abort_after_ms: i64,
    /// Set in a battle of days, whose wait for a claim no restart begins afresh.
    pub days: Option<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Contest {
    Campaign,
    Daily,
    Weekly,
    Tournament,
}

/// How long an ended match is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Retention {
    /// For as long as the operator's settings say.
    Limited,
    Permanent,
    /// For as long as its contest is.
    WithItsContest,
}

impl Setup {
    /// A private, unrated match.
    pub fn new(occupants: [Occupant; 2], rules: Rules, mode: Mode, first: Seat) -> Setup {
        let keeps_someone_waiting = rules.timer.is_some() && occupants[0] != occupants[1];
        let terms = Terms {
            pace: Pace {
                ready_within_ms: keeps_someone_waiting.then_some(READY_WITH_A_TIMER_MS),
                claim_after_ms: CLAIM_AFTER_MS,
                abort_after_ms: ABORT_AFTER_MS,
                days: None,
            },
            rating_pool: None,
            contest: None,
            public: false,
            retention: Retention::Limited,
            penalises_leaving: false,
            unlisted: false,
        };
        Setup {
            occupants,
            rules,
            terms,
            first,
            ready_by: None,
            rematch_of: None,
            mode,
            ruleset: None,
            ratings: None,
            title: None,
            title_id: None,
            practice: false,
            unrated: None,
            scoring: None,
            tournament: None,
        }
    }

    /// Between strangers, who must be ready soon and answer for leaving.
    pub fn paired_in(mut self, queue: &str) -> Setup {
        self.ruleset = Some(queue.into());
        self.terms.pace.ready_within_ms = Some(READY_WHEN_PAIRED_MS);
        self.terms.penalises_leaving = true;
        self
    }

    /// Between entrants, who must be ready soon and answer only to their tournament.
    pub fn held_in(mut self, tournament: TournamentId, listed: bool) -> Setup {
        self.tournament = Some(tournament);
        self.terms.pace.ready_within_ms = Some(READY_WHEN_PAIRED_MS);
        self.terms.contest = Some(Contest::Tournament);
        self.terms.public = listed;
        self.terms.unlisted = !listed;
        self.terms.retention = Retention::WithItsContest;
        self
    }

    /// Makes it a battle of that many days a move, if there are any.
    pub fn at_leisure(mut self, days: Option<u8>) -> Setup {
        if let Some(count) = days {
            let claim_after_ms = i64::from(count) * DAY;
            let abort_after_ms = claim_after_ms + CLAIM_STAYS_OPEN_MS;
            self.rules.timer = None;
            self.terms.pace = Pace { ready_within_ms: None, claim_after_ms, abort_after_ms, days };
        }
        self
    }

    /// Rated, public and kept for good.
    pub fn ranked_in(mut self, rating_pool: &str, ratings: [StoredRating; 2]) -> Setup {
        self.ratings = Some(ratings);
        self.terms.rating_pool = Some(rating_pool.into());
        self.terms.public = true;
        self.terms.retention = Retention::Permanent;
        self
    }

    pub fn entered_in(mut self, contest: Contest, title: String, title_id: Option<String>) -> Setup {
        self.title = Some(title);
        self.title_id = title_id;
        self.terms.contest = Some(contest);
        self
    }

    /// The players by seat, with `None` for the computer.
    pub fn people(&self) -> [Option<PlayerId>; 2] {
        self.occupants.map(Occupant::person)
    }

    /// The computer's seat and level, if it plays.
    pub fn computer(&self) -> Option<(Seat, Level)> {
        Seat::BOTH.into_iter().find_map(|seat| Some((seat, self.occupants[seat].level()?)))
    }

    /// The computer's seat and rating, in a rated match against it.
    pub fn house(&self) -> Option<(Seat, StoredRating)> {
        let (seat, _) = self.computer()?;
        Some((seat, self.ratings?[seat]))
    }

    /// Whether one player holds both seats.
    pub fn shares_a_device(&self) -> bool {
        self.occupants[0] == self.occupants[1]
    }
}

impl Occupant {
    pub fn person(self) -> Option<PlayerId> {
        match self {
            Occupant::Person(id) => Some(id),
            Occupant::Computer(_) => None,
        }
    }

    pub fn level(self) -> Option<Level> {
        match self {
            Occupant::Person(_) => None,
            Occupant::Computer(level) => Some(level),
        }
    }
}
