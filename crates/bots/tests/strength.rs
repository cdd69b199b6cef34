//! Small seeded runs of the arena, with bounds wide enough for their size.

use deepsix_bots::arena::{Fleets, Shooter, Sinking, duel, sink};
use deepsix_protocol::Level;
use deepsix_rules::{Board, Preset, Seat};

const HARD: Shooter = Shooter::Level(Level::Hard);

fn sinkings(preset: Preset, shooter: Shooter, fleets: Fleets, count: u64) -> Vec<Sinking> {
    (0..count).map(|seed| sink(&preset.rules(), shooter, fleets, seed).expect("every move is legal")).collect()
}

fn mean(sinkings: &[Sinking], of: impl Fn(&Sinking) -> u32) -> f64 {
    f64::from(sinkings.iter().map(of).sum::<u32>()) / sinkings.len() as f64
}

fn mean_shots(shooter: Shooter, fleets: Fleets, count: u64) -> f64 {
    mean(&sinkings(Preset::Boxed, shooter, fleets, count), |sinking| sinking.shots)
}

#[test]
fn each_level_needs_the_shots_that_it_should() {
    for (level, expected) in [(Level::Easy, 65.0..80.0), (Level::Medium, 50.0..60.0), (Level::Hard, 42.0..45.0)] {
        let shots = mean_shots(Shooter::Level(level), Fleets::Uniform, 600);
        assert!(expected.contains(&shots), "{level} took {shots}");
    }
}

#[test]
fn each_level_beats_the_one_below_in_every_ranked_set() {
    for preset in Preset::RANKED {
        for levels in [[Level::Hard, Level::Medium], [Level::Medium, Level::Easy]] {
            let won = (0..100).filter(|&seed| duel(&preset.rules(), levels, seed).unwrap() == Some(Seat::Zero)).count();
            assert!(won >= 55, "{levels:?} under {preset}: {won} of 100");
        }
    }
}

#[test]
fn hard_learns_that_a_fleet_hugs_the_edges() {
    assert!(mean_shots(HARD, Fleets::Edges, 50) < 40.0);
}

#[test]
fn hard_hides_from_a_density_shooter_without_favourite_squares() {
    let hidden = sinkings(Preset::Boxed, Shooter::Density, Fleets::Hard, 600);
    assert!(mean(&hidden, |sinking| sinking.shots) > 45.7);
    for at in Board::full(10).squares() {
        let covered = mean(&hidden, |sinking| sinking.ship_squares.contains(at).into());
        assert!((0.07..0.3).contains(&covered), "{at} is covered in {covered} of layouts");
    }
}

#[test]
fn whole_layouts_show_hard_where_ships_that_may_not_touch_are_pushed() {
    let shots = mean(&sinkings(Preset::TenShips, HARD, Fleets::Edges, 40), |sinking| sinking.shots);
    assert!(shots < 31.5, "{shots}");
}

#[test]
fn fuel_saves_hard_more_than_a_third_of_its_turns() {
    let turns = |preset| mean(&sinkings(preset, HARD, Fleets::Uniform, 40), |sinking| sinking.turns);
    assert!(turns(Preset::Advanced) < turns(Preset::Classic) * 0.66);
}

#[test]
fn spreading_a_volley_saves_rounds() {
    let rounds = |shooter| mean(&sinkings(Preset::Salvo, shooter, Fleets::Uniform, 300), |sinking| sinking.turns);
    assert!(rounds(HARD) + 0.2 < rounds(Shooter::Density));
}
