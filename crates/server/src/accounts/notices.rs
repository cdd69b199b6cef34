//! What a player must be told, whenever they are next there.

use std::collections::BTreeMap;

use deepsix_protocol::{PlayerId, ServerMessage, UnixMs};
use deepsix_referee::ratings::two_decimals;
use deepsix_store::{NoticeKind, Refund, StoredNotice};

use super::Accounts;
use crate::{base::Result, matches::LockedPlayers};

const MOST_TOLD: u32 = 20;

impl Accounts {
    /// The latest of those after that time, by their times.
    pub async fn unseen_notices(&self, player: PlayerId, after: UnixMs) -> Result<BTreeMap<UnixMs, ServerMessage>> {
        let mut connection = self.store.read().await?;
        let mut unseen = BTreeMap::new();
        for Refund { time, pool, match_id, points, rating } in
            connection.unseen_refunds(player, after, MOST_TOLD).await?
        {
            unseen.insert(
                time,
                ServerMessage::new_refunded(pool, two_decimals(points), two_decimals(rating), match_id, time),
            );
        }
        for StoredNotice { time, kind, reason } in connection.unseen_notices(player, after, MOST_TOLD).await? {
            let message = match kind {
                NoticeKind::Warned => ServerMessage::new_warned(reason.unwrap_or_default(), time),
                NoticeKind::Renamed => {
                    let name = connection.player(player).await?.map(|player| player.name);
                    ServerMessage::new_renamed(name.unwrap_or_default(), reason, time)
                }
            };
            unseen.insert(time, message);
        }
        Ok(unseen)
    }

    pub async fn dismiss_notices(&self, player: PlayerId, until: UnixMs) -> Result<()> {
        let (mut transaction, _) = LockedPlayers::caller(&self.store, player).await?;
        transaction.dismiss_notices(player, until).await?;
        Ok(transaction.commit().await?)
    }
}
