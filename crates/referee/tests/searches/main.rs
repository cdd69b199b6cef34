//! How many searches end in a battle on a small server, through the real pairing. `--nocapture` shows the figures.
#![allow(clippy::unwrap_used)]

mod evening;
mod people;

use std::env;

use evening::{Figures, simulate};
use people::Help;

const SEED: u64 = 6;
/// Few enough for a quick test. The assertions' bounds allow for the noise of this many.
const LEAST_SEARCHES: usize = 1000;

fn searches() -> usize {
    let Ok(text) = env::var("DEEPSIX_TEST_SEARCHES") else { return LEAST_SEARCHES };
    let searches = text.parse().ok().filter(|&searches| searches >= LEAST_SEARCHES);
    searches.unwrap_or_else(|| panic!("DEEPSIX_TEST_SEARCHES must be a number of at least {LEAST_SEARCHES}"))
}

#[test]
fn each_kind_of_help_ends_more_searches_in_a_battle() {
    for (an_hour, alone, with_all) in
        [(10, 0.02..0.12, 0.45..0.62), (30, 0.10..0.25, 0.66..0.82), (300, 0.55..0.72, 0.87..0.99)]
    {
        let shares = Help::ALL.map(|help| {
            let Figures { in_a_battle, waits_seconds } = simulate(searches(), an_hour, help, SEED);
            println!(
                "{an_hour} an hour, {help:?}: {:.1}%, mean and p95 wait {waits_seconds:.0?} s",
                100.0 * in_a_battle
            );
            in_a_battle
        });
        assert!(alone.contains(&shares[0]) && with_all.contains(&shares[4]), "{an_hour} an hour: {shares:?}");
        assert!(shares.is_sorted(), "{an_hour} an hour: {shares:?}");
    }
}

#[test]
fn a_seed_decides_a_run() {
    let run = |seed| simulate(100, 300, Help::Computer, seed);
    assert_eq!(run(SEED), run(SEED));
    assert_ne!(run(SEED), run(SEED + 1));
}
