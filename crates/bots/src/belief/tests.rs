//! The count against published figures, and the sampler against the count.

use deepsix_protocol::Level;
use deepsix_rules::{Layout, Preset, Rules, Seat};
use rand::{SeedableRng, rngs::StdRng};

use super::{counting::Count, *};
use crate::{
    ShooterRng,
    arena::{Shooter, fight},
    places::cell,
};

fn count_of(sight: &Sight) -> Count {
    Count::of(sight, &candidates(sight), usize::MAX).unwrap()
}

fn empty_grid(grid: u8, fleet: &[u8], touching: bool) -> Sight {
    let mut rules = Rules::default();
    (rules.grid, rules.fleet, rules.touching) = (grid, fleet.to_vec(), touching);
    Sight::new(rules, Seat::Zero)
}

#[test]
fn the_count_gives_the_reference_values() {
    for (grid, fleet, touching, layouts) in [
        (4, &[3, 2][..], true, 264.0),
        (5, &[4, 3, 2], true, 9_024.0),
        (5, &[3, 3, 2, 2], true, 80_688.0),
        (6, &[4, 3, 3, 2], true, 633_432.0),
        (7, &[4, 3, 3, 2, 2, 2, 1, 1, 1, 1], false, 406_664.0),
    ] {
        assert_eq!(count_of(&empty_grid(grid, fleet, touching)).total(), layouts, "{fleet:?} on {grid}");
    }
}

#[test]
fn a_small_count_lists_each_layout_once() {
    let sight = empty_grid(4, &[3, 2], true);
    let count = count_of(&sight);
    let layouts = count.layouts(1000, &mut ShooterRng::seed_from_u64(1));
    assert_eq!(layouts.len(), 264);
    let heat = heat(&count.chances(&candidates(&sight)));
    for at in sight.open.squares() {
        let share = layouts.iter().filter(|ships| ships.contains(at)).count() as f32 / 264.0;
        assert!((share - heat[cell(at)]).abs() < 1e-6, "{at}");
    }
}

/// The worst square's error, in each position of seat 0's that can be counted.
fn sampling_errors(preset: Preset, level: Level, battles: u64) -> Vec<f32> {
    let rules = preset.rules();
    let mut errors = Vec::new();
    for seed in 0..battles {
        let rng = &mut StdRng::seed_from_u64(seed);
        let layouts = Seat::BOTH.map(|_| Layout::random(&rules, rng).unwrap());
        let mut sight = Sight::new(rules.clone(), Seat::Zero);
        for event in fight(&rules, [Shooter::Level(level); 2], &layouts, rng, seed).unwrap().events {
            sight.observe(&event.kind);
            let Some(count) = sight.turn().and_then(|_| Count::of(&sight, &candidates(&sight), 10_000)) else {
                continue;
            };
            let exact = heat(&count.chances(&candidates(&sight)));
            let effort = Effort::of_a_review(&rules);
            let sampled = heat(&Posterior::of(&sight, effort, &mut ShooterRng::seed_from_u64(seed)).chances);
            errors.push(sight.open.squares().map(|at| (exact[cell(at)] - sampled[cell(at)]).abs()).fold(0.0, f32::max));
        }
    }
    errors
}

/// `DEEPSIX_TEST_BATTLES=20` with `--nocapture` gives the figures for the manual.
#[test]
fn a_review_comes_close_to_the_count_on_the_full_grid() {
    let battles = std::env::var("DEEPSIX_TEST_BATTLES").map_or(1, |battles| battles.parse().unwrap());
    for (&preset, bound) in Preset::RANKED.iter().zip([0.015, 0.05, 0.015, 0.02]) {
        let mut errors = [Level::Easy, Level::Hard].map(|level| sampling_errors(preset, level, battles)).concat();
        errors.sort_by(f32::total_cmp);
        let [median, p95, worst] = [50, 95, 100].map(|percent| errors[(errors.len() - 1) * percent / 100]);
        println!("{preset}: {} positions, median {median:.4}, p95 {p95:.4}, worst {worst:.4}", errors.len());
        assert!(errors.len() >= 10 && p95 < bound, "{preset}");
    }
}
