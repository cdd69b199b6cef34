//! Whether the enemy is one of those who line their ships up along the edges.

use super::belief::{Chance, same_length};
use crate::{
    Sight,
    places::{self, Place},
};

/// The odds, before any shot, that the enemy hugs the edges.
const ODDS_OF_A_HUGGER: f32 = 0.03;
const HUGGER: Taste = Taste { edge_liking: 20.0 };

/// What a shooter assumes about the way that the enemy lays a fleet out.
#[derive(Clone, Copy)]
pub enum Habit {
    Uniform,
    MayHugEdges,
}

/// How many times likelier than any other the enemy is to pick a place along an edge.
pub struct Taste {
    edge_liking: f32,
}

impl Habit {
    /// Weighs a hugger against a uniform enemy, by the wrecks and by the places still `possible` for the rest.
    pub fn taste(self, sight: &Sight, possible: &[Chance]) -> Taste {
        let Habit::MayHugEdges = self else { return Taste { edge_liking: 1.0 } };
        let at_first = |place: &Place| HUGGER.mean_liking(places::of_length(&sight.rules, place.ship.len).iter());
        let mut odds = ODDS_OF_A_HUGGER;
        for wreck in &sight.wrecks {
            let liking = HUGGER.mean_liking(wreck.places.iter().copied());
            odds *= wreck.places.first().map_or(1.0, |place| liking / at_first(place));
        }
        // A hugger's likings add up to more than a uniform enemy's ones, and must be scaled to mix with them.
        let mut scale = 0.0;
        for chances in possible.chunk_by(same_length) {
            let ships = sight.afloat.iter().filter(|&&len| len == chances[0].place.ship.len).count() as f32;
            let liking = HUGGER.mean_liking(chances.iter().map(|chance| chance.place));
            odds *= (liking / at_first(chances[0].place)).powf(ships);
            scale += ships / sight.afloat.len() as f32 / liking;
        }
        Taste { edge_liking: (1.0 + odds * scale * HUGGER.edge_liking) / (1.0 + odds * scale) }
    }
}

impl Taste {
    pub fn liking(&self, place: &Place) -> f32 {
        if place.hugs_edge { self.edge_liking } else { 1.0 }
    }

    fn mean_liking<'a>(&self, places: impl ExactSizeIterator<Item = &'a Place>) -> f32 {
        let count = places.len() as f32;
        places.map(|place| self.liking(place)).sum::<f32>() / count
    }
}
