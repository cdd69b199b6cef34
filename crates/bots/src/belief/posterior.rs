use deepsix_rules::{Board, Rules};
use rand::RngExt;

use super::{
    Chance, Estimate, candidates,
    counting::Count,
    heat,
    sampling::{Sampler, Tally},
    squares_of, weighed,
};
use crate::{ShooterRng, Sight, places::cell};

/// With fewer scenarios left of many, or fewer effective draws, the chances are rough.
const FEW: usize = 20;

/// Its layouts can usually be counted, given the time.
pub fn is_small(rules: &Rules) -> bool {
    rules.grid <= 8
}

/// Bounds on the work for one position. They are counts and not times, so the answer doesn't depend on the machine.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The widest graph with which layouts are counted.
    pub widest_count: usize,
    pub scenarios: usize,
    /// For a second try, where few of those survive.
    pub most_scenarios: usize,
    /// Layouts are drawn this many at a time, until they say as much as half so many of equal weight.
    pub draws: usize,
    pub most_rounds: usize,
}

impl Effort {
    pub const OF_A_MOVE: Effort = Effort {
        widest_count: 0,
        scenarios: Estimate::SCENARIOS,
        most_scenarios: Estimate::SCENARIOS,
        draws: 200,
        most_rounds: 2,
    };

    pub fn of_a_review(rules: &Rules) -> Effort {
        // Ships that may not touch get in each other's way far more, and so are harder to sample.
        let (widest_count, draws) = if rules.touching { (100, 1500) } else { (2000, 4000) };
        Effort {
            widest_count: if is_small(rules) { 100_000 } else { widest_count },
            scenarios: 1000,
            most_scenarios: 8000,
            draws,
            most_rounds: 10,
        }
    }
}

/// The chances of the places, with every legal layout equally likely.
pub struct Posterior {
    /// Shortest ships first.
    pub chances: Vec<Chance>,
    /// No ship can be on an open square outside these. It may be that none can be on some inside, unless the layouts were counted.
    pub possible: Board,
    /// The highest chance that can be claimed for a square. What a sample has lost can make a doubtful one look certain.
    pub ceiling: f64,
    /// Whether no way was found to explain what has been seen, so that the chances only avoid the water.
    pub is_guess: bool,
    source: Source,
}

enum Source {
    Counted(Count),
    Sampled(Box<Sampler>),
}

impl Posterior {
    pub fn of(sight: &Sight, effort: Effort, rng: &mut ShooterRng) -> Posterior {
        let candidates = candidates(sight);
        if let Some(count) = Count::of(sight, &candidates, effort.widest_count) {
            let chances = count.chances(&candidates);
            let possible = squares_of(&chances) & sight.open;
            return Posterior { chances, possible, ceiling: 1.0, is_guess: false, source: Source::Counted(count) };
        }
        let mut estimate = Estimate::new(sight, candidates.clone(), |_| 1.0, effort.scenarios, rng);
        if has_dwindled(&estimate) && effort.most_scenarios > effort.scenarios {
            estimate = Estimate::new(sight, candidates, |_| 1.0, effort.most_scenarios, rng);
        }
        let sampler = Sampler::new(sight, estimate);
        let estimate = &sampler.estimate;
        let sampled = sample(&sampler, effort, rng);
        let is_guess = sampled.is_none();
        let (chances, draws) = sampled.unwrap_or_else(|| (guess(sight, &estimate.priors), 0.0));
        let ceiling = match estimate.is_sifted {
            _ if draws < FEW as f64 => 0.9,
            true => 0.999,
            false => 1.0,
        };
        let possible = squares_of(if estimate.is_sifted { &estimate.priors } else { &chances }) & sight.open;
        Posterior { chances, possible, ceiling, is_guess, source: Source::Sampled(Box::new(sampler)) }
    }

    /// The ship squares of up to `most` layouts, with their weights, for questions about several squares at once.
    pub fn layouts(&self, most: usize, rng: &mut ShooterRng) -> Vec<(Board, f64)> {
        let layouts = match &self.source {
            Source::Counted(count) => count.layouts(most, rng).into_iter().map(|squares| (squares, 1.0)).collect(),
            Source::Sampled(sampler) => sampler.layouts(most, rng),
        };
        if !layouts.is_empty() {
            return layouts;
        }
        // The grid is too crowded for any draw to succeed, so its squares are taken to be independent.
        let heat = heat(&self.chances);
        (0..most)
            .map(|_| (self.possible.squares().filter(|&at| rng.random::<f32>() < heat[cell(at)]).collect(), 1.0))
            .collect()
    }
}

fn has_dwindled(estimate: &Estimate) -> bool {
    estimate.is_sifted && estimate.scenarios.len() < FEW
}

fn guess(sight: &Sight, priors: &[Chance]) -> Vec<Chance> {
    let ships = sight.afloat_by_length();
    let for_all_ships = |prior: &Chance| prior.probability * f32::from(ships[prior.place.len()]);
    priors.iter().map(|prior| Chance { probability: for_all_ships(prior), ..*prior }).collect()
}

/// The chances and the effective number of draws behind them, unless there is no scenario to draw from.
fn sample(sampler: &Sampler, effort: Effort, rng: &mut ShooterRng) -> Option<(Vec<Chance>, f64)> {
    let priors = &sampler.estimate.priors;
    let (estimated, estimated_total) = sampler.estimate.weights();
    if estimated_total == 0.0 {
        return None;
    }
    let mut tally = Tally::new(priors.len());
    for _ in 0..effort.most_rounds {
        sampler.add_to(&mut tally, effort.draws, rng);
        if tally.effective_draws() * 2.0 >= effort.draws as f64 {
            break;
        }
    }
    // The estimate counts as one more draw. So no place is missed by bad luck, and it stands in if few draws succeed.
    let draws = tally.effective_draws();
    let per_weight = if draws > 0.0 { draws / tally.total } else { 0.0 };
    let weights =
        tally.weights.iter().zip(estimated).map(|(drawn, estimated)| drawn * per_weight + estimated / estimated_total);
    Some((weighed(priors, &weights.collect::<Vec<_>>(), draws + 1.0), draws))
}
