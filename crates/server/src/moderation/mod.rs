//! Reports, and what operators ask about players and do to them.
//!
//! It needs only the store, so that a command line can use it too. Running servers notice by the store's revision.

mod leads;
mod overview;
mod refunds;
mod sanctions;

use std::num::NonZeroU32;

use deepsix_protocol::{Fault, Player, PlayerId, http::Report};
use deepsix_store::Store;
pub use leads::{Lead, Sign};
pub use overview::PlayerDetails;

use crate::{
    accounts::{Passwords, check_other_player, name_key},
    base::{Clock, Refusal},
};

/// An operator is told the cause of a failure, which a client is not.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Password(Fault),
    #[error(transparent)]
    Store(#[from] deepsix_store::Error),
    #[error("the match was not aborted: {0}")]
    NotAborted(String),
    #[error("no season is under way: `ladder.season` is off, or no server has run on this database")]
    NoSeason,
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

    /// Files a player's report about another.
    pub async fn report(&self, reporter: PlayerId, report: Report) -> std::result::Result<(), Fault> {
        let mut connection = self.store.write().await?;
        check_other_player(&mut connection, reporter, report.player).await?;
        if let Some(id) = report.match_id {
            let location = connection.locate_match(id).await?.ok_or(Refusal::NoSuchMatch)?;
            if !location.people.contains(&Some(report.player)) {
                return Err(Refusal::ReportedPlayerNotInMatch.into());
            }
        }
        Ok(connection.add_report(reporter, report.player, report.reason, report.match_id, self.clock.now()).await?)
    }

    /// By id or by name. No name is long enough to be read as an id.
    pub async fn find_player(&self, who: &str) -> Result<Player> {
        let mut connection = self.store.read().await?;
        let player = match who.trim().parse() {
            Ok(id) => connection.player(id).await?,
            Err(_) => connection.account_named(&name_key(who)).await?.map(|account| account.player),
        };
        Ok(player.ok_or_else(|| Refusal::NoPlayerCalled(who.into()))?)
    }

    /// As [`find_player`](Self::find_player), for one who has a password.
    pub async fn find_account(&self, who: &str) -> Result<Player> {
        let player = self.find_player(who).await?;
        if player.guest { Err(Refusal::GuestHasNoPassword(player.name).into()) } else { Ok(player) }
    }
}
