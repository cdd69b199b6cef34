//! The search for ships that have not been found.
//!
//! The likeliest square is not the best one. A battle lasts until its last ship is found, so the ships that
//! hide best count for more, and so do squares that fit a lattice which the shortest ship cannot slip through.

use deepsix_rules::{Board, Square};

use crate::{
    belief::{Chance, heat, same_length},
    places::{EMPTY_HEAT_MAP, HeatMap, LENGTHS, Place, cell, peak},
};

/// How steeply a ship's weight grows with the shots that it should take to find.
const URGENCY: f32 = 1.2;
/// What lying on the best lattice adds to a square's worth.
const LATTICE_BONUS: f32 = 0.15;
/// The discount on a place that the best square of all would try anyway.
const PICKED_UP_LATER: f32 = 0.4;

pub struct Hunt {
    /// What a shot at each square does for the search, from 0 to 1.
    pub worth: HeatMap,
    /// The unfound places, scaled so that those over the best square add up to 1.
    prizes: Vec<(&'static Place, f32)>,
}

impl Hunt {
    pub fn new(chances: &[Chance], open: Board) -> Hunt {
        let unfound: Vec<Chance> = chances.iter().filter(|chance| !chance.found).copied().collect();
        let mut worth = EMPTY_HEAT_MAP;
        let mut prizes = Vec::with_capacity(unfound.len());
        let mut shortest = None;
        for chances in unfound.chunk_by(same_length) {
            let heat = heat(chances);
            let ships: f32 = chances.iter().map(|chance| chance.probability).sum();
            let weight = (ships / peak(&heat)).powf(URGENCY);
            worth.iter_mut().zip(heat).for_each(|(worth, heat)| *worth += weight * heat);
            prizes.extend(chances.iter().map(|chance| (chance.place, weight * chance.probability)));
            if chances[0].place.len() > 1 {
                shortest.get_or_insert((chances[0].place.len(), heat));
            }
        }
        let best_square = peak(&worth);
        prizes.iter_mut().for_each(|(_, prize)| *prize /= best_square);
        let mut worth = favour_last_chances(&prizes, &worth.map(|worth| worth / best_square));
        if let Some((len, heat)) = shortest {
            best_lattices(len, &heat, open).for_each(|at| worth[cell(at)] *= 1.0 + LATTICE_BONUS);
        }
        let best = peak(&worth);
        Hunt { worth: worth.map(|worth| worth / best), prizes }
    }

    /// Whether every ship has been found.
    pub fn is_over(&self) -> bool {
        self.prizes.is_empty()
    }

    /// What searching the whole area is worth, in well-aimed shots.
    pub fn worth_of(&self, area: Board) -> f32 {
        self.prizes.iter().filter(|(place, _)| place.squares.intersects(area)).map(|&(_, prize)| prize).sum()
    }
}

/// Each square's prizes, less a share for those that a good square elsewhere would pick up later anyway.
fn favour_last_chances(prizes: &[(&Place, f32)], plain: &HeatMap) -> HeatMap {
    let mut worth = EMPTY_HEAT_MAP;
    for &(place, prize) in prizes {
        let (best, second) = place
            .cells()
            .map(|cell| plain[cell])
            .fold((0.0f32, 0.0f32), |(best, second), value| (best.max(value), second.max(best.min(value))));
        for cell in place.cells() {
            let elsewhere = if plain[cell] < best { best } else { second };
            worth[cell] += prize * (1.0 - PICKED_UP_LATER * elsewhere);
        }
    }
    worth
}

/// Every `len`th diagonal makes a lattice that crosses each place of that length once. So all lattices hold the
/// same heat, and the best holds it in the fewest squares.
fn best_lattices(len: usize, heat: &HeatMap, open: Board) -> impl Iterator<Item = Square> {
    let lattices_of = move |at: Square| {
        let (row, column) = (usize::from(at.row()), usize::from(at.column()));
        [(row + column) % len, len + (row + (len - 1) * column) % len]
    };
    let mut focus = [0.0; 2 * LENGTHS];
    for at in open.squares() {
        lattices_of(at).into_iter().for_each(|lattice| focus[lattice] += heat[cell(at)].powi(2));
    }
    let tied_for_best = peak(&focus) * 0.9999;
    open.squares().filter(move |&at| lattices_of(at).iter().any(|&lattice| focus[lattice] >= tied_for_best))
}
