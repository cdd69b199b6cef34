//! What an operator can do.

use deepsix_protocol::{MatchId, Player, PlayerId};
use deepsix_store::StoredSeason;

use super::{Error, Moderation, Result};
use crate::{
    accounts::Passwords,
    base::{Refusal, limits::Share},
    contests::end_season_now,
    matches::{LockedPlayers, abort_from_outside},
};

const MATCHES_LISTED_AT_A_TIME: u32 = 1000;

impl Moderation {
    /// A ban takes the player off the leaderboards, and ends their ticket, rooms, challenges and rematch offers.
    pub async fn set_banned(&self, player: PlayerId, banned: bool) -> Result<()> {
        // This lock also waits for a match that is ending, which might list a first rating.
        let LockedPlayers { mut transaction, mut states } = LockedPlayers::of(&self.store, &[player]).await?;
        let state = states.first_mut().ok_or(Refusal::NoSuchPlayer)?;
        if banned {
            transaction.cancel_activity_seek(state).await?;
            for hosted in transaction.rooms_of(player).await? {
                transaction.close_room(state, &hosted.room.code).await?;
            }
            transaction.take_challenges_of(player, |_| true).await?;
            transaction.take_offers_of(player).await?;
        }
        transaction.keep_for_ended_season(player, self.clock.now()).await?;
        transaction.set_banned(player, banned).await?;
        transaction.raise_revision().await?;
        Ok(transaction.commit().await?)
    }

    /// Gives one whom [`find_account`](Self::find_account) found this password, and signs them out everywhere.
    /// Returns how many tokens that revoked.
    pub async fn reset_password(&self, player: &Player, password: String) -> Result<usize> {
        Passwords::check(&password).map_err(Error::Password)?;
        let hash = self.passwords.hash(Share::SERVER, password).await.map_err(Error::Password)?;
        let mut transaction = self.store.begin().await?;
        transaction.set_password(player.id, &hash).await?;
        let revoked = transaction.revoke_tokens(player.id, None).await?;
        transaction.raise_revision().await?;
        transaction.commit().await?;
        Ok(revoked.len())
    }

    /// Freezes the boards now, and starts another season for the rest of this one's time.
    pub async fn end_season(&self) -> Result<StoredSeason> {
        end_season_now(&self.store, self.clock.now()).await?.ok_or(Error::NoSeason)
    }

    /// Ends a live match with no winner and no change of rating.
    pub async fn abort_match(&self, id: MatchId) -> Result<()> {
        self.store.read().await?.locate_match(id).await?.ok_or(Refusal::NoMatchWithId(id))?;
        match abort_from_outside(&self.store, id, self.clock.now()).await {
            Ok(true) => Ok(()),
            Ok(false) => Err(Refusal::AlreadyEnded(id).into()),
            Err(failure) => Err(Error::NotAborted(failure.to_string())),
        }
    }

    /// Aborts every live rated match, since one that a restore has revived may have had another result.
    /// Returns how many there were.
    pub async fn abort_rated_matches(&self) -> Result<u64> {
        let mut aborted = 0;
        let mut after = None;
        loop {
            let mut connection = self.store.read().await?;
            let live = connection.live_rated_matches(after, MATCHES_LISTED_AT_A_TIME).await?;
            drop(connection);
            after = match live.last() {
                Some(&last) => Some(last),
                None => return Ok(aborted),
            };
            for id in live {
                let outcome = abort_from_outside(&self.store, id, self.clock.now()).await;
                aborted += u64::from(outcome.map_err(|failure| Error::NotAborted(format!("{id}: {failure}")))?);
            }
        }
    }
}
