//! Where the ships afloat may lie, and how likely each place is.
//!
//! Wrecks, hits and radar counts are explained one by one, in every possible way. Each way is a
//! [`Scenario`]. The ships that a scenario leaves over are spread evenly over the room that it leaves them.

use deepsix_rules::{Board, Square};

use super::{
    edge_bias::EnemyModel,
    scenario::{Scenario, sift},
};
use crate::{
    ShooterRng, Sight,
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

/// Every place that is still possible, shortest ships first. It is empty if no scenario was found.
pub fn chances(sight: &Sight, model: EnemyModel, rng: &mut ShooterRng) -> Vec<Chance> {
    let leads = leads(sight);
    let priors = priors(sight, model, leads);
    let mut scenarios = vec![Scenario::new(&sight.afloat, water(sight))];
    for wreck in &sight.wrecks {
        let placed =
            scenarios.iter().flat_map(|scenario| wreck.places.iter().filter_map(|place| scenario.with_wreck(place)));
        scenarios = sift(placed.collect(), sight, rng);
    }
    for square in sight.hits.squares().chain((leads - sight.hits).squares()) {
        if !scenarios.iter().all(|scenario| scenario.decides(square)) {
            scenarios = sift(explain(square, &scenarios, &priors, sight), sight, rng);
        }
    }
    weigh(&scenarios, &priors)
}

/// The hits, and the squares under a scan that counted more ship squares than have been hit since.
fn leads(sight: &Sight) -> Board {
    let unanswered = sight.scans.iter().filter(|scan| !scan.is_answered(sight.hits));
    unanswered.fold(sight.hits, |leads, scan| leads | (scan.squares & sight.open))
}

/// The closed squares that held no ship, and the rest of each scan whose count has all been hit.
fn water(sight: &Sight) -> Board {
    let answered = sight.scans.iter().filter(|scan| scan.is_answered(sight.hits));
    answered.fold(Board::full(sight.rules.grid) - sight.open, |water, scan| water | scan.squares) - sight.hits
}

/// The places that nothing rules out, each length's probabilities adding up to one.
fn priors(sight: &Sight, model: EnemyModel, leads: Board) -> Vec<Chance> {
    let ruled_out = sight.wrecks.iter().fold(water(sight), |out, wreck| out | wreck.surely_keeps_clear());
    let possible = |place: &&Place| {
        !place.squares.intersects(ruled_out)
            && place.squares.intersects(sight.open)
            && !(place.keeps_clear - place.squares).intersects(sight.hits)
    };
    let mut priors = Vec::with_capacity(1024);
    for len in (1..LENGTHS as u8).filter(|len| sight.afloat.contains(len)) {
        let places = places::of_length(&sight.rules, len).iter().filter(possible);
        priors.extend(places.map(|place| Chance { place, probability: 1.0, found: place.squares.intersects(leads) }));
    }
    let edge_bias = model.edge_bias(sight, &priors);
    for same_length in priors.chunk_by_mut(same_length) {
        let total: f32 = same_length.iter().map(|chance| edge_bias.weight(chance.place)).sum();
        same_length.iter_mut().for_each(|chance| chance.probability = edge_bias.weight(chance.place) / total);
    }
    priors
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

/// Splits each scenario that leaves the square undecided by what lies there.
fn explain(square: Square, scenarios: &[Scenario], priors: &[Chance], sight: &Sight) -> Vec<Scenario> {
    let covering: Vec<_> =
        priors.iter().enumerate().filter(|(_, prior)| prior.found && prior.place.squares.contains(square)).collect();
    let mut explained = Vec::with_capacity(scenarios.len() * 4);
    for scenario in scenarios {
        if scenario.decides(square) {
            explained.push(*scenario);
            continue;
        }
        explained.extend(covering.iter().filter_map(|&(index, prior)| scenario.with_ship(index, prior)));
        if !sight.hits.contains(square) {
            explained.push(scenario.with_water(square));
        }
    }
    explained
}

fn weigh(scenarios: &[Scenario], priors: &[Chance]) -> Vec<Chance> {
    let unfound: [Vec<(usize, Board, f32)>; LENGTHS] = std::array::from_fn(|len| {
        let of_length = priors.iter().enumerate().filter(|(_, prior)| !prior.found && prior.place.len() == len);
        of_length.map(|(index, prior)| (index, prior.place.squares, prior.probability)).collect()
    });
    let mut weights = vec![0.0; priors.len()];
    let mut total = 0.0;
    for scenario in scenarios {
        let free = |len: usize| unfound[len].iter().filter(|(_, squares, _)| !squares.intersects(scenario.blocked));
        let mut room = [1.0; LENGTHS];
        let mut weight = scenario.weight;
        for (len, ships) in scenario.left_over() {
            room[len] = free(len).map(|&(_, _, prior)| prior).sum::<f32>().into();
            weight *= f64::powi(room[len], ships.into());
        }
        if weight > 0.0 {
            total += weight;
            scenario.placed().for_each(|index| weights[index] += weight);
            for (len, ships) in scenario.left_over() {
                let share = weight * f64::from(ships) / room[len];
                free(len).for_each(|&(index, _, prior)| weights[index] += share * f64::from(prior));
            }
        }
    }
    let possible = priors.iter().zip(weights).filter(|&(_, weight)| weight > 0.0);
    possible.map(|(prior, weight)| Chance { probability: (weight / total) as f32, ..*prior }).collect()
}

#[cfg(test)]
mod tests;
