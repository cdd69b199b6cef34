//! Keeps tournaments moving. Each has one node's attention, though two at once would do no harm.

use std::{collections::HashMap, sync::Arc, time::Duration};

use deepsix_protocol::{Tournament, TournamentFormat, TournamentId, TournamentState, UnixMs};
use deepsix_store::TournamentRef;
use derive_new::new;
use futures_util::{StreamExt, stream};

use super::Tournaments;
use crate::{
    base::{Refusal, Result, health::Health},
    contests::Modes,
};

const TOURNAMENTS_AT_ONCE: usize = 3;
/// Enough for the largest bracket's first battles, or for a forfeit in every round.
const ROLL_CALLS_IN_A_ROW: usize = 8;

#[derive(new)]
pub struct Director {
    tournaments: Tournaments,
    modes: Arc<Modes>,
    health: Arc<Health>,
    /// The starts of the schedule's arenas, as they were last stored.
    #[new(default)]
    scheduled: Option<Vec<UnixMs>>,
    /// For each tournament that the last round saw to, the node's count of troubles as it did.
    #[new(default)]
    troubles: HashMap<TournamentId, u64>,
}

impl Director {
    pub async fn run(mut self, period: Duration) {
        loop {
            self.round().await;
            tokio::time::sleep(period).await;
        }
    }

    /// A failure has been logged, and the next round finds the same work.
    async fn round(&mut self) {
        let _ = self.keep_schedule().await;
        let Tournaments { store, clock, .. } = &self.tournaments;
        let mut due = async { store.read().await?.due_tournaments(clock.now()).await }.await.unwrap_or_default();
        due.retain(|id| self.health.has_turn(id.0.as_u64_pair().1));
        let director = &*self;
        let direct = |id| async move {
            let troubles = director.health.troubles();
            director.direct(id, troubles).await.ok().map(|()| (id, troubles))
        };
        let directed = stream::iter(due).map(direct).buffer_unordered(TOURNAMENTS_AT_ONCE);
        self.troubles = directed.filter_map(std::future::ready).collect().await;
    }

    /// Makes sure that each of the schedule's arenas can be joined for its next start.
    pub async fn keep_schedule(&mut self) -> Result<()> {
        let now = self.tournaments.clock.now();
        let upcoming: Vec<_> =
            self.modes.arenas.iter().filter_map(|arena| Some((arena, arena.next_start(now)?))).collect();
        let starts = Some(upcoming.iter().map(|&(_, starts)| starts).collect());
        if starts != self.scheduled {
            self.tournaments.schedule(&upcoming).await?;
            self.scheduled = starts;
        }
        Ok(())
    }

    async fn direct(&self, id: TournamentId, troubles: u64) -> Result<()> {
        let mut tournament = self.read(id).await?;
        if tournament.state == TournamentState::Open || self.has_results(id).await? {
            while self.catch_up(id).await? {}
            tournament = self.read(id).await?;
        }
        match (tournament.state, tournament.format) {
            (TournamentState::Running, TournamentFormat::Arena) => self.tournaments.run_arena(&tournament).await,
            (TournamentState::Running, _) => self.run_knockout(&tournament, troubles).await,
            _ => Ok(()),
        }
    }

    async fn read(&self, id: TournamentId) -> Result<Tournament> {
        let stored = self.tournaments.store.read().await?.tournament(TournamentRef::Id(id)).await?;
        Ok(stored.ok_or(Refusal::NoSuchTournament)?.tournament)
    }

    async fn has_results(&self, id: TournamentId) -> Result<bool> {
        Ok(!self.tournaments.store.read().await?.uncounted_games(id, 1).await?.is_empty())
    }

    /// Starts a tournament that is due, and counts a batch of its results. Says whether there may be more.
    async fn catch_up(&self, id: TournamentId) -> Result<bool> {
        let mut locked = self.tournaments.lock(TournamentRef::Id(id)).await?;
        if locked.state() == TournamentState::Open && !locked.begin().await? {
            locked.set_state(TournamentState::Cancelled).await?;
        }
        let has_more = locked.count_results().await?;
        locked.commit(&self.tournaments.bus).await?;
        Ok(has_more)
    }

    /// An absence counts only while this node has watched it, and the server has been sound. After an error, the next
    /// round starts every wait afresh.
    async fn run_knockout(&self, tournament: &Tournament, troubles: u64) -> Result<()> {
        let mut afresh = self.troubles.get(&tournament.id) != Some(&troubles);
        for _ in 0..ROLL_CALLS_IN_A_ROW {
            let call = self.tournaments.call_the_roll(tournament, afresh).await?;
            if call.changes_nothing() {
                break;
            }
            if call.is_decisive() && !self.health.is_sound_since(troubles).await {
                return Err(Refusal::Recovering.into());
            }
            if !self.tournaments.act_on(call).await? {
                return if afresh { Err(Refusal::Recovering.into()) } else { Ok(()) };
            }
            afresh = false;
        }
        Ok(())
    }
}
