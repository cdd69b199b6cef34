//! Whether a shooter is searching along a lattice of diagonals, such as a chequerboard.

use deepsix_rules::{Board, Square, radar_area};

use crate::Sight;

/// A pattern survives a few shots beside it.
const SHARE_ON_THE_LATTICE: f32 = 0.85;

/// The squares of each lattice that the misses so far have followed, and that the longest ship can't slip through.
pub fn squares_in_pattern(sight: &Sight) -> Board {
    let grid = sight.rules.grid;
    // A miss beside a hit was following a ship, and says nothing of the search.
    let near_hits = sight.hits.squares().fold(Board::EMPTY, |near, at| near | radar_area(at, grid));
    let misses = Board::full(grid) - sight.open - near_hits;
    let mut pattern = Board::EMPTY;
    for spacing in 2..=sight.afloat.first().copied().unwrap_or_default() {
        for slope in [1, spacing - 1] {
            let diagonal = |at: Square| (at.row() + slope * at.column()) % spacing;
            for chosen in 0..spacing {
                let followed = misses.squares().filter(|&at| diagonal(at) == chosen).count();
                if followed as f32 >= SHARE_ON_THE_LATTICE * misses.len() as f32 {
                    pattern |= sight.open.squares().filter(|&at| diagonal(at) == chosen).collect();
                }
            }
        }
    }
    pattern
}
