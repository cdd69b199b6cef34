//! Taking a name that looks like no other, and giving it up.

use std::time::Duration;

use deepsix_protocol::{Player, UnixMs};
use deepsix_referee::time::DAY;
use deepsix_store::{Connection, Store, Transaction};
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
            match add_some_skeletons(&self.store).await {
                Ok(true) => return,
                Ok(false) => sleep(PAUSE_BETWEEN_BATCHES).await,
                Err(_) => sleep(PAUSE_AFTER_A_FAILURE).await,
            }
        }
    }
}

/// No name can be checked until they are. A small server's are added here and now.
pub async fn check_skeletons_are_stored(store: &Store) -> Result<()> {
    for _ in 0..BATCHES_THAT_A_SIGN_UP_WAITS_FOR {
        if add_some_skeletons(store).await? {
            return Ok(());
        }
    }
    Err(Refusal::NotServing.into())
}

/// True if none was missing.
async fn add_some_skeletons(store: &Store) -> Result<bool> {
    if store.read().await?.accounts_without_skeletons(1).await?.is_empty() {
        return Ok(true);
    }
    let mut transaction = store.begin().await?;
    transaction.lock_names().await?;
    let accounts = transaction.accounts_without_skeletons(SKELETONS_ADDED_AT_A_TIME).await?;
    let accounts: Vec<_> = accounts.iter().map(|player| (player.id, skeletons(&player.name))).collect();
    transaction.add_skeletons(&accounts).await?;
    transaction.commit().await?;
    Ok(false)
}

pub async fn check_name_is_free(connection: &mut Connection, taker: &Player, now: UnixMs) -> Result<()> {
    let skeletons = skeletons(&taker.name);
    if is_reserved(&skeletons) || connection.is_either_taken(&skeletons, taker.id, now).await? {
        return Err(Refusal::NameTaken(taker.name.clone()).into());
    }
    Ok(())
}

pub async fn take_name(transaction: &mut Transaction, player: &Player, now: UnixMs) -> Result<()> {
    transaction.lock_names().await?;
    check_name_is_free(transaction, player, now).await?;
    Ok(transaction.add_skeletons(&[(player.id, skeletons(&player.name))]).await?)
}

/// Frees an account's name at once, or after a while if it is to be `held`.
pub async fn give_up_name(transaction: &mut Transaction, player: &Player, held: bool, now: UnixMs) -> Result<()> {
    transaction.lock_names().await?;
    Ok(transaction.free_skeletons(player.id, &skeletons(&player.name), held.then_some(now + HELD_FOR_MS)).await?)
}
