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

/// Bounds on the work for one position. They are counts and not times, so the answer doesn't depend on the machine.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The widest graph with which layouts are counted.
    pub widest_count: usize,
    pub scenarios: usize,
    /// Layouts are drawn this many at a time, until they say as much as half so many of equal weight.
    pub draws: usize,
    pub most_rounds: usize,
    /// For [`Posterior::layouts`].
    pub layouts: usize,
}

impl Effort {
    pub fn of_a_review(rules: &Rules) -> Effort {
        // Ships that may not touch get in each other's way far more, and so are harder to sample.
        let (widest_count, draws) = if rules.touching { (100, 1500) } else { (2000, 4000) };
        let is_small = rules.grid <= 8;
        Effort {
            widest_count: if is_small { 100_000 } else { widest_count },
            scenarios: 1000,
            draws,
            most_rounds: 10,
            layouts: if is_small { 50_000 } else { 10_000 },
        }
    }
}

/// The chances of the places, with every legal layout equally likely.
pub struct Posterior {
    /// Shortest ships first.
    pub chances: Vec<Chance>,
    /// No ship can be on an open square outside these. It may be that none can be on some inside, unless the layouts were counted.
    pub possible: Board,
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
            return Posterior { possible: squares_of(&chances) & sight.open, chances, source: Source::Counted(count) };
        }
        let sampler = Sampler::new(sight, Estimate::new(sight, candidates, |_| 1.0, effort.scenarios, rng));
        let chances = sample(sight, &sampler, effort, rng);
        let estimate = &sampler.estimate;
        let possible = squares_of(if estimate.is_sifted { &estimate.priors } else { &chances });
        Posterior { possible: possible & sight.open, chances, source: Source::Sampled(Box::new(sampler)) }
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

fn sample(sight: &Sight, sampler: &Sampler, effort: Effort, rng: &mut ShooterRng) -> Vec<Chance> {
    let priors = &sampler.estimate.priors;
    let (estimated, estimated_total) = sampler.estimate.weights();
    if estimated_total == 0.0 {
        let ships = sight.afloat_by_length();
        let weights = priors.iter().map(|prior| f64::from(prior.probability) * f64::from(ships[prior.place.len()]));
        return weighed(priors, &weights.collect::<Vec<_>>(), 1.0);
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
    weighed(priors, &weights.collect::<Vec<_>>(), draws + 1.0)
}
