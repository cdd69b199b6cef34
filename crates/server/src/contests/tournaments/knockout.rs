//! Running a knockout: feeding its bracket with results and with who is there, and starting its battles.

use std::collections::HashMap;

use deepsix_protocol::{EntrantStatus, PlayerId, Tournament, TournamentId, TournamentState};
use deepsix_referee::tournament::bracket::{Bracket, Fixture, Presence, SIZES};
use deepsix_store::{Game, TournamentRef};

use super::{
    LockedTournament, Tournaments,
    battles::{BATTLES_STARTED_AT_A_TIME, Summoned},
    locked::can_play,
};
use crate::{
    base::{Refusal, Result},
    matches::toss,
};

/// A bracket after a call of its awaited players. None of it is stored yet.
pub(super) struct RollCall {
    tournament: TournamentId,
    before: Bracket,
    after: Bracket,
    fixtures: Vec<Fixture>,
}

impl RollCall {
    pub fn changes_nothing(&self) -> bool {
        self.fixtures.is_empty() && self.after == self.before
    }

    /// Whether it has decided a tie.
    pub fn is_decisive(&self) -> bool {
        self.after.awaited() != self.before.awaited()
    }
}

impl LockedTournament {
    /// Seeds those who can play, and drops the rest. False if they are too few.
    pub(super) async fn draw_bracket(&mut self) -> Result<bool> {
        let entrants = self.transaction.standings(self.id, None, *SIZES.end() as u32).await?;
        let (mut seeded, unable): (Vec<_>, Vec<_>) =
            entrants.into_iter().partition(|entrant| can_play(entrant, self.tournament()));
        self.seed(&mut seeded).await?;
        seeded.sort_by_key(|entrant| entrant.seed_key);
        let players = seeded.iter().map(|entrant| entrant.player.id).collect();
        let Some(bracket) = Bracket::draw(players, self.tournament().best_of.unwrap_or(1)) else {
            return Ok(false);
        };
        for entrant in &seeded {
            self.save_entrant(entrant).await?;
        }
        for entrant in unable {
            self.drop_entry(entrant).await?;
        }
        self.transaction.save_bracket(self.id, &bracket).await?;
        Ok(true)
    }

    pub(super) async fn count_in_bracket(&mut self, games: &[Game]) -> Result<()> {
        let mut bracket = self.transaction.bracket(self.id).await?.ok_or(Refusal::NoSuchTournament)?;
        let entrants = self.entrants(&games.iter().flat_map(|game| game.players).collect::<Vec<_>>()).await?;
        let is_gone = |player| entrants.get(&player).is_none_or(|entrant| !can_play(entrant, self.tournament()));
        for game in games {
            bracket.count(game.match_id, game.results, game.players.map(is_gone));
        }
        self.save_bracket(&bracket).await
    }

    /// Stores the bracket and the standings that follow from it, and finishes the tournament if it has a winner.
    async fn save_bracket(&mut self, bracket: &Bracket) -> Result<()> {
        self.transaction.save_bracket(self.id, bracket).await?;
        let entrants = self.entrants(bracket.players()).await?;
        for placing in bracket.placings() {
            let Some(stored) = entrants.get(&placing.player) else { continue };
            let mut entrant = stored.clone();
            entrant.score = placing.score;
            entrant.sort_key = Some(placing.rounds_short.into());
            entrant.match_id = placing.live_match;
            if placing.rounds_short > 0 && entrant.status == EntrantStatus::Active {
                self.set_status(&mut entrant, EntrantStatus::Eliminated);
            }
            if entrant != *stored {
                self.save_entrant(&entrant).await?;
            }
        }
        if bracket.winner().is_some() { self.set_state(TournamentState::Finished).await } else { Ok(()) }
    }
}

impl Tournaments {
    /// Looks for the players whom the ties wait for. With `afresh`, the time that they have been missing is forgiven.
    pub(super) async fn call_the_roll(&self, tournament: &Tournament, afresh: bool) -> Result<RollCall> {
        let id = tournament.id;
        let mut connection = self.store.read().await?;
        let before = connection.bracket(id).await?.ok_or(Refusal::NoSuchTournament)?;
        let awaited = connection.entrants(id, &before.awaited()).await?;
        drop(connection);

        let mut after = before.clone();
        let is_paused = self.bus.is_paused();
        if afresh || is_paused {
            after.forget_waits();
        }
        if is_paused {
            return Ok(RollCall { tournament: id, before, after, fixtures: Vec::new() });
        }
        let able = awaited.iter().filter(|entrant| can_play(entrant, tournament));
        let mut presence: HashMap<PlayerId, _> = able.map(|entrant| (entrant.player.id, Presence::Offline)).collect();
        presence.extend(self.presence_of(presence.keys().copied().collect()).await?);
        let fixtures = after.call(|player| presence.get(&player).copied().unwrap_or(Presence::Gone), self.clock.now());
        Ok(RollCall { tournament: id, before, after, fixtures })
    }

    /// Stores a roll call, and starts a batch of its battles. False if the bracket has changed since, and then it
    /// does nothing.
    pub(super) async fn act_on(&self, call: RollCall) -> Result<bool> {
        let RollCall { tournament: id, before, after: mut bracket, mut fixtures } = call;
        let mut locked = self.lock(TournamentRef::Id(id)).await?;
        if locked.is_over() || locked.transaction.bracket(id).await? != Some(before) {
            return Ok(false);
        }
        fixtures.truncate(BATTLES_STARTED_AT_A_TIME);
        let players: Vec<_> = fixtures.iter().flat_map(|fixture| fixture.players).collect();
        let mut summoned = Summoned::lock(&mut locked, &players).await?;
        let mut battles = Vec::new();
        for fixture in &fixtures {
            let Some(states) = summoned.take(fixture.players) else { continue };
            let battle = self.add_battle(&mut locked, states, bracket.opener(fixture, toss())).await?;
            bracket.begin(fixture, battle.id());
            battles.push(battle);
        }
        locked.save_bracket(&bracket).await?;
        locked.commit(&self.bus).await?;
        self.launch(battles);
        Ok(true)
    }
}
