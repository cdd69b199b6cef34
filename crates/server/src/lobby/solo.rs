//! Matches that need only one player: against the computer, and pass-and-play.

use deepsix_protocol::{
    Level, MatchId, Mode, PlayerId,
    command::{BotStart, LocalStart},
};
use deepsix_referee::{Occupant, Setup};
use deepsix_rules::Rules;
use deepsix_store::Entry;

use super::Lobby;
use crate::{
    base::{
        Refusal, Result,
        limits::{Address, Share},
    },
    matches::{LockedPlayers, check_free, toss},
};

pub fn against_computer(player: PlayerId, level: Level, rules: Rules, mode: Mode) -> Setup {
    Setup::new([Occupant::Person(player), Occupant::Computer(level)], rules, mode, toss())
}

impl Lobby {
    pub async fn play_computer(&self, player: PlayerId, from: Address, request: BotStart) -> Result<MatchId> {
        let rules = self.layouts.resolve_rules(request.rules, from).await?;
        let setup = against_computer(player, request.level, rules, Mode::Bot);
        if request.parked != Some(true) {
            return self.start_solo(self.lock_solo(player).await?, from, setup, None).await;
        }
        if setup.rules.timer.is_some() {
            return Err(Refusal::ParkUnderTimer.into());
        }
        let (transaction, state) = LockedPlayers::caller(&self.store, player).await?;
        let locked = LockedPlayers { transaction, states: vec![state] };
        self.matches.start_parked_for(&[player], locked, setup, &[], Share::of(from)).await
    }

    pub async fn pass_and_play(&self, player: PlayerId, from: Address, request: LocalStart) -> Result<MatchId> {
        let rules = self.layouts.resolve_rules(request.rules, from).await?;
        let setup = Setup::new([Occupant::Person(player); 2], rules, Mode::Local, request.first.unwrap_or_else(toss));
        self.start_solo(self.lock_solo(player).await?, from, setup, None).await
    }

    /// Locks a player who is free to start a match.
    pub async fn lock_solo(&self, player: PlayerId) -> Result<LockedPlayers> {
        let (transaction, state) = LockedPlayers::caller(&self.store, player).await?;
        check_free(&state)?;
        Ok(LockedPlayers { transaction, states: vec![state] })
    }

    pub async fn start_solo(
        &self,
        locked: LockedPlayers,
        from: Address,
        setup: Setup,
        entry: Option<Entry>,
    ) -> Result<MatchId> {
        self.matches.start(locked, setup, entry.as_slice(), Share::of(from)).await
    }
}
