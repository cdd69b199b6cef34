use deepsix_protocol::{PlayerId, http::Blocks};
use deepsix_store::Connection;

use super::Accounts;
use crate::{
    base::{Refusal, Result},
    matches::{
        LockedPlayers,
        notices::{announce_cancelled_by, announce_lapsed},
    },
};

/// Refuses a target who is the caller, or nobody.
pub async fn check_other_player(connection: &mut Connection, caller: PlayerId, target: PlayerId) -> Result<()> {
    if target == caller {
        return Err(Refusal::PlayerIsCaller.into());
    }
    connection.player(target).await?.ok_or(Refusal::NoSuchPlayer)?;
    Ok(())
}

impl Accounts {
    pub async fn blocks(&self, player: PlayerId) -> Result<Blocks> {
        Ok(Blocks::new(self.store.read().await?.blocked_players(player).await?))
    }

    pub async fn block(&self, player: PlayerId, target: PlayerId) -> Result<()> {
        // Under the player's lock, a pairing either sees the block or came before it.
        let (mut transaction, _) = LockedPlayers::caller(&self.store, player).await?;
        check_other_player(&mut transaction, player, target).await?;
        transaction.block(player, target).await?;
        let most = self.settings.blocks_per_player.get();
        if transaction.blocked_players(player).await?.len() > most as usize {
            return Err(Refusal::TooManyBlocks(most).into());
        }
        let lapsed = transaction.take_offers_between([player, target]).await?;
        let cancelled = transaction.take_challenges_of(player, |challenge| challenge.involves(target)).await?;
        transaction.commit().await?;
        announce_lapsed(&self.bus, &lapsed);
        announce_cancelled_by(&self.bus, player, &cancelled);
        Ok(())
    }

    pub async fn unblock(&self, player: PlayerId, target: PlayerId) -> Result<()> {
        Ok(self.store.write().await?.unblock(player, target).await?)
    }
}
