//! What a player must be told, whenever they are next there.

use deepsix_protocol::{PlayerId, ServerMessage, UnixMs};
use deepsix_referee::ratings::two_decimals;
use deepsix_store::Refund;

use super::Accounts;
use crate::{base::Result, matches::LockedPlayers};

const MOST_TOLD: u32 = 20;

impl Accounts {
    /// The latest of those after that time, oldest first.
    pub async fn unseen_refunds(&self, player: PlayerId, after: UnixMs) -> Result<Vec<ServerMessage>> {
        let newest_first = self.store.read().await?.unseen_refunds(player, after, MOST_TOLD).await?;
        let message = |Refund { time, pool, match_id, points, rating }| {
            ServerMessage::new_refunded(pool, two_decimals(points), two_decimals(rating), match_id, time)
        };
        Ok(newest_first.into_iter().rev().map(message).collect())
    }

    pub async fn dismiss_notices(&self, player: PlayerId) -> Result<()> {
        let (mut transaction, state) = LockedPlayers::caller(&self.store, player).await?;
        transaction.dismiss_notices(&state).await?;
        Ok(transaction.commit().await?)
    }
}
