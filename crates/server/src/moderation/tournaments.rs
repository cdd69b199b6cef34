//! What moderators do to tournaments that are not their own.

use deepsix_protocol::{LogAction, Tournament, http::TournamentChange};
use deepsix_store::TournamentRef;
use serde_json::json;

use super::{Attribution, Moderation, Result, authority::Action};
use crate::{
    base::Refusal,
    contests::tournaments::{LockedTournament, Order},
};

impl Moderation {
    pub async fn order_tournament(&self, by: &Attribution, which: TournamentRef, order: Order) -> Result<Tournament> {
        let (kind, player) = match order {
            Order::Start => (LogAction::StartTournament, None),
            Order::Remove(player) => (LogAction::RemoveEntrant, Some(player)),
            Order::Cancel => (LogAction::CancelTournament, None),
        };
        let mut action = self.begin(by, kind).await?;
        if let Some(player) = player
            && let Some(account) = action.transaction.account(player).await?
        {
            action.check_outranks(&account)?;
        }
        let mut locked = LockedTournament::of(action.transaction, which, action.now).await?;
        if let (Order::Remove(_) | Order::Cancel, Some((actor, _))) = (order, action.staff)
            && locked.is_in_the_standings(actor).await?
        {
            return Err(Refusal::OwnMatch.into());
        }
        locked.obey(order).await?;
        let (transaction, tournament) = locked.save().await?;
        action.transaction = transaction;
        action.player = player;
        action.details = json!({"tournament": tournament.id, "name": tournament.name});
        commit(action).await.map(|()| tournament)
    }

    pub async fn change_tournament(
        &self,
        by: &Attribution,
        which: TournamentRef,
        change: &TournamentChange,
    ) -> Result<Tournament> {
        let mut action = self.begin(by, LogAction::ChangeTournament).await?;
        let mut locked = LockedTournament::of(action.transaction, which, action.now).await?;
        locked.change(change).await?;
        let (transaction, tournament) = locked.save().await?;
        action.transaction = transaction;
        let Tournament { id, name, listed, rated, .. } = &tournament;
        action.details = json!({"tournament": id, "name": name, "listed": listed, "rated": rated});
        commit(action).await.map(|()| tournament)
    }
}

/// Running servers then tell the entrants.
async fn commit(action: Action<'_>) -> Result<()> {
    let mut transaction = action.log().await?;
    transaction.raise_revision().await?;
    Ok(transaction.commit().await?)
}
