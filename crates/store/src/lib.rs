//! Internal to Deepsix, with no stable API: all SQL, behind functions named for what they mean.
//!
//! A [`Store`] lends [`Connection`]s and [`Transaction`]s. Each module adds one subject's functions to
//! `Connection`, written once for both Postgres and SQLite.

mod activities;
mod entries;
mod error;
mod existing;
mod fair_play;
mod history;
mod journal;
mod matches;
mod moderation;
mod nodes;
mod offers;
mod open;
mod players;
mod ratings;
mod retention;
mod sql;
mod store;
mod tokens;
mod transfer;

pub use activities::{Doing, Room, Standing, Ticket};
pub use entries::{DailyWin, Entry, EntryResult, OwnEntry, Replace, WeeklyScore};
pub use error::{Error, OpenError, Result};
pub use fair_play::Abort;
pub use history::{HistoryEntry, PastMatch};
pub use journal::{Append, Hold, Wake};
pub use matches::{NewMatch, StoredMatch};
pub use moderation::{Dossier, FiledReport, OneSidedPair};
pub use nodes::{Node, NodeId};
pub use offers::Offer;
pub use open::{Location, Options};
pub use players::Account;
pub use ratings::{Ladder, StoredRating};
pub use sql::{Connection, Transaction};
pub use store::{Line, Store};
pub use tokens::{TokenHash, TokenUse};
pub use transfer::TransferError;
