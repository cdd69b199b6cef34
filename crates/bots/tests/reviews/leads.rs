//! Small seeded runs of what `deepsix arena leads` measures.

use deepsix_bots::{
    arena::{Fleets, Peek, Shooter, TrialError, learn, suspected_battle, suspected_of_a_repeat},
    review::peeking::{LISTED_AT, add_up},
};
use deepsix_protocol::Level::Hard;
use deepsix_rules::Preset;

/// The most evidence that a player had in the course of 40 battles.
fn most_evidence(battle: impl Fn(u64) -> Result<f64, TrialError>) -> f64 {
    let career = (0..40).scan(0.0, |evidence, seed| {
        *evidence = add_up(*evidence, battle(seed).unwrap());
        Some(*evidence)
    });
    career.fold(0.0, f64::max)
}

#[test]
fn one_who_peeks_at_a_shot_in_five_is_listed() {
    for rules in Preset::RANKED.iter().map(|preset| preset.rules()) {
        let cheat = Shooter::Peeking { level: Hard, picks: Peek::Any };
        assert!(most_evidence(|seed| suspected_battle(&rules, cheat, Fleets::Uniform, seed)) >= LISTED_AT, "{rules:?}");
    }
}

#[test]
fn honest_shooters_are_far_from_it_however_well_they_know_the_hider() {
    for rules in [Preset::Classic.rules(), Preset::TenShips.rules()] {
        let edges = learn(&rules, Fleets::Edges).unwrap();
        for (shooter, fleets) in [
            (Shooter::Level(Hard), Fleets::Uniform),
            (Shooter::Level(Hard), Fleets::Edges),
            (Shooter::Expecting { habit: &edges, apart: false }, Fleets::Edges),
        ] {
            let evidence = most_evidence(|seed| suspected_battle(&rules, shooter, fleets, seed));
            assert!(evidence < LISTED_AT / 2.0, "{shooter} at {fleets} fleets: {evidence}");
        }
        assert!(most_evidence(|seed| suspected_of_a_repeat(&rules, seed)) < LISTED_AT / 2.0);
    }
}

#[test]
fn no_three_battles_are_enough_and_honest_ones_clear_a_name() {
    assert!((0..3).fold(0.0, |evidence, _| add_up(evidence, 1000.0)) < LISTED_AT);
    let caught = (0..1000).fold(0.0, |evidence, _| add_up(evidence, 1000.0));
    assert_eq!((0..30).fold(caught, |evidence, _| add_up(evidence, -1.0)), 0.0);
}
