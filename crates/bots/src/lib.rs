//! Internal to Deepsix, with no stable API: the computer opponent, and the [`review`] of a battle.
//!
//! A shooter is handed a [`Sight`] and nothing else. A `Sight` is folded from protocol events and has no
//! room for a layout, so the computer knows only what a player in its seat may know.

pub mod arena;
mod belief;
mod habit;
mod hard;
mod hider;
mod place_set;
mod places;
pub mod review;
mod sight;
mod simple;

use deepsix_protocol::Level;
use deepsix_rules::{Layout, Rules, RulesError, Shot, Square};
use rand::{
    Rng, SeedableRng,
    rngs::{StdRng, Xoshiro256PlusPlus},
};
pub use sight::Sight;

/// The shooters' generator. It is one concrete type so that their loops compile in this crate, which
/// is optimised in every profile.
type ShooterRng = Xoshiro256PlusPlus;

/// A move that the rules will accept.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Move {
    Fire { step: u32, shots: Vec<Shot> },
    Radar { step: u32, at: Square },
}

/// The seat's next move, or `None` when it owes none.
pub fn choose_move(level: Level, sight: &Sight, rng: &mut impl Rng) -> Option<Move> {
    think(level, sight, &mut ShooterRng::from_rng(rng))
}

/// A legal layout in canonical form. Rules that were resolved from a `RulesSpec` never fail.
pub fn choose_layout(level: Level, rules: &Rules, rng: &mut impl Rng) -> Result<Layout, RulesError> {
    hider::hide(level, rules, &mut StdRng::from_rng(rng))
}

fn think(level: Level, sight: &Sight, rng: &mut ShooterRng) -> Option<Move> {
    let turn = sight.turn()?;
    match level {
        Level::Easy => simple::easy(sight, turn, rng),
        Level::Medium => simple::medium(sight, turn, rng),
        _ => hard::choose(sight, turn, rng).or_else(|| simple::medium(sight, turn, rng)),
    }
}
