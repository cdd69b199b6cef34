use deepsix_rules::{Board, Square};
use rand::RngExt;

use super::Chance;
use crate::{
    ShooterRng, Sight,
    places::{LENGTHS, Place},
    sight::Scan,
};

/// About how much likelier a scenario ends up for each hit that it has already explained.
const WORTH_OF_A_HIT: f64 = 6.0;
pub const MOST_SHIPS: usize = 15;

/// Some ships in their places: one way to explain what has been seen.
#[derive(Clone, Copy)]
pub struct Scenario {
    pub weight: f64,
    /// Where no further ship can lie.
    pub blocked: Board,
    pub ship_squares: Board,
    /// How many ships of each length are afloat and not placed.
    left_over: [u8; LENGTHS],
    /// The placed ships afloat, as indices of their chances.
    placed: [u16; MOST_SHIPS],
    placed_count: u8,
}

impl Scenario {
    pub fn new(sight: &Sight) -> Scenario {
        Scenario {
            weight: 1.0,
            blocked: sight.water(),
            ship_squares: Board::EMPTY,
            left_over: sight.afloat_by_length(),
            placed: [0; MOST_SHIPS],
            placed_count: 0,
        }
    }

    pub fn with_wreck(&self, place: &Place) -> Option<Scenario> {
        (!place.squares.intersects(self.blocked)).then(|| Scenario {
            blocked: self.blocked | place.keeps_clear,
            ship_squares: self.ship_squares | place.squares,
            ..*self
        })
    }

    pub fn with_ship(&self, index: usize, prior: &Chance) -> Option<Scenario> {
        let len = prior.place.len();
        let left_over = self.left_over[len].checked_sub(1)?;
        let mut next = self.with_wreck(prior.place)?;
        next.weight *= f64::from(prior.probability) * f64::from(self.left_over[len]);
        next.left_over[len] = left_over;
        next.placed[usize::from(self.placed_count)] = index as u16;
        next.placed_count += 1;
        Some(next)
    }

    pub fn with_water(&self, square: Square) -> Scenario {
        Scenario { blocked: self.blocked | Board::from_iter([square]), ..*self }
    }

    pub fn decides(&self, square: Square) -> bool {
        self.blocked.contains(square)
    }

    /// Whether the scan's count can still come out right.
    pub fn allows(&self, scan: &Scan) -> bool {
        let counted = (scan.squares & self.ship_squares).len();
        (counted..=counted + (scan.squares - self.blocked).len()).contains(&scan.count)
    }

    pub fn placed(&self) -> impl Iterator<Item = usize> + '_ {
        self.placed[..self.placed_count.into()].iter().map(|&index| index.into())
    }

    /// Each length that has ships not yet placed, with their number.
    pub fn left_over(&self) -> impl DoubleEndedIterator<Item = (usize, u8)> + use<> {
        self.left_over.into_iter().enumerate().filter(|&(_, ships)| ships > 0)
    }

    fn promise(&self, sight: &Sight) -> f64 {
        let counted: usize = sight.scans.iter().map(|scan| (scan.squares & sight.open & self.ship_squares).len()).sum();
        self.weight * WORTH_OF_A_HIT.powi(((self.ship_squares & sight.hits).len() + counted) as i32)
    }
}

/// Cuts the scenarios down to about `most`. The promising ones stay as they are, and of the rest a sample stays that
/// carries the weight of them all.
pub fn sift(mut scenarios: Vec<Scenario>, most: usize, sight: &Sight, rng: &mut ShooterRng) -> Vec<Scenario> {
    if scenarios.len() <= most {
        return scenarios;
    }
    let promises: Vec<f64> = scenarios.iter().map(|scenario| scenario.promise(sight)).collect();
    // Each round lowers the bar to use the slots that the scenarios above it leave empty.
    let bar = (0..4).fold(f64::INFINITY, |bar, _| {
        let below = promises.iter().filter(|&&promise| promise < bar);
        let slots = (most + below.clone().count()).saturating_sub(promises.len());
        below.sum::<f64>() / slots.max(1) as f64
    });
    let mut credit: f64 = rng.random();
    let mut odds = promises.iter().map(|promise| (promise / bar).min(1.0));
    scenarios.retain_mut(|scenario| {
        let odds = odds.next().unwrap_or(1.0);
        credit += odds;
        let stays = credit >= 1.0;
        if stays {
            credit -= 1.0;
            scenario.weight /= odds;
        }
        stays
    });
    scenarios
}
