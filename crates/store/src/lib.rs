//! Internal to Deepsix, with no stable API: all SQL, behind functions named for what they mean.
//!
//! A [`Store`] lends [`Connection`]s and [`Transaction`]s. Each module adds one subject's functions to
//! them, written once for both Postgres and SQLite.

mod boards;
mod boosting;
mod days;
mod entries;
mod error;
mod existing;
mod export;
mod fair_play;
mod follows;
mod history;
mod identities;
mod invites;
mod journal;
mod leases;
mod location;
mod log;
mod matches;
mod moderation;
mod notices;
mod open;
mod ownership;
mod participants;
mod player_states;
mod players;
mod postgres;
mod ratings;
mod refunds;
mod reports;
mod results;
mod retention;
mod reviews;
mod seasons;
mod seeks;
mod site;
mod skeletons;
mod sql;
mod store;
mod tokens;
mod tournaments;
mod transfer;

pub use boards::{Board, Cutoffs, Ladder, RatedPlayer};
pub use boosting::{Evidence, Feeding};
pub use days::DayCounts;
pub use entries::{DailyWin, Entry, OwnEntry, Replace, StoredWeek, WeeklyScore};
pub use error::{Error, OpenError, Result};
pub use export::{EXPORTED, Section};
pub use fair_play::{Abort, Attendance, Block};
pub use follows::Followed;
pub use history::{PastMatch, PastRating};
pub use identities::{StoredFlow, StoredIdentity};
pub use journal::{Append, Wakeup};
pub use leases::{Lease, NodeId, Progress, Renewal};
pub use location::Location;
pub use log::NewLogEntry;
pub use matches::{LatestSeq, MatchHead, MatchLocation, NewMatch, Rematch, StoredMatch};
pub use moderation::PlayerTotals;
pub use notices::{NoticeKind, StoredNotice};
pub use open::Options;
pub use ownership::{Adopted, Ownership};
pub use participants::Participant;
pub use player_states::{Activity, PlayerState};
pub use players::Account;
pub use postgres::Postgres;
pub use ratings::PoolRating;
pub use refunds::{Refund, Setback};
pub use reports::{ReportKey, ReportSubject};
pub use results::{EXCUSED_FOR_MS, MatchResult, Outcome, PlayerResult};
pub use reviews::ShootingTotals;
pub use seasons::{FrozenLadder, StoredSeason};
pub use seeks::{
    Decline, Expiry, HostedRoom, Offer, QueuedPlayer, Room, StoredChallenge, StoredRules, Ticket, TicketCount,
};
pub use site::SiteStatus;
pub use skeletons::Skeletons;
pub use sql::{Connection, Transaction};
pub use store::{DedicatedConnection, Store, WriterTurn};
pub use tokens::{NewToken, StoredToken, TokenHash, TokenUse};
pub use tournaments::{
    CurrentEntry, Entrant, Game, NewGame, StandingKey, StoredTournament, TournamentKey, TournamentRef,
    UnendedTournaments,
};
pub use transfer::TransferError;
