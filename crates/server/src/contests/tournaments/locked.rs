//! A tournament under its lock, and the changes that both formats share.

use std::collections::HashMap;

use deepsix_protocol::{EntrantStatus, PlayerId, Tournament, TournamentFormat, TournamentId, TournamentState, UnixMs};
use deepsix_store::{Entrant, StoredTournament, TournamentRef, Transaction};

use super::Tournaments;
use crate::{
    base::{Refusal, Result},
    bus::{Bus, Notice, Topic, TournamentEntry},
};

/// No fewer than a bracket can have live, so that one batch brings it up to date.
const RESULTS_AT_A_TIME: u32 = 128;
const PODIUM: u32 = 3;

/// Dropped without [`commit`](Self::commit) or [`save`](Self::save), it changes nothing.
pub struct LockedTournament {
    pub(super) transaction: Transaction,
    pub(super) id: TournamentId,
    pub(super) stored: StoredTournament,
    pub(super) now: UnixMs,
    /// Whom to tell, and of which status.
    statuses: HashMap<PlayerId, EntrantStatus>,
}

/// Whether the entrant can be given a battle. A guest may have become a bot account since joining.
pub(super) fn can_play(entrant: &Entrant, tournament: &Tournament) -> bool {
    entrant.status == EntrantStatus::Active && !entrant.is_barred && entrant.player.bot == tournament.bots
}

impl Tournaments {
    pub(super) async fn lock(&self, which: TournamentRef) -> Result<LockedTournament> {
        let transaction = self.store.begin().await?;
        LockedTournament::of(transaction, which, self.clock.now()).await
    }
}

impl LockedTournament {
    pub async fn of(mut transaction: Transaction, which: TournamentRef, now: UnixMs) -> Result<Self> {
        let stored = transaction.lock_tournament(which).await?.ok_or(Refusal::NoSuchTournament)?;
        Ok(LockedTournament { transaction, id: stored.tournament.id, stored, now, statuses: HashMap::new() })
    }

    /// Stores the changes, and then tells the entrants.
    pub(super) async fn commit(mut self, bus: &Bus) -> Result<Tournament> {
        self.save_next_version().await?;
        self.transaction.commit().await?;
        let StoredTournament { tournament, version, .. } = self.stored;
        for (player, status) in self.statuses {
            let entry = TournamentEntry { tournament: tournament.clone(), version, status };
            bus.publish(Topic::Player(player), Notice::Entry(Box::new(entry)));
        }
        Ok(tournament)
    }

    /// For moderation, which has no bus: it tells nobody, and leaves the transaction to commit.
    pub async fn save(mut self) -> Result<(Transaction, Tournament)> {
        self.save_next_version().await?;
        Ok((self.transaction, self.stored.tournament))
    }

    async fn save_next_version(&mut self) -> Result<()> {
        self.stored.version += 1;
        Ok(self.transaction.save_tournament(&self.stored).await?)
    }

    pub(super) fn tournament(&self) -> &Tournament {
        &self.stored.tournament
    }

    pub(super) fn state(&self) -> TournamentState {
        self.tournament().state
    }

    pub(super) fn is_knockout(&self) -> bool {
        self.tournament().format == TournamentFormat::Knockout
    }

    /// Whether it has ended, or is an arena whose time is up.
    pub(super) fn is_over(&self) -> bool {
        self.state().has_ended() || self.tournament().ends.is_some_and(|ends| self.now >= ends)
    }

    pub(super) async fn save_entrant(&mut self, entrant: &Entrant) -> Result<()> {
        let is_current = entrant.status.is_current_in(self.state());
        Ok(self.transaction.save_entrant(self.id, entrant, is_current).await?)
    }

    /// Changes the status of an entrant who is then to be saved, and has them told.
    pub(super) fn set_status(&mut self, entrant: &mut Entrant, status: EntrantStatus) {
        entrant.status = status;
        self.statuses.insert(entrant.player.id, status);
    }

    /// Takes an entrant, who is then to be saved or deleted, out of the standings.
    pub(super) fn strike_off(&mut self, entrant: &mut Entrant, status: EntrantStatus) {
        self.set_status(entrant, status);
        self.stored.tournament.players -= u32::from(entrant.sort_key.take().is_some());
    }

    /// Leaves no trace of an entry, before the start.
    pub(super) async fn drop_entry(&mut self, mut entrant: Entrant) -> Result<()> {
        self.strike_off(&mut entrant, EntrantStatus::Withdrawn);
        Ok(self.transaction.delete_entrant(self.id, entrant.player.id).await?)
    }

    /// Starts an open tournament. False if it is a knockout with too few players, which stays open.
    pub(super) async fn begin(&mut self) -> Result<bool> {
        if self.is_knockout() && !self.draw_bracket().await? {
            return Ok(false);
        }
        self.set_state(TournamentState::Running).await.map(|()| true)
    }

    pub(super) async fn set_state(&mut self, state: TournamentState) -> Result<()> {
        self.statuses.extend(self.transaction.entrant_statuses(self.id).await?);
        self.stored.tournament.state = state;
        if state.has_ended() {
            self.stored.tournament.ended = Some(self.now);
            self.transaction.release_entrants(self.id).await?;
        }
        self.award_trophies().await
    }

    /// To the podium as it now stands, if the tournament has finished.
    pub(super) async fn award_trophies(&mut self) -> Result<()> {
        if self.state() != TournamentState::Finished {
            return Ok(());
        }
        self.transaction.take_back_trophies(self.id).await?;
        let mut podium: Vec<_> = (1..).zip(self.transaction.standings(self.id, None, PODIUM).await?).collect();
        podium.dedup_by_key(|(_, entrant)| entrant.sort_key);
        for (rank, entrant) in podium {
            if let Some(sort_key) = entrant.sort_key.filter(|_| self.is_knockout() || entrant.score.points > 0) {
                self.transaction.award_trophy(self.id, sort_key, rank).await?;
            }
        }
        Ok(())
    }

    /// Counts a batch of the results that have arrived, each exactly once. Says whether there may be more.
    pub(super) async fn count_results(&mut self) -> Result<bool> {
        if self.state() != TournamentState::Running {
            return Ok(false);
        }
        let games = self.transaction.take_uncounted_games(self.id, RESULTS_AT_A_TIME).await?;
        if games.is_empty() {
            return Ok(false);
        }
        if self.is_knockout() {
            self.count_in_bracket(&games).await?;
        } else {
            self.count_in_arena(&games).await?;
        }
        Ok(games.len() == RESULTS_AT_A_TIME as usize)
    }

    /// By their ids.
    pub(super) async fn entrants(&mut self, players: &[PlayerId]) -> Result<HashMap<PlayerId, Entrant>> {
        let entrants = self.transaction.entrants(self.id, players).await?;
        Ok(entrants.into_iter().map(|entrant| (entrant.player.id, entrant)).collect())
    }
}
