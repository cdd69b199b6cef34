//! Taking a cheat out of arenas.

use std::collections::BTreeSet;

use deepsix_protocol::{EntrantStatus, PlayerId, UnixMs};
use deepsix_referee::tournament::Score;
use deepsix_rules::Seat;
use deepsix_store::{Game, Store, TournamentRef};

use super::{
    LockedTournament,
    arena::{score_after, set_score},
};
use crate::base::Result;

/// Voids the cheat's battles in the arenas that had not ended by `since`, and returns how many had counted.
/// Run again, it changes nothing.
pub async fn void_arenas_of(store: &Store, cheat: PlayerId, since: UnixMs, now: UnixMs) -> Result<u32> {
    let mut voided = 0;
    let arenas = store.read().await?.arenas_of(cheat, since).await?;
    for id in arenas {
        let transaction = store.begin().await?;
        let mut locked = LockedTournament::of(transaction, TournamentRef::Id(id), now).await?;
        voided += locked.void_games_of(cheat).await?;
        let (transaction, _) = locked.save().await?;
        transaction.commit().await?;
    }
    Ok(voided)
}

fn seat_in(game: &Game, player: PlayerId) -> Seat {
    if game.players[Seat::Zero] == player { Seat::Zero } else { Seat::One }
}

impl LockedTournament {
    async fn void_games_of(&mut self, cheat: PlayerId) -> Result<u32> {
        let Some(mut entrant) = self.transaction.entrant(self.id, cheat).await? else {
            return Ok(0);
        };
        self.strike_off(&mut entrant, EntrantStatus::Removed);
        self.save_entrant(&entrant).await?;

        let mut games = self.transaction.counted_games_of(self.id, cheat).await?;
        games.retain(|game| game.scores && game.results[0].is_played());
        self.transaction.void_games_of(self.id, cheat).await?;
        let opponents: BTreeSet<_> = games.iter().map(|game| game.players[seat_in(game, cheat).other()]).collect();
        for (player, mut opponent) in self.entrants(&Vec::from_iter(opponents)).await? {
            let own = self.transaction.counted_games_of(self.id, player).await?;
            let score =
                own.iter().fold(Score::default(), |score, game| score_after(score, game, seat_in(game, player)));
            set_score(&mut opponent, score);
            self.save_entrant(&opponent).await?;
        }
        self.award_trophies().await?;
        Ok(games.len() as u32)
    }
}
