//! Finding entrants who can play, and starting their matches.

use std::collections::HashMap;

use deepsix_protocol::{Mode, PlayerId, UnratedCause};
use deepsix_referee::{Occupant, Setup, ratings::newcomer, tournament::bracket::Presence};
use deepsix_rules::Seat;
use deepsix_store::{Entrant, NewGame, PlayerState};
use futures_util::StreamExt;

use super::{LockedTournament, Tournaments, locked::can_play};
use crate::{
    base::{Result, limits::Share},
    matches::{Starting, who_can_be_summoned},
};

/// In one transaction. More would keep moves waiting for SQLite's one writer.
pub(super) const BATTLES_STARTED_AT_A_TIME: usize = 25;

/// Locked entrants who are free to play.
pub(super) struct Summoned(HashMap<PlayerId, PlayerState>);

impl Summoned {
    pub async fn lock(locked: &mut LockedTournament, players: &[PlayerId]) -> Result<Summoned> {
        let states = locked.transaction.lock_players(players).await?;
        let mut free = who_can_be_summoned(&mut locked.transaction, &states).await?;
        let entrants = locked.entrants(players).await?;
        let is_idle = |entrant: &Entrant| can_play(entrant, locked.tournament()) && entrant.match_id.is_none();
        free.retain(|player| entrants.get(player).is_some_and(is_idle));
        let states = states.into_iter().map(|state| (state.player.id, state));
        Ok(Summoned(states.filter(|(player, _)| free.contains(player)).collect()))
    }

    /// `None` unless both are free.
    pub fn take(&mut self, players: [PlayerId; 2]) -> Option<[PlayerState; 2]> {
        Some([self.0.remove(&players[0])?, self.0.remove(&players[1])?])
    }
}

impl Tournaments {
    /// Those who are missing from it are offline. Hold no connection meanwhile: in a cluster it asks other nodes.
    pub(super) async fn presence_of(&self, players: Vec<PlayerId>) -> Result<HashMap<PlayerId, Presence>> {
        let online: Vec<_> = self.bus.online_among(players).collect().await;
        if online.is_empty() {
            return Ok(HashMap::new());
        }
        let mut connection = self.store.read().await?;
        let states = connection.player_states(&online).await?;
        let free = who_can_be_summoned(&mut connection, &states).await?;
        let presence = |player| (player, if free.contains(&player) { Presence::Free } else { Presence::Busy });
        Ok(online.into_iter().map(presence).collect())
    }

    /// Stores the match of two players, who are by seat.
    pub(super) async fn add_battle(
        &self,
        locked: &mut LockedTournament,
        states: [PlayerState; 2],
        first: Seat,
    ) -> Result<Starting> {
        let players = states.each_ref().map(|state| state.player.id);
        let LockedTournament { transaction, stored, now, .. } = locked;
        let tournament = &stored.tournament;
        let mut setup = Setup::new(players.map(Occupant::Person), tournament.rules.clone(), Mode::Tournament, first)
            .held_in(tournament.id, tournament.listed);
        if let Some(pool) = tournament.ruleset.as_deref().filter(|_| tournament.rated) {
            if self.lobby.may_meet_rated(transaction, players).await? {
                let ratings = transaction.ratings_in(&players, pool).await?;
                setup = setup.ranked_in(pool, players.map(|id| ratings.get(&id).copied().unwrap_or(newcomer(*now))));
                setup.ruleset = Some(pool.into());
            } else {
                setup.unrated = Some(UnratedCause::MeetingsCap);
            }
        }
        let scores = setup.unrated.is_none();
        let starting = self.matches.summon(transaction, states.into(), setup).await?;
        stored.games += 1;
        let game = NewGame { match_id: starting.id(), number: stored.games, players, scores };
        transaction.add_game(tournament.id, &game).await?;
        Ok(starting)
    }

    /// Once their transaction has committed.
    pub(super) fn launch(&self, battles: Vec<Starting>) {
        battles.into_iter().for_each(|starting| self.matches.launch(starting, Share::SERVER));
    }
}
