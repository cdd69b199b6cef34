use deepsix_protocol::{Player, UnixMs};
use deepsix_store::Transaction;

use super::{Accounts, Caller, give_up_name};
use crate::{
    base::{Refusal, Result, limits::Address},
    bus::{Notice, Topic},
    matches::{
        LockedPlayers, check_free,
        notices::{announce_cancelled_by, announce_lapsed},
    },
};

impl Accounts {
    pub async fn delete(&self, caller: &Caller, from: Address, password: Option<String>) -> Result<()> {
        if !caller.account.player.guest {
            self.confirm(caller, from, password).await?;
        }
        let (mut transaction, state) = LockedPlayers::caller(&self.store, caller.id()).await?;
        check_free(&state)?;
        if state.parked > 0 {
            return Err(Refusal::InMatch(state.player).into());
        }
        let lapsed = transaction.take_offers_of(caller.id()).await?;
        let cancelled = transaction.take_challenges_of(caller.id(), |_| true).await?;
        // It may have been registered or banned since its token was checked.
        let account = transaction.lock_account(caller.id()).await?.ok_or(Refusal::CallerDeleted)?;
        erase(&mut transaction, &account.player, account.ban.is_some(), self.clock.now()).await?;
        transaction.commit().await?;
        announce_lapsed(&self.bus, &lapsed);
        announce_cancelled_by(&self.bus, caller.id(), &cancelled);
        self.bus.publish(Topic::Player(caller.id()), Notice::Revoked(None));
        Ok(())
    }
}

/// Deletes a locked player. Their name is held for a while if they were reported, or `is_sanctioned`.
pub async fn erase(transaction: &mut Transaction, player: &Player, is_sanctioned: bool, now: UnixMs) -> Result<()> {
    let is_reported = transaction.name_reports_about(player.id).await?;
    if !player.guest {
        give_up_name(transaction, player, is_reported || is_sanctioned, now).await?;
    }
    transaction.keep_for_ended_season(player.id, now).await?;
    Ok(transaction.delete_player(player.id).await?)
}
