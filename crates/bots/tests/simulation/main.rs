//! How quickly ratings find skill when every match is a real battle. `--nocapture` shows the figures.
#![allow(clippy::unwrap_used)]

mod population;
mod skill;

use std::env;

use deepsix_rules::Seat;
use population::{Figures, Population};
use rand::{SeedableRng, rngs::StdRng};
use skill::{Skill, battle};

const SEED: u64 = 6;
const BUSY_MS: i64 = 500;
const NEAR_EMPTY_MS: i64 = 30_000;
/// Few enough for a quick test. The assertions' bounds allow for the noise of this many.
const LEAST_PLAYERS: usize = 100;

fn players() -> usize {
    let Ok(text) = env::var("DEEPSIX_TEST_PLAYERS") else { return LEAST_PLAYERS };
    let players = text.parse().ok().filter(|&players| players >= LEAST_PLAYERS);
    players.unwrap_or_else(|| panic!("DEEPSIX_TEST_PLAYERS must be a number of at least {LEAST_PLAYERS}"))
}

#[test]
fn more_skill_wins_more_often_but_not_always() {
    let battles = 2 * players();
    let rng = &mut StdRng::seed_from_u64(SEED);
    for (skills, expected) in [
        ([Skill::BEST, Skill::WORST], 0.88..0.99),
        ([Skill::BEST, Skill::MEDIAN], 0.65..0.85),
        ([Skill(0.5), Skill::MEDIAN], 0.52..0.75),
        ([Skill::MEDIAN, Skill(-0.5)], 0.52..0.75),
        ([Skill::MEDIAN, Skill::WORST], 0.73..0.92),
    ] {
        let won = (0..battles).filter(|_| battle(skills, rng) == Some(Seat::Zero)).count();
        let share = won as f64 / battles as f64;
        println!("{:?} beats {:?} in {won} of {battles}: {:.1}%", skills[0], skills[1], 100.0 * share);
        assert!(expected.contains(&share), "{skills:?}: {share}");
    }
}

#[test]
fn ratings_converge_on_skill_and_nobody_waits_long() {
    let mut population = Population::new(players(), SEED);
    let correlations = [10, 20, 30, 40, 50].map(|matches_each| {
        population.play(10, BUSY_MS);
        let correlation = population.rank_correlation();
        println!("rank correlation after {matches_each} matches a player: {correlation:.3}");
        correlation
    });
    let [after_10, .., after_50] = correlations;
    assert!(after_50 > 0.7 && after_50 > after_10 + 0.1, "{correlations:?}");

    let [busy, near_empty] = [BUSY_MS, NEAR_EMPTY_MS].map(|gap_ms| {
        let figures = population.play(4, gap_ms);
        let Figures { waits_seconds, gaps } = figures;
        println!("a player every {gap_ms} ms, as median, p95 and most: waits {waits_seconds:.1?} s, gaps {gaps:.0?}");
        figures
    });
    assert!(busy.waits_seconds[1] < 10.0 && busy.gaps[0] < 80.0, "{busy:?}");
    assert!(near_empty.waits_seconds[1] < 120.0 && near_empty.gaps[0] > busy.gaps[0], "{near_empty:?}");
}

#[test]
fn a_seed_decides_a_run() {
    let run = |seed| Population::new(20, seed).play(5, BUSY_MS);
    assert_eq!(run(SEED), run(SEED));
    assert_ne!(run(SEED), run(SEED + 1));
}
