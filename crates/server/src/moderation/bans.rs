use deepsix_protocol::{
    LogAction, PlayerId, UnixMs,
    http::{Ban, BannedPlayer},
};
use deepsix_store::{PlayerState, Transaction};
use serde_json::json;

use super::{Attribution, Error, Moderation, Result, authority::Action};
use crate::base::Refusal;

const LIFTED_AT_A_TIME: u32 = 100;

impl Moderation {
    /// Takes the player off the leaderboards, and ends their seeks. A moderator gets no share of their own `refund`.
    pub async fn ban(
        &self,
        by: &Attribution,
        player: PlayerId,
        until: Option<UnixMs>,
        refund: bool,
    ) -> Result<BannedPlayer> {
        self.check_end("until", until)?;
        let mut action = self.begin(by, LogAction::Ban).await?;
        let (mut state, account) = action.lock_player(player).await?;
        // Or the actor would win it on time.
        for live in action.transaction.live_matches_of(player).await? {
            action.check_is_not_among(live.people)?;
        }
        end_seeks(&mut action.transaction, &mut state).await?;
        action.details = json!({"until": until, "refund": refund});
        let recused = action.recused();
        set_ban(action, player, Some(&Ban::new(by.reason.clone(), until))).await?;
        if !refund {
            return Ok(BannedPlayer::new(account.player, None));
        }
        // In a task, which goes on if the moderator closes the page.
        let moderation = self.clone();
        let refunding = tokio::spawn(async move { moderation.refund_opponents_of(player, recused).await });
        let refunded = refunding.await.unwrap_or_else(|_| Err(Refusal::WorkerFailed("refunding").into()));
        Ok(BannedPlayer::new(account.player, Some(refunded.map_err(|cause| Error::NotRefunded(Box::new(cause)))?)))
    }

    pub async fn unban(&self, by: &Attribution, player: PlayerId) -> Result<()> {
        self.lift_ban_if(by, player, |_| true).await
    }

    pub async fn lift_ended_bans(&self) -> Result<()> {
        let now = self.clock.now();
        let ended = self.store.read().await?.bans_ended_by(now, LIFTED_AT_A_TIME).await?;
        for player in ended {
            // Another node may have lifted it, or a moderator lengthened it.
            self.lift_ban_if(&Attribution::SERVER, player, |ban| ban.until.is_some_and(|until| until <= now)).await?;
        }
        Ok(())
    }

    async fn lift_ban_if(&self, by: &Attribution, player: PlayerId, is_meant: impl FnOnce(Ban) -> bool) -> Result<()> {
        let mut action = self.begin(by, LogAction::Unban).await?;
        let (_, account) = action.lock_player(player).await?;
        if account.ban.is_some_and(is_meant) { set_ban(action, player, None).await } else { Ok(()) }
    }
}

async fn set_ban(mut action: Action<'_>, player: PlayerId, ban: Option<&Ban>) -> Result<()> {
    action.transaction.keep_for_ended_season(player, action.now).await?;
    action.transaction.set_ban(player, ban).await?;
    action.commit().await
}

/// Ends a locked player's ticket, rooms, challenges and rematch offers.
pub(super) async fn end_seeks(transaction: &mut Transaction, state: &mut PlayerState) -> Result<()> {
    let player = state.player.id;
    transaction.cancel_activity_seek(state).await?;
    for hosted in transaction.rooms_of(player).await? {
        transaction.close_room(state, &hosted.room.code).await?;
    }
    transaction.take_challenges_of(player, |_| true).await?;
    transaction.take_offers_of(player).await?;
    Ok(())
}
