use deepsix_protocol::{
    PlayerId,
    http::{Followed, Follows},
};
use futures_util::{StreamExt, stream};

use super::{Accounts, check_other_player};
use crate::{
    base::{Refusal, Result},
    bus::PLAYERS_PROBED_AT_ONCE,
    matches::LockedPlayers,
};

impl Accounts {
    /// The most rows that [`follows`](Self::follows) reads.
    pub fn most_follows(&self) -> u32 {
        self.settings.follows_per_player.get()
    }

    /// It must run as a read.
    pub async fn follows(&self, player: PlayerId) -> Result<Follows> {
        let followed = self.store.for_readers().read().await?.followed_players(player).await?;
        let look = |followed: deepsix_store::Followed| async move {
            let online = !followed.has_blocked_the_follower && self.bus.is_online(followed.player.id).await;
            Followed::new(followed.player, online)
        };
        Ok(Follows::new(stream::iter(followed).map(look).buffered(PLAYERS_PROBED_AT_ONCE).collect().await))
    }

    pub async fn follow(&self, player: PlayerId, target: PlayerId) -> Result<()> {
        let (mut transaction, _) = LockedPlayers::caller(&self.store, player).await?;
        check_other_player(&mut transaction, player, target).await?;
        transaction.follow(player, target).await?;
        if transaction.followed_players(player).await?.len() > self.most_follows() as usize {
            return Err(Refusal::TooManyFollows(self.most_follows()).into());
        }
        Ok(transaction.commit().await?)
    }

    pub async fn unfollow(&self, player: PlayerId, target: PlayerId) -> Result<()> {
        Ok(self.store.write().await?.unfollow(player, target).await?)
    }
}
