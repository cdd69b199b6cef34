//! Joining a tournament, and leaving it.

use deepsix_protocol::{EntrantStatus, Player, PlayerId, TournamentId, TournamentState};
use deepsix_referee::{
    ratings::newcomer,
    tournament::{Score, bracket},
};
use deepsix_rules::Preset;
use deepsix_store::{Entrant, TournamentRef};

use super::{LockedTournament, TournamentLimits, Tournaments};
use crate::{
    base::{Refusal, Result},
    bus::TournamentEntry,
};

impl Tournaments {
    pub async fn join(&self, player: PlayerId, which: TournamentRef) -> Result<TournamentId> {
        let mut locked = self.lock(which).await?;
        locked.join(player, self.limits).await?;
        Ok(locked.commit(&self.bus).await?.id)
    }

    pub async fn leave(&self, player: PlayerId, which: TournamentRef) -> Result<TournamentId> {
        let mut locked = self.lock(which).await?;
        locked.leave(player).await?;
        Ok(locked.commit(&self.bus).await?.id)
    }

    /// The tournaments that the player is in, and these others too.
    pub async fn entries_of(&self, player: PlayerId, mut ids: Vec<TournamentId>) -> Result<Vec<TournamentEntry>> {
        let mut connection = self.store.read().await?;
        ids.extend(connection.current_entries(&[player]).await?.iter().map(|entry| entry.tournament));
        ids.sort_unstable();
        ids.dedup();
        let mut entries = Vec::new();
        for id in ids {
            // The version is read first, so that it is never newer than the status.
            let Some(stored) = connection.tournament(TournamentRef::Id(id)).await? else { continue };
            let status = connection.entrant(id, player).await?.map_or(EntrantStatus::Withdrawn, |own| own.status);
            entries.push(TournamentEntry { tournament: stored.tournament, version: stored.version, status });
        }
        Ok(entries)
    }
}

impl LockedTournament {
    async fn join(&mut self, player: PlayerId, limits: TournamentLimits) -> Result<()> {
        // Or a forfeit that is counted later would pause one who has just returned.
        self.count_results().await?;
        if self.is_over() {
            return Err(Refusal::TournamentOver.into());
        }
        let mut entrant = match self.transaction.entrant(self.id, player).await? {
            Some(entrant) if entrant.status.is_out() => return Err(Refusal::OutOfTournament.into()),
            Some(entrant) => entrant,
            None => self.admit(player, limits).await?,
        };
        self.set_status(&mut entrant, EntrantStatus::Active);
        self.save_entrant(&entrant).await
    }

    async fn admit(&mut self, id: PlayerId, limits: TournamentLimits) -> Result<Entrant> {
        let player = self.transaction.lock_players(&[id]).await?.pop().ok_or(Refusal::CallerDeleted)?.player;
        self.check_admits(&player, limits)?;
        let most = limits.per_player.get();
        if self.transaction.current_entries(&[id]).await?.len() >= most as usize {
            return Err(Refusal::TooManyEntries(most).into());
        }
        self.stored.joins += 1;
        self.stored.tournament.players += 1;
        let mut entrant = Entrant {
            player,
            is_barred: false,
            number: self.stored.joins,
            status: EntrantStatus::Active,
            score: Score::default(),
            sort_key: Some(Score::default().sort_key()),
            seed_key: 0,
            match_id: None,
            last_opponent: None,
            idle_since: None,
            stood_up: false,
            trophy: None,
        };
        self.seed(std::slice::from_mut(&mut entrant)).await?;
        Ok(entrant)
    }

    fn check_admits(&self, player: &Player, limits: TournamentLimits) -> Result<(), Refusal> {
        let tournament = self.tournament();
        let most = if self.is_knockout() { *bracket::SIZES.end() as u32 } else { limits.players_per_arena.get() };
        if self.is_knockout() && tournament.state != TournamentState::Open {
            Err(Refusal::TournamentStarted)
        } else if player.bot != tournament.bots {
            Err(if tournament.bots { Refusal::OnlyForBots } else { Refusal::OnlyForPeople })
        } else if player.guest && tournament.rated {
            Err(Refusal::AccountRequired)
        } else if tournament.players >= most {
            Err(Refusal::TournamentFull(most))
        } else {
            Ok(())
        }
    }

    /// Gives each the key that sorts them by their rating as it is now, and then by who joined first.
    pub(super) async fn seed(&mut self, entrants: &mut [Entrant]) -> Result<()> {
        let pool = self.stored.tournament.ruleset.as_deref().unwrap_or(Preset::Classic.name());
        let players: Vec<_> = entrants.iter().map(|entrant| entrant.player.id).collect();
        let ratings = self.transaction.ratings_in(&players, pool).await?;
        for entrant in entrants {
            let rating = ratings.get(&entrant.player.id).copied().unwrap_or(newcomer(self.now)).rating;
            entrant.seed_key = i64::from(entrant.number) - (((rating * 100.0) as i64) << 32);
        }
        Ok(())
    }

    async fn leave(&mut self, player: PlayerId) -> Result<()> {
        // A final that has just been won stays won.
        self.count_results().await?;
        let entrant = self.transaction.entrant(self.id, player).await?;
        let Some(mut entrant) = entrant.filter(|entrant| entrant.status.is_current_in(self.state())) else {
            return Ok(());
        };
        if self.state() == TournamentState::Open {
            return self.drop_entry(entrant).await;
        }
        self.set_status(
            &mut entrant,
            if self.is_knockout() { EntrantStatus::Withdrawn } else { EntrantStatus::Paused },
        );
        self.save_entrant(&entrant).await
    }
}
