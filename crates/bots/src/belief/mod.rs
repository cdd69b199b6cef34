//! Where the ships afloat may lie, and how likely each place is.
//!
//! An [`Estimate`] is quick, takes the unfound ships to be independent, and can allow for a hider's habits. A
//! [`Posterior`] gives every legal layout the same weight: it counts them where it can, and else samples them.

mod counting;
mod estimate;
mod posterior;
mod sampling;
mod scenario;

use deepsix_rules::Board;
pub use estimate::Estimate;
pub use posterior::{Effort, Posterior, is_small};

use crate::{
    Sight,
    places::{self, EMPTY_HEAT_MAP, HeatMap, LENGTHS, Place},
};

/// A place that a ship afloat may have.
#[derive(Clone, Copy)]
pub struct Chance {
    pub place: &'static Place,
    pub probability: f32,
    /// Whether a ship here has given itself away, by a hit or on the radar.
    pub found: bool,
}

/// The places that nothing rules out by itself, shortest ships first. They are yet to be weighed.
pub fn candidates(sight: &Sight) -> Vec<Chance> {
    let leads = sight.leads();
    let ruled_out = sight.wrecks.iter().fold(sight.water(), |out, wreck| out | wreck.surely_keeps_clear());
    let possible = |place: &&Place| {
        !place.squares.intersects(ruled_out) && place.squares.intersects(sight.open) && !place.touches(sight.hits)
    };
    let mut candidates = Vec::with_capacity(1024);
    for len in (1..LENGTHS as u8).filter(|len| sight.afloat.contains(len)) {
        let places = places::of_length(&sight.rules, len).iter().filter(possible);
        candidates.extend(places.map(|place| Chance {
            place,
            probability: 1.0,
            found: place.squares.intersects(leads),
        }));
    }
    candidates
}

pub fn same_length(a: &Chance, b: &Chance) -> bool {
    a.place.len() == b.place.len()
}

/// How many ships the chances put on each square.
pub fn heat<'a>(chances: impl IntoIterator<Item = &'a Chance>) -> HeatMap {
    let mut heat = EMPTY_HEAT_MAP;
    chances.into_iter().for_each(|chance| chance.place.add_to(&mut heat, chance.probability));
    heat
}

fn squares_of(chances: &[Chance]) -> Board {
    chances.iter().fold(Board::EMPTY, |squares, chance| squares | chance.place.squares)
}

/// The candidates that have any weight, each with its share of `total`.
fn weighed(candidates: &[Chance], weights: &[f64], total: f64) -> Vec<Chance> {
    let possible = candidates.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0);
    possible.map(|(candidate, weight)| Chance { probability: (weight / total) as f32, ..*candidate }).collect()
}

#[cfg(test)]
mod tests;
