//! Reports, and what moderators and operators ask about a site and do to it.
//!
//! It needs only the store, so that the console and the command line call the same functions. Running servers notice by
//! the store's revision.

mod aborts;
mod authority;
mod bans;
mod days;
mod invites;
mod leads;
mod overview;
mod peeking;
mod players;
mod refunds;
mod reports;
mod site;
mod tournaments;

use std::num::NonZeroU32;

pub use authority::{Actor, Attribution, is_recused};
use deepsix_protocol::{Fault, UnixMs};
use deepsix_referee::time::DAY;
use deepsix_store::Store;
pub use leads::Lead;
pub use overview::PlayerDetails;

pub use crate::base::paging::Page;
use crate::{
    accounts::Passwords,
    base::{Clock, Refusal},
};

/// An operator is told the cause of a failure, which a client is not.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Store(#[from] deepsix_store::Error),
    #[error("the match was not aborted: {0}")]
    NotAborted(String),
    #[error("banned, but not all is refunded: run this again: {0}")]
    NotRefunded(Box<Error>),
    #[error("no season is under way: `ladder.season` is off, or no server has run on this database")]
    NoSeason,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        match error {
            Error::Refused(refusal) => refusal.into(),
            Error::Fault(fault) => fault,
            Error::Store(error) => error.into(),
            Error::NotAborted(cause) => {
                tracing::error!(cause, "a match was not aborted");
                Refusal::Recovering.into()
            }
            Error::NotRefunded(cause) => (*cause).into(),
            Error::NoSeason => Refusal::NoSuchSeason.into(),
        }
    }
}

type Result<T> = std::result::Result<T, Error>;

#[derive(Clone)]
pub struct Moderation {
    store: Store,
    clock: Clock,
    passwords: Passwords,
}

impl Moderation {
    pub(crate) fn new(store: Store, clock: Clock, passwords: Passwords) -> Moderation {
        Moderation { store, clock, passwords }
    }

    /// For a process that runs no server.
    pub fn standalone(store: Store, clock: Clock) -> std::io::Result<Moderation> {
        Ok(Moderation::new(store, clock, Passwords::new(NonZeroU32::MIN, NonZeroU32::MIN)?))
    }

    async fn read(&self) -> Result<deepsix_store::Connection> {
        Ok(self.store.for_readers().read().await?)
    }

    /// Checks when a ban or an invite is to end.
    fn check_end(&self, field: &'static str, end: Option<UnixMs>) -> Result<()> {
        const CENTURY_MS: i64 = 36_525 * DAY;
        let now = self.clock.now();
        let is_ahead = end.is_none_or(|end| now < end && end <= now + CENTURY_MS);
        if is_ahead { Ok(()) } else { Err(Refusal::TimeHasPassed(field).into()) }
    }
}
