//! Joining and leaving a queue.

use std::collections::HashSet;

use deepsix_protocol::{PlayerId, WEEKLY_RULESET, command::QueueJoin};
use deepsix_rules::Preset;
use deepsix_store::{Activity, PlayerState, Ticket};
use futures_util::future::try_join_all;

use super::{Lobby, conduct};
use crate::{
    base::{Refusal, Result, limits::Address},
    bus::PLAYERS_PROBED_AT_ONCE,
    matches::{
        LockedPlayers, check_free,
        notices::{announce_activity, announce_lapsed},
    },
};

/// The rule sets that have a queue.
pub fn queued_rulesets() -> impl Iterator<Item = &'static str> {
    Preset::RANKED.iter().map(|preset| preset.name()).chain([WEEKLY_RULESET])
}

impl Lobby {
    pub async fn join_queue(&self, player: PlayerId, from: Address, request: QueueJoin) -> Result<()> {
        let mut rulesets = request.rulesets.unwrap_or_else(|| vec![request.ruleset]);
        let mut seen = HashSet::new();
        rulesets.retain(|ruleset| seen.insert(ruleset.clone()));
        let rated = request.rated.unwrap_or(true) && rulesets != [WEEKLY_RULESET];
        let origin = self.origins.of(from).await?;
        let (mut transaction, mut state) = LockedPlayers::caller(&self.store, player).await?;
        if rated && state.player.guest {
            return Err(Refusal::AccountRequired.into());
        }
        if request.house == Some(true) && !state.player.bot {
            return Err(Refusal::HouseForBots.into());
        }
        if !rulesets.iter().all(|ruleset| queued_rulesets().any(|known| known == ruleset)) {
            return Err(Refusal::NoSuchQueue.into());
        }
        check_free(&state)?;
        self.matches.check_capacity(&state, false)?;
        let now = self.clock.now();
        let suspect = match self.settings.leaving {
            Some(policy) => conduct::check(&mut transaction, policy, player, origin, &self.clock).await?,
            None => false,
        };
        let or_casual = rated && request.or_casual == Some(true);
        let house = rated && request.house == Some(true);
        let ticket = Ticket { rulesets, rated, or_casual, house, suspect, since: now };
        state.origin = Some(origin);
        let lapsed = transaction.add_ticket(&mut state, &ticket).await?;
        transaction.commit().await?;
        announce_activity(&self.bus, &state);
        announce_lapsed(&self.bus, &lapsed);
        Ok(())
    }

    pub async fn leave_queue(&self, player: PlayerId) -> Result<()> {
        self.leave(player, |activity| matches!(activity, Activity::Queue(_))).await
    }

    /// Ends the player's ticket if the socket that has just closed was their last.
    pub async fn socket_closed(&self, player: PlayerId) -> Result<()> {
        let state = self.store.read().await?.player_state(player).await?;
        match state {
            Some(queued @ PlayerState { activity: Some(Activity::Queue(_)), .. }) => {
                self.drop_if_offline(&queued).await.map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Ends the tickets whose sockets went without saying so, as in a crash.
    pub async fn drop_stranded_tickets(&self) -> Result<()> {
        let queued = self.store.read().await?.queued_players(self.settings.tickets_per_wave.get()).await?;
        for few in queued.chunks(PLAYERS_PROBED_AT_ONCE) {
            try_join_all(few.iter().map(|queued| self.drop_if_offline(&queued.state))).await?;
        }
        Ok(())
    }

    /// Ends the ticket of a player who has no socket left, and says whether they have none. A ticket taken
    /// after the check, by a socket that has opened since, has a later version and stays.
    pub(super) async fn drop_if_offline(&self, queued: &PlayerState) -> Result<bool> {
        if self.bus.is_online(queued.player.id).await {
            return Ok(false);
        }
        self.cancel_if_unchanged(queued).await.map(|()| true)
    }
}
