//! How long a wave takes to pair 10,000 tickets: `cargo bench --bench pairing`.

use std::{collections::HashSet, hint::black_box, time::Instant};

use deepsix_protocol::PlayerId;
use deepsix_referee::pairing::{Candidate, Choice, pair};
use rand::{RngExt, SeedableRng, rngs::StdRng};

const TICKETS: usize = 10_000;
const RUNS: usize = 101;

fn main() {
    let mut rng = StdRng::seed_from_u64(6);
    let all_four = ["classic", "ten_ships", "salvo", "advanced"];
    for (name, spread, rulesets) in [
        ("spread ratings", 600.0, &all_four[..1]),
        ("equal ratings", 0.0, &all_four[..1]),
        ("four rule sets each", 600.0, &all_four),
    ] {
        let mut ticket = || Candidate {
            player: PlayerId::random(),
            bot: false,
            choices: Vec::from_iter(rulesets.iter().map(|ruleset| Choice {
                ruleset,
                rating: 1500.0 + rng.random_range(-spread..=spread),
                deviation: rng.random_range(45.0..350.0),
            })),
            rated: true,
            or_casual: false,
            since: -rng.random_range(0..60_000),
            last_opponent: None,
            suspect: rng.random_ratio(1, 20),
        };
        let candidates: Vec<_> = (0..TICKETS).map(|_| ticket()).collect();
        let blocks: HashSet<_> = candidates.windows(2).map(|two| (two[0].player, two[1].player)).collect();
        let run = || {
            let start = Instant::now();
            let pairs = pair(black_box(&candidates), &blocks, 0).len();
            (start.elapsed(), pairs)
        };
        let mut runs: Vec<_> = (0..RUNS).map(|_| run()).collect();
        runs.sort();
        let (median, pairs) = runs[RUNS / 2];
        let (worst, _) = runs[RUNS - 1];
        println!("{TICKETS} tickets, {name}: {pairs} pairs, median {median:.1?}, worst of {RUNS} {worst:.1?}");
    }
}
