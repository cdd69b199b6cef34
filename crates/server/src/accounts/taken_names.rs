//! Taking a name that looks like no other, and giving it up.

use std::time::Duration;

use deepsix_protocol::Player;
use deepsix_referee::time::DAY;
use deepsix_store::{Account, Transaction};
use tokio::time::sleep;

use super::{
    Accounts,
    names::{is_reserved, skeletons},
};
use crate::base::{Refusal, Result};

/// So that a player with something to answer for can't come back at once as the same one.
const HELD_FOR_MS: i64 = 30 * DAY;
const SKELETONS_ADDED_AT_A_TIME: u32 = 50;
const BATCHES_THAT_A_SIGN_UP_WAITS_FOR: u32 = 20;
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(2);
const PAUSE_AFTER_A_FAILURE: Duration = Duration::from_secs(1);

impl Accounts {
    /// Stores the skeletons of the accounts that a release without them made.
    pub async fn add_missing_skeletons(&self) {
        // A failure has been logged, and the next try finds the same accounts.
        loop {
            match self.add_some_skeletons().await {
                Ok(true) => return,
                Ok(false) => sleep(PAUSE_BETWEEN_BATCHES).await,
                Err(_) => sleep(PAUSE_AFTER_A_FAILURE).await,
            }
        }
    }

    /// No name can be checked until they are. A small server's are added here and now.
    pub(super) async fn check_skeletons_are_stored(&self) -> Result<()> {
        for _ in 0..BATCHES_THAT_A_SIGN_UP_WAITS_FOR {
            if self.add_some_skeletons().await? {
                return Ok(());
            }
        }
        Err(Refusal::NotServing.into())
    }

    /// True if none was missing.
    async fn add_some_skeletons(&self) -> Result<bool> {
        if self.store.read().await?.accounts_without_skeletons(1).await?.is_empty() {
            return Ok(true);
        }
        let mut transaction = self.store.begin().await?;
        transaction.lock_names().await?;
        let accounts = transaction.accounts_without_skeletons(SKELETONS_ADDED_AT_A_TIME).await?;
        let accounts: Vec<_> = accounts.iter().map(|player| (player.id, skeletons(&player.name))).collect();
        transaction.add_skeletons(&accounts).await?;
        transaction.commit().await?;
        Ok(false)
    }

    pub(super) async fn take_name(&self, transaction: &mut Transaction, player: &Player) -> Result<()> {
        let skeletons = skeletons(&player.name);
        transaction.lock_names().await?;
        if is_reserved(&skeletons) || transaction.is_either_taken(&skeletons, self.clock.now()).await? {
            return Err(Refusal::NameTaken(player.name.clone()).into());
        }
        Ok(transaction.add_skeletons(&[(player.id, skeletons)]).await?)
    }

    /// For a player who is being deleted. The name is held for a while if they were reported or banned.
    pub(super) async fn give_up_name(&self, transaction: &mut Transaction, account: &Account) -> Result<()> {
        let player = &account.player;
        let is_reported = transaction.name_reports_about(player.id).await?;
        if !player.guest {
            transaction.lock_names().await?;
            let held_until = (is_reported || account.banned).then(|| self.clock.now() + HELD_FOR_MS);
            transaction.free_skeletons(player.id, &skeletons(&player.name), held_until).await?;
        }
        Ok(())
    }
}
