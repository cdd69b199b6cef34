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
    base::{Result, limits::Address},
    matches::{LockedPlayers, Started, check_free, toss},
};

pub fn against_computer(player: PlayerId, level: Level, rules: Rules, mode: Mode) -> Setup {
    Setup::new([Occupant::Person(player), Occupant::Computer(level)], rules, mode, toss())
}

impl Lobby {
    pub async fn play_computer(&self, player: PlayerId, from: Address, request: BotStart) -> Result<MatchId> {
        let rules = self.layouts.resolve_rules(request.rules, from).await?;
        Ok(self.start_solo(player, against_computer(player, request.level, rules, Mode::Bot), None).await?.id)
    }

    pub async fn pass_and_play(&self, player: PlayerId, from: Address, request: LocalStart) -> Result<MatchId> {
        let rules = self.layouts.resolve_rules(request.rules, from).await?;
        let setup = Setup::new([Occupant::Person(player); 2], rules, Mode::Local, request.first.unwrap_or_else(toss));
        Ok(self.start_solo(player, setup, None).await?.id)
    }

    pub async fn start_solo(&self, player: PlayerId, setup: Setup, entry: Option<Entry>) -> Result<Started> {
        let (transaction, state) = LockedPlayers::caller(&self.store, player).await?;
        check_free(&state)?;
        self.matches.start(LockedPlayers { transaction, states: vec![state] }, setup, entry.as_slice()).await
    }
}
