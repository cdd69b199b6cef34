//! Players of known skill in the real queue, under the real ratings. `--nocapture` shows the figures.

use std::collections::{BinaryHeap, HashSet};

use deepsix_referee::{
    pairing::{Candidate, pair},
    ratings::{StoredRating, aged, newcomer, rate},
};
use deepsix_rules::Seat;
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::pairing::player;

const PLAYERS: usize = 1_000;
const WAVE_MS: i64 = 250;
const BATTLE_MS: i64 = 300_000;

struct Population {
    rng: StdRng,
    now: i64,
    /// On Elo's scale, about normal with a deviation of 200.
    skills: Vec<f64>,
    ratings: Vec<StoredRating>,
    last_opponents: Vec<Option<usize>>,
}

struct Figures {
    waits_seconds: Vec<f64>,
    gaps: Vec<f64>,
}

impl Population {
    fn new(seed: u64) -> Population {
        let mut rng = StdRng::seed_from_u64(seed);
        let skills = (0..PLAYERS).map(|_| (0..12).map(|_| rng.random_range(-100.0..100.0)).sum()).collect();
        Population { rng, now: 0, skills, ratings: vec![newcomer(0); PLAYERS], last_opponents: vec![None; PLAYERS] }
    }

    /// Plays that many matches, with each player resting so that one joins the queue every `gap_ms` on average.
    fn play(&mut self, matches: usize, gap_ms: i64) -> Figures {
        let longest_rest = 2 * (gap_ms * PLAYERS as i64 - BATTLE_MS);
        // Times are negated, which makes the heap give the earliest first.
        let mut returns: BinaryHeap<(i64, usize)> =
            (0..PLAYERS).map(|index| (-self.now - self.rng.random_range(0..longest_rest), index)).collect();
        let mut queue = Vec::new();
        let mut figures = Figures { waits_seconds: Vec::new(), gaps: Vec::new() };
        while figures.gaps.len() < matches {
            self.now += WAVE_MS;
            while returns.peek().is_some_and(|&(time, _)| -time <= self.now) {
                queue.extend(returns.pop().map(|(time, index)| (index, -time)));
            }
            let candidates: Vec<_> = queue.iter().map(|&(index, since)| self.candidate(index, since)).collect();
            let pairs = pair(&candidates, &HashSet::new(), self.now);
            for &[a, b] in &pairs {
                figures.gaps.push((candidates[a].rating - candidates[b].rating).abs());
                self.battle([queue[a].0, queue[b].0]);
                for (index, since) in [queue[a], queue[b]] {
                    figures.waits_seconds.push((self.now - since) as f64 / 1000.0);
                    returns.push((-self.now - BATTLE_MS - self.rng.random_range(0..longest_rest), index));
                }
            }
            let mut places = 0..;
            queue.retain(|_| !pairs.as_flattened().contains(&places.next().unwrap()));
        }
        figures.waits_seconds.sort_by(f64::total_cmp);
        figures.gaps.sort_by(f64::total_cmp);
        figures
    }

    fn candidate(&self, index: usize, since: i64) -> Candidate {
        let StoredRating { rating, deviation, .. } = aged(&self.ratings[index], self.now);
        let last_opponent = self.last_opponents[index].map(player);
        Candidate { player: player(index), rating, deviation, since, last_opponent, suspect: false }
    }

    fn battle(&mut self, [a, b]: [usize; 2]) {
        let chance = 1.0 / (1.0 + 10f64.powf((self.skills[b] - self.skills[a]) / 400.0));
        let winner = if self.rng.random_bool(chance) { Seat::Zero } else { Seat::One };
        [self.ratings[a], self.ratings[b]] = rate(&[self.ratings[a], self.ratings[b]], Some(winner), self.now);
        self.last_opponents[a] = Some(b);
        self.last_opponents[b] = Some(a);
    }

    /// Spearman's, between skill and rating.
    fn rank_correlation(&self) -> f64 {
        let ratings: Vec<f64> = self.ratings.iter().map(|rating| rating.rating).collect();
        let rank = |values: &[f64], index: usize| values.iter().filter(|&&other| other < values[index]).count() as f64;
        let squares: f64 = (0..PLAYERS).map(|index| (rank(&self.skills, index) - rank(&ratings, index)).powi(2)).sum();
        1.0 - 6.0 * squares / (PLAYERS * (PLAYERS * PLAYERS - 1)) as f64
    }
}

/// The median, the 95th percentile and the largest.
fn spread(sorted: &[f64]) -> [f64; 3] {
    [50, 95, 100].map(|percent| sorted[(sorted.len() - 1) * percent / 100])
}

#[test]
fn ratings_converge_on_skill_and_nobody_waits_long() {
    let mut population = Population::new(6);
    let mut correlations = Vec::new();
    for matches_each in [10, 20, 30, 40, 50] {
        population.play(10 * PLAYERS / 2, 500);
        correlations.push(population.rank_correlation());
        println!("rank correlation after {matches_each} matches a player: {:.3}", population.rank_correlation());
    }
    assert!(correlations.is_sorted() && correlations[4] >= 0.9, "{correlations:?}");

    let [busy, near_empty] = [500, 30_000].map(|gap_ms| {
        let figures = population.play(2_000, gap_ms);
        let waits = spread(&figures.waits_seconds);
        let gaps = spread(&figures.gaps);
        println!("a player every {gap_ms} ms, as median, p95 and most: waits {waits:.1?} s, gaps {gaps:.0?}");
        (waits, gaps)
    });
    assert!(busy.0[1] < 10.0 && busy.1[0] < 120.0);
    assert!(near_empty.0[1] < 120.0 && near_empty.1[0] > busy.1[0]);
}
