//! Arenas and knockouts.
//!
//! A result's path is the match's ending → its row in `tournament_games` → `director` → `arena` or `knockout` → the
//! entrants' rows. Every change is made under one lock, through `locked`.

mod arena;
mod battles;
mod cheats;
mod creating;
mod director;
mod entering;
mod knockout;
mod locked;
mod orders;
mod reading;

use std::{num::NonZeroU32, sync::Arc};

pub use cheats::void_arenas_of;
pub use creating::{check_minutes, check_tournament_name};
use deepsix_protocol::{PlayerId, RoomCode};
use deepsix_store::{Store, TournamentRef};
use derive_new::new;
pub use director::Director;
pub use locked::LockedTournament;
pub use orders::Order;

use crate::{
    accounts::SignUpPolicy,
    base::{
        Clock, Refusal, Result,
        limits::{Address, RateLimit},
    },
    bus::Bus,
    lobby::{Layouts, Lobby},
    matches::Matches,
};

#[derive(Clone, new)]
#[allow(clippy::too_many_arguments)]
pub struct Tournaments {
    store: Store,
    bus: Bus,
    clock: Clock,
    matches: Arc<Matches>,
    lobby: Lobby,
    layouts: Layouts,
    words: Arc<SignUpPolicy>,
    code_guesses: RateLimit<Address>,
    creations: RateLimit<PlayerId>,
    limits: TournamentLimits,
}

/// All but the last count the tournaments that have not ended.
#[derive(Clone, Copy)]
pub struct TournamentLimits {
    pub on_the_site: NonZeroU32,
    pub per_organiser: NonZeroU32,
    pub per_player: NonZeroU32,
    pub players_per_arena: NonZeroU32,
}

impl Tournaments {
    /// Reads an id, or else a code, which could be a guess.
    pub fn parse(&self, from: Address, typed: &str) -> Result<TournamentRef> {
        if let Ok(id) = typed.parse() {
            return Ok(TournamentRef::Id(id));
        }
        self.code_guesses.check(from)?;
        Ok(TournamentRef::Code(RoomCode::parse(typed).ok_or(Refusal::NoSuchTournament)?))
    }
}
