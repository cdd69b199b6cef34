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
fn sampling_errors(preset: Preset, level: Level, battles: u64, widest_count: usize) -> Vec<f32> {
    let rules = preset.rules();
    let mut errors = Vec::new();
    for seed in 0..battles {
        let rng = &mut StdRng::seed_from_u64(seed);
        let layouts = Seat::BOTH.map(|_| Layout::random(&rules, rng).unwrap());
        let mut sight = Sight::new(rules.clone(), Seat::Zero);
        for event in fight(&rules, [Shooter::Level(level); 2], &layouts, rng, seed).unwrap().events {
            sight.observe(&event.kind);
            let Some(count) = sight.turn().and_then(|_| Count::of(&sight, &candidates(&sight), widest_count)) else {
                continue;
            };
            let exact = heat(&count.chances(&candidates(&sight)));
            let effort = Effort { widest_count: 0, ..Effort::of_a_review(&rules) };
            let sampled = heat(&Posterior::of(&sight, effort, &mut ShooterRng::seed_from_u64(seed)).chances);
            errors.push(sight.open.squares().map(|at| (exact[cell(at)] - sampled[cell(at)]).abs()).fold(0.0, f32::max));
        }
    }
    errors.sort_by(f32::total_cmp);
    errors
}

#[test]
#[ignore]
fn measure() {
    for preset in Preset::RANKED.iter().chain(&[Preset::Russian8, Preset::Boxed]) {
        for level in [Level::Easy, Level::Hard] {
            let errors = sampling_errors(*preset, level, 6, 20_000);
            let n = errors.len();
            println!(
                "{preset} {level}: {n} median {} p95 {} max {}",
                errors[n / 2],
                errors[n * 95 / 100],
                errors[n - 1]
            );
        }
    }
}
