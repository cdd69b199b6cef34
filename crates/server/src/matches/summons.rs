//! Calling players to a match that they didn't just ask for, whatever else they are doing.

use std::{collections::HashSet, sync::Arc};

use deepsix_protocol::{MatchId, PlayerId};
use deepsix_referee::{Referee, Setup};
use deepsix_rules::Seat;
use deepsix_store::{Connection, EXCUSED_FOR_MS, PlayerState, Transaction};

use super::{Matches, Starting, reading::decode_ends};
use crate::base::{Refusal, Result};

/// Those of these players whose activity is no match with a timer.
pub async fn who_can_be_summoned(connection: &mut Connection, states: &[PlayerState]) -> Result<HashSet<PlayerId>> {
    let current: Vec<_> = states.iter().filter_map(PlayerState::current_match).collect();
    let mut untimed = HashSet::new();
    if !current.is_empty() {
        for stored in connection.match_heads(&current).await? {
            let timer = decode_ends(&stored).and_then(|log| Some(log.setup()?.rules.timer));
            untimed.extend((timer == Some(None)).then_some(stored.id));
        }
    }
    let can_come = |state: &&PlayerState| state.current_match().is_none_or(|id| untimed.contains(&id));
    Ok(states.iter().filter(can_come).map(|state| state.player.id).collect())
}

impl Matches {
    /// Stores a match of locked players [who can be summoned](who_can_be_summoned), and parks any that is their activity.
    /// The limit on a player's matches doesn't stand in its way, since it can't be parked itself.
    pub async fn summon(
        self: &Arc<Self>,
        transaction: &mut Transaction,
        mut states: Vec<PlayerState>,
        setup: Setup,
    ) -> Result<Starting> {
        let mut set_aside = Vec::new();
        for state in &mut states {
            if state.current_match().is_some() || state.parked > 0 {
                transaction.excuse(state.player.id, self.clock.now()).await?;
            }
            if let Some(id) = state.current_match() {
                transaction.park(state).await?;
                set_aside.push((state.player.id, id));
            }
        }
        let mut starting = self.add(transaction, states, setup, &[]).await?;
        starting.set_aside = set_aside;
        Ok(starting)
    }

    /// Refuses a claim against a player who was summoned away from this match.
    pub(super) async fn check_not_excused(&self, id: MatchId, referee: &Referee, claimant: Seat) -> Result<()> {
        let is_waiting = referee.has_started() && !referee.awaits(claimant);
        let Some(other) = referee.setup().people()[claimant.other()].filter(|_| is_waiting) else {
            return Ok(());
        };
        let until = self.store.read().await?.excused_until(other, id).await?;
        match until.map(|until| until - self.clock.now()) {
            // While their battle lasts, nobody knows how long it will be.
            Some(wait_ms @ 1..) => {
                Err(Refusal::OpponentInTournament { wait_ms: wait_ms.min(EXCUSED_FOR_MS) as u64 }.into())
            }
            _ => Ok(()),
        }
    }
}
