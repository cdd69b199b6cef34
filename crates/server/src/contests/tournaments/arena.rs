//! Running an arena: pairing its free players, and counting their points.

use deepsix_protocol::{EntrantStatus, PlayerId, Tournament, TournamentId, TournamentState};
use deepsix_referee::tournament::{
    GameResult, Score,
    arena::{Candidate, pair},
    bracket::Presence,
};
use deepsix_rules::Seat;
use deepsix_store::{Entrant, Game, TournamentRef};

use super::{
    LockedTournament, Tournaments,
    battles::{BATTLES_STARTED_AT_A_TIME, Summoned},
    locked::can_play,
};
use crate::{base::Result, matches::toss};

/// The score of the player in that seat, after the game.
pub(super) fn score_after(score: Score, game: &Game, seat: Seat) -> Score {
    let result = game.results[seat];
    if result.is_played() && !game.scores { score } else { score.after(result) }
}

pub(super) fn set_score(entrant: &mut Entrant, score: Score) {
    entrant.score = score;
    entrant.sort_key = entrant.sort_key.and(Some(score.sort_key()));
}

impl LockedTournament {
    pub(super) async fn count_in_arena(&mut self, games: &[Game]) -> Result<()> {
        let mut entrants = self.entrants(&games.iter().flat_map(|game| game.players).collect::<Vec<_>>()).await?;
        for (game, seat) in games.iter().flat_map(|game| Seat::BOTH.map(|seat| (game, seat))) {
            let Some(entrant) = entrants.get_mut(&game.players[seat]) else { continue };
            let result = game.results[seat];
            set_score(entrant, score_after(entrant.score, game, seat));
            entrant.match_id = None;
            entrant.idle_since = Some(game.ended);
            entrant.stood_up = result == GameResult::StoodUp;
            if result != GameResult::Void {
                entrant.last_opponent = Some(game.players[seat.other()]);
            }
            if result == GameResult::Forfeited && entrant.status == EntrantStatus::Active {
                self.set_status(entrant, EntrantStatus::Paused);
            }
            self.save_entrant(entrant).await?;
        }
        Ok(())
    }
}

impl Tournaments {
    pub(super) async fn run_arena(&self, tournament: &Tournament) -> Result<()> {
        if tournament.ends.is_some_and(|ends| self.clock.now() >= ends) {
            return self.finish_arena(tournament.id).await;
        }
        if self.bus.is_paused() {
            return Ok(());
        }
        for pairs in self.find_pairs(tournament).await?.chunks(BATTLES_STARTED_AT_A_TIME) {
            self.start_pairs(tournament.id, pairs).await?;
        }
        Ok(())
    }

    async fn find_pairs(&self, tournament: &Tournament) -> Result<Vec<[PlayerId; 2]>> {
        let mut idle = self.store.read().await?.idle_entrants(tournament.id).await?;
        idle.retain(|entrant| can_play(entrant, tournament));
        if idle.len() < 2 {
            return Ok(Vec::new());
        }
        let presence = self.presence_of(idle.iter().map(|entrant| entrant.player.id).collect()).await?;
        idle.retain(|entrant| presence.get(&entrant.player.id) == Some(&Presence::Free));
        let candidate = |entrant: &Entrant| Candidate {
            player: entrant.player.id,
            last_opponent: entrant.last_opponent,
            idle_since: entrant.idle_since.and_then(|time| self.clock.rebase(time)),
            stood_up: entrant.stood_up,
        };
        let candidates: Vec<_> = idle.iter().map(candidate).collect();
        let players: Vec<_> = candidates.iter().map(|candidate| candidate.player).collect();
        let blocks = self.store.read().await?.blocks_among(&players).await?;
        let seated = |places: [usize; 2]| {
            let seat = toss();
            [seat, seat.other()].map(|seat| players[places[seat]])
        };
        Ok(pair(&candidates, &blocks, self.clock.now()).into_iter().map(seated).collect())
    }

    /// Starts the battles of those pairs who can still meet, now that the locks are held.
    async fn start_pairs(&self, id: TournamentId, pairs: &[[PlayerId; 2]]) -> Result<()> {
        let mut locked = self.lock(TournamentRef::Id(id)).await?;
        if locked.is_over() {
            return Ok(());
        }
        let players = pairs.as_flattened();
        let mut summoned = Summoned::lock(&mut locked, players).await?;
        let blocks = locked.transaction.blocks_among(players).await?;
        let mut battles = Vec::new();
        for &[one, other] in pairs {
            let is_blocked = blocks.contains(&(one, other)) || blocks.contains(&(other, one));
            if let Some(states) = summoned.take([one, other]).filter(|_| !is_blocked) {
                battles.push(self.add_battle(&mut locked, states, toss()).await?);
            }
        }
        locked.commit(&self.bus).await?;
        self.launch(battles);
        Ok(())
    }

    /// Once its last battle has been counted.
    async fn finish_arena(&self, id: TournamentId) -> Result<()> {
        if !self.store.read().await?.are_all_games_counted(id).await? {
            return Ok(());
        }
        let mut locked = self.lock(TournamentRef::Id(id)).await?;
        // Another node, whose clock is behind, may have just started one.
        if locked.state() != TournamentState::Running || !locked.transaction.are_all_games_counted(id).await? {
            return Ok(());
        }
        locked.set_state(TournamentState::Finished).await?;
        let is_empty = locked.tournament().players == 0 && locked.stored.games == 0;
        // Or a quiet site's list would be a row of empty arenas.
        if is_empty && locked.tournament().organiser.is_none() {
            locked.transaction.delete_tournament(id).await?;
        }
        locked.commit(&self.bus).await?;
        Ok(())
    }
}
