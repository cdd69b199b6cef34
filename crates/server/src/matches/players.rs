//! Players' locks. Whatever gives a player a seek, or changes their activity, matches or ratings, holds theirs.

use deepsix_protocol::PlayerId;
use deepsix_store::{Activity, PlayerState, Store, Transaction};

use crate::base::{Refusal, Result};

/// A transaction, and the states of the players whose locks it holds.
pub struct LockedPlayers {
    pub transaction: Transaction,
    pub states: Vec<PlayerState>,
}

impl LockedPlayers {
    /// Locks those of these players who exist.
    pub async fn of(store: &Store, players: &[PlayerId]) -> deepsix_store::Result<LockedPlayers> {
        let mut transaction = store.begin().await?;
        let states = transaction.lock_players(players).await?;
        Ok(LockedPlayers { transaction, states })
    }

    /// Locks the player who is asking for something.
    pub async fn caller(store: &Store, player: PlayerId) -> Result<(Transaction, PlayerState)> {
        let LockedPlayers { transaction, mut states } = LockedPlayers::of(store, &[player]).await?;
        Ok((transaction, states.pop().ok_or(Refusal::CallerDeleted)?))
    }

    /// `None` if the player has been deleted.
    pub fn state_of(&self, player: PlayerId) -> Option<&PlayerState> {
        self.states.iter().find(|state| state.player.id == player)
    }
}

pub fn check_free(state: &PlayerState) -> Result<()> {
    let refusal = match state.activity {
        None => return Ok(()),
        _ if state.is_free() => return Ok(()),
        Some(Activity::Queue(_)) => Refusal::InQueue,
        Some(Activity::Room(_)) => Refusal::HostingRoom,
        Some(Activity::Match(_)) => Refusal::InMatch,
    };
    Err(refusal(state.player.clone()).into())
}
