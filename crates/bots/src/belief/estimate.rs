//! The quick estimate.
//!
//! Wrecks, hits and radar counts are explained one by one, in every possible way. Each way is a
//! [`Scenario`]. The ships that a scenario leaves over are spread over the room that it leaves them, each as if alone.

use deepsix_rules::{Board, Square};

use super::{
    Chance, candidates, same_length,
    scenario::{Scenario, sift},
    weighed,
};
use crate::{
    ShooterRng, Sight,
    places::{LENGTHS, Place},
};

pub struct Estimate {
    /// The candidates, each length's probabilities adding up to one.
    pub(super) priors: Vec<Chance>,
    pub(super) scenarios: Vec<Scenario>,
    /// Whether there were too many scenarios to keep them all.
    pub(super) is_sifted: bool,
    /// For each length, the unfound candidates' indices, squares and priors.
    unfound: [Vec<(usize, Board, f32)>; LENGTHS],
}

impl Estimate {
    /// Enough for a move.
    pub const SCENARIOS: usize = 200;

    /// From all the candidates, with enough scenarios for a move.
    pub fn of(sight: &Sight, liking: impl Fn(&Place) -> f32, rng: &mut ShooterRng) -> Estimate {
        Estimate::new(sight, candidates(sight), liking, Estimate::SCENARIOS, rng)
    }

    /// `liking` says how many times likelier than usual the enemy is to pick a place.
    pub fn new(
        sight: &Sight,
        mut priors: Vec<Chance>,
        liking: impl Fn(&Place) -> f32,
        most_scenarios: usize,
        rng: &mut ShooterRng,
    ) -> Estimate {
        for same_length in priors.chunk_by_mut(same_length) {
            let total: f32 = same_length.iter().map(|chance| liking(chance.place)).sum();
            same_length.iter_mut().for_each(|chance| chance.probability = liking(chance.place) / total);
        }
        let mut is_sifted = false;
        let mut keep_best = |mut scenarios: Vec<Scenario>| {
            scenarios.retain(|scenario| sight.scans.iter().all(|scan| scenario.allows(scan)));
            is_sifted |= scenarios.len() > most_scenarios;
            sift(scenarios, most_scenarios, sight, rng)
        };
        let mut scenarios = vec![Scenario::new(sight)];
        for wreck in &sight.wrecks {
            let with_wreck =
                |scenario: Scenario| wreck.places.iter().filter_map(move |place| scenario.with_wreck(place));
            scenarios = keep_best(scenarios.into_iter().flat_map(with_wreck).collect());
        }
        for square in sight.hits.squares().chain((sight.leads() - sight.hits).squares()) {
            if !scenarios.iter().all(|scenario| scenario.decides(square)) {
                scenarios = keep_best(explain(square, &scenarios, &priors, sight));
            }
        }
        let unfound = std::array::from_fn(|len| {
            let of_length = priors.iter().enumerate().filter(|(_, prior)| !prior.found && prior.place.len() == len);
            of_length.map(|(index, prior)| (index, prior.place.squares, prior.probability)).collect()
        });
        Estimate { priors, scenarios, is_sifted, unfound }
    }

    /// Every place that is still possible, shortest ships first. It is empty if no scenario was found.
    pub fn chances(&self) -> Vec<Chance> {
        let (weights, total) = self.weights();
        weighed(&self.priors, &weights, total)
    }

    /// Of each candidate, and of all scenarios together.
    pub(super) fn weights(&self) -> (Vec<f64>, f64) {
        let mut weights = vec![0.0; self.priors.len()];
        let mut total = 0.0;
        for scenario in &self.scenarios {
            let (weight, room) = self.weigh(scenario);
            if weight > 0.0 {
                total += weight;
                scenario.placed().for_each(|index| weights[index] += weight);
                for (len, ships) in scenario.left_over() {
                    let share = weight * f64::from(ships) / room[len];
                    self.free(scenario, len).for_each(|(index, prior)| weights[index] += share * f64::from(prior));
                }
            }
        }
        (weights, total)
    }

    /// A scenario's weight, and the share of each length's places that it leaves free.
    pub(super) fn weigh(&self, scenario: &Scenario) -> (f64, [f64; LENGTHS]) {
        let mut room = [1.0; LENGTHS];
        let mut weight = scenario.weight;
        for (len, ships) in scenario.left_over() {
            room[len] = self.free(scenario, len).map(|(_, prior)| prior).sum::<f32>().into();
            weight *= f64::powi(room[len], ships.into());
        }
        (weight, room)
    }

    /// The indices and priors of the candidates that a left-over ship of that length may have.
    pub(super) fn free(&self, scenario: &Scenario, len: usize) -> impl Iterator<Item = (usize, f32)> {
        let free = self.unfound[len].iter().filter(|(_, squares, _)| !squares.intersects(scenario.blocked));
        free.map(|&(index, _, prior)| (index, prior))
    }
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

#[cfg(test)]
mod tests;
