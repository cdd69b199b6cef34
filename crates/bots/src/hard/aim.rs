//! Where the next cannon shot goes.

use deepsix_rules::{Board, Square};
use rand::RngExt;

use super::{
    belief::{Chance, heat},
    hunt::Hunt,
};
use crate::{
    ShooterRng,
    places::{HeatMap, cell},
};

/// A found ship is fired at while some square is at least this likely to hold it.
const WORTH_FOLLOWING: f32 = 0.1;
/// Only squares with this share of the best chance are tried when following a ship.
const CONTENDER: f32 = 0.25;
/// How much of a miss is forgiven where the hunt would have fired anyway.
const FORGIVEN: f32 = 0.96;

/// What the open squares offer to the next shot.
pub struct Prospects {
    pub open: Board,
    pub hunt: Hunt,
    /// The probability that each square holds a ship that has been found.
    found: HeatMap,
}

impl Prospects {
    pub fn new(chances: &[Chance], open: Board) -> Prospects {
        Prospects { open, hunt: Hunt::new(chances, open), found: heat(chances.iter().filter(|chance| chance.found)) }
    }

    /// How many squares of found ships the area should hold.
    pub fn found_in(&self, area: Board) -> f32 {
        area.squares().map(|at| self.found[cell(at)]).sum()
    }

    pub fn best_square(&self, rng: &mut ShooterRng) -> Option<Square> {
        let likeliest = self.open.squares().map(|at| self.found[cell(at)]).fold(0.0, f32::max);
        if likeliest < WORTH_FOLLOWING {
            return best_of(self.open, rng, |at| self.hunt.worth[cell(at)]);
        }
        let contenders = self.open.squares().filter(|&at| self.found[cell(at)] >= likeliest * CONTENDER).collect();
        best_of(contenders, rng, |at| self.hits_per_wasted_shot(at))
    }

    fn hits_per_wasted_shot(&self, at: Square) -> f32 {
        let hit = self.found[cell(at)];
        let waste = 1.0 - FORGIVEN * self.hunt.worth[cell(at)].sqrt();
        hit / ((1.0 - hit).max(0.001) * waste)
    }
}

/// The square with the highest score. The dice settle ties.
pub fn best_of(squares: Board, rng: &mut ShooterRng, score: impl Fn(Square) -> f32) -> Option<Square> {
    let scored = squares.squares().map(|at| (at, score(at) * (1.0 + 1e-4 * rng.random::<f32>())));
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}
