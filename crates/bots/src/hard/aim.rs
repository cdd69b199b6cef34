//! Where the next cannon shot goes.

use deepsix_rules::{Board, Square};
use rand::RngExt;

use super::hunt::Hunt;
use crate::{
    ShooterRng,
    belief::{Chance, heat},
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
    /// The highest of those on an open square.
    likeliest_found: f32,
}

impl Prospects {
    pub fn new(chances: &[Chance], open: Board) -> Prospects {
        let found = heat(chances.iter().filter(|chance| chance.found));
        let likeliest_found = open.squares().map(|at| found[cell(at)]).fold(0.0, f32::max);
        Prospects { open, hunt: Hunt::new(chances, open), found, likeliest_found }
    }

    /// How many squares of found ships the area should hold.
    pub fn found_in(&self, area: Board) -> f32 {
        area.squares().map(|at| self.found[cell(at)]).sum()
    }

    /// Whether there is no found ship to fire at.
    pub fn is_hunting(&self) -> bool {
        self.likeliest_found < WORTH_FOLLOWING
    }

    pub fn best_square(&self, rng: &mut ShooterRng) -> Option<Square> {
        best_of(self.open, rng, |at| self.score(at))
    }

    /// What a cannon shot there is worth, beside one at another square.
    pub fn score(&self, at: Square) -> f32 {
        if self.is_hunting() {
            self.hunt.worth[cell(at)]
        } else if self.found[cell(at)] >= self.likeliest_found * CONTENDER {
            self.hits_per_wasted_shot(at)
        } else {
            0.0
        }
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
