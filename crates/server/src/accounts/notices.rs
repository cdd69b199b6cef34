//! What a player must be told, whenever they are next there.

use deepsix_protocol::{PlayerId, UnixMs};
use deepsix_store::Refund;

use super::Accounts;
use crate::{base::Result, matches::LockedPlayers};

const MOST_TOLD: u32 = 20;

impl Accounts {
    /// The latest of those after that time, newest first.
    pub async fn unseen_refunds(&self, player: PlayerId, after: UnixMs) -> Result<Vec<Refund>> {
        Ok(self.store.read().await?.unseen_refunds(player, after, MOST_TOLD).await?)
    }

    pub async fn dismiss_notices(&self, player: PlayerId, until: UnixMs) -> Result<()> {
        let (mut transaction, _) = LockedPlayers::caller(&self.store, player).await?;
        transaction.dismiss_notices(player, until).await?;
        Ok(transaction.commit().await?)
    }
}
