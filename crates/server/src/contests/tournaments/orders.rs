//! What an organiser, or a moderator, does to a tournament.

use deepsix_protocol::{EntrantStatus, PlayerId, Tournament, TournamentState, http::TournamentChange};
use deepsix_referee::tournament::arena::end_of_pairing;
use deepsix_store::TournamentRef;

use super::{LockedTournament, Tournaments, check_tournament_name};
use crate::base::{Refusal, Result};

#[derive(Clone, Copy)]
pub enum Order {
    Start,
    Remove(PlayerId),
    Cancel,
}

impl Tournaments {
    /// Fails with `not_the_organiser` for anyone else.
    pub async fn order(&self, caller: PlayerId, which: TournamentRef, order: Order) -> Result<Tournament> {
        let mut locked = self.lock(which).await?;
        if locked.tournament().organiser.as_ref().is_none_or(|organiser| organiser.id != caller) {
            return Err(Refusal::NotTheOrganiser.into());
        }
        locked.obey(order).await?;
        locked.commit(&self.bus).await
    }
}

impl LockedTournament {
    /// An order that has been carried out already changes nothing.
    pub async fn obey(&mut self, order: Order) -> Result<()> {
        use TournamentState::*;
        self.count_results().await?;
        match (order, self.state()) {
            (Order::Start, Open) => self.start_early().await,
            (Order::Remove(player), Open | Running) => self.remove(player).await,
            (Order::Cancel, Open | Running) => self.set_state(Cancelled).await,
            (Order::Start, Running) | (Order::Cancel, Cancelled) => Ok(()),
            _ => Err(Refusal::TournamentOver.into()),
        }
    }

    async fn start_early(&mut self) -> Result<()> {
        let tournament = &mut self.stored.tournament;
        tournament.starts = tournament.starts.min(self.now);
        tournament.ends = end_of_pairing(tournament);
        if self.begin().await? { Ok(()) } else { Err(Refusal::TooFewEntrants.into()) }
    }

    async fn remove(&mut self, player: PlayerId) -> Result<()> {
        let mut entrant = self.transaction.entrant(self.id, player).await?.ok_or(Refusal::NoSuchPlayer)?;
        if self.is_knockout() && self.state() == TournamentState::Running {
            self.set_status(&mut entrant, EntrantStatus::Removed);
        } else {
            self.strike_off(&mut entrant, EntrantStatus::Removed);
        }
        self.save_entrant(&entrant).await
    }

    pub async fn is_in_the_standings(&mut self, player: PlayerId) -> Result<bool> {
        Ok(self.transaction.entrant(self.id, player).await?.is_some_and(|entrant| entrant.sort_key.is_some()))
    }

    /// For moderators alone.
    pub async fn change(&mut self, change: &TournamentChange) -> Result<()> {
        if let Some(rated) = change.rated.filter(|&rated| rated != self.tournament().rated) {
            self.check_can_become(rated).await?;
            self.stored.tournament.rated = rated;
        }
        let tournament = &mut self.stored.tournament;
        let name = change.name.as_deref().map(check_tournament_name).transpose()?;
        if let Some(name) = name.filter(|name| *name != tournament.name) {
            tournament.name = name;
            tournament.name_id = None;
        }
        tournament.listed = change.listed.unwrap_or(tournament.listed);
        Ok(())
    }

    async fn check_can_become(&mut self, rated: bool) -> Result<()> {
        if self.state() != TournamentState::Open {
            return Err(Refusal::TournamentStarted.into());
        }
        if rated && self.tournament().ruleset.is_none() {
            return Err(Refusal::NotARankedSet.into());
        }
        if rated && self.transaction.idle_entrants(self.id).await?.iter().any(|entrant| entrant.player.guest) {
            return Err(Refusal::GuestsEntered.into());
        }
        Ok(())
    }
}
