//! Whether the enemy is one of those who line their ships up along the edges.

use crate::{
    Sight,
    belief::{Chance, same_length},
    places::{self, Place},
};

/// The odds, before any shot, that the enemy hugs the edges.
const ODDS_OF_A_HUGGER: f32 = 0.03;
const HUGGER: EdgeBias = EdgeBias { edge_weight: 20.0 };

/// How many times likelier than any other the enemy is to pick a place along an edge.
pub struct EdgeBias {
    edge_weight: f32,
}

impl EdgeBias {
    /// Weighs a hugger against a uniform enemy, by the wrecks and by the places still `possible` for the rest.
    pub fn judge(sight: &Sight, possible: &[Chance]) -> EdgeBias {
        let at_first = |place: &Place| HUGGER.mean_weight(places::of_length(&sight.rules, place.ship.len).iter());
        let mut odds = ODDS_OF_A_HUGGER;
        for wreck in &sight.wrecks {
            let weight = HUGGER.mean_weight(wreck.places.iter().copied());
            odds *= wreck.places.first().map_or(1.0, |place| weight / at_first(place));
        }
        // A hugger's weights add up to more than a uniform enemy's ones, and must be scaled to mix with them.
        let mut scale = 0.0;
        for chances in possible.chunk_by(same_length) {
            let ships = sight.afloat.iter().filter(|&&len| len == chances[0].place.ship.len).count() as f32;
            let weight = HUGGER.mean_weight(chances.iter().map(|chance| chance.place));
            odds *= (weight / at_first(chances[0].place)).powf(ships);
            scale += ships / sight.afloat.len() as f32 / weight;
        }
        EdgeBias { edge_weight: (1.0 + odds * scale * HUGGER.edge_weight) / (1.0 + odds * scale) }
    }

    /// Whether the enemy may as well be taken to be uniform.
    pub fn is_slight(&self) -> bool {
        self.edge_weight < 3.0
    }

    pub fn weight(&self, place: &Place) -> f32 {
        if place.hugs_edge { self.edge_weight } else { 1.0 }
    }

    fn mean_weight<'a>(&self, places: impl ExactSizeIterator<Item = &'a Place>) -> f32 {
        let count = places.len() as f32;
        places.map(|place| self.weight(place)).sum::<f32>() / count
    }
}
