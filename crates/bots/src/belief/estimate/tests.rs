//! With two ships, and one of them found, the estimate has nothing to approximate. So it must agree with a count
//! of the layouts for which the rules would have given the same answers.

use deepsix_protocol::EventKind;
use deepsix_rules::{Battle, BattleEvent, Layout, Preset, Repeats, Rules, Seat, Ship, Shot, ShotRule, Wrecks};
use rand::SeedableRng;

use super::*;
use crate::{belief::heat, places::cell};

const TRUTH: [(&str, u8); 2] = [("C3", 3), ("F3", 2)];

fn two_ships() -> Rules {
    let mut rules = Preset::Quick7.rules();
    rules.fleet = vec![3, 2];
    rules.shots = ShotRule::OneShot;
    rules.repeats = Repeats::Waste;
    rules.advanced = true;
    rules
}

fn across(ships: [(&str, u8); 2]) -> Layout {
    Layout::new(
        ships.map(|(at, len)| Ship { at: at.parse().unwrap(), len, dir: deepsix_rules::Direction::Across }).into(),
    )
}

/// Seat 0's moves against the layout: `B2` fires and `?B2` scans.
fn answers(rules: &Rules, layout: &Layout, moves: &str) -> Option<Vec<BattleEvent>> {
    let mut battle = Battle::new(rules.clone(), &[layout.clone(), layout.clone()], Seat::Zero).ok()?;
    let mut to_move = battle.seats();
    to_move[0].fuel = 2;
    let answer = |word: &str| {
        battle.apply(&BattleEvent::TimedOut { seats: Vec::new(), next: Some(to_move) });
        match word.strip_prefix('?') {
            Some(at) => battle.radar(Seat::Zero, 0, at.parse().unwrap()).ok(),
            None => battle.fire(Seat::Zero, 0, &[Shot::cannon(word.parse().unwrap())]).ok()?.pop(),
        }
    };
    moves.split(' ').map(answer).collect()
}

fn assert_exact(rules: &Rules, truth: [(&str, u8); 2], moves: &str) {
    let seen = answers(rules, &across(truth), moves).unwrap();
    let mut sight = Sight::new(rules.clone(), Seat::Zero);
    seen.iter().for_each(|event| sight.observe(&EventKind::from_battle(event, None, [false; 2])));
    let rng = &mut ShooterRng::seed_from_u64(1);
    let believed = heat(&Estimate::of(&sight, |_| 1.0, rng).chances());

    let layouts =
        Ship::placements(3, 7).flat_map(|long| Ship::placements(2, 7).map(move |short| Layout::new(vec![long, short])));
    let agreeing: Vec<_> = layouts.filter(|layout| answers(rules, layout, moves).as_ref() == Some(&seen)).collect();
    for at in sight.open.squares() {
        let covering = agreeing.iter().filter(|layout| layout.ship_squares().contains(at)).count();
        let counted = covering as f32 / agreeing.len() as f32;
        assert!(
            (believed[cell(at)] - counted).abs() < 1e-4,
            "{at}: believed {}, counted {counted}",
            believed[cell(at)]
        );
    }
}

#[test]
fn hits_in_a_line_may_be_two_ships() {
    assert_exact(&two_ships(), TRUTH, "A1 E3 F3 E4");
}

#[test]
fn a_named_wreck_may_lie_either_way() {
    let mut rules = two_ships();
    rules.wrecks = Wrecks::Named;
    assert_exact(&rules, TRUTH, "E3 G3 F3");
}

#[test]
fn water_around_a_wreck_is_deduced_under_fog() {
    let mut rules = two_ships();
    rules.touching = false;
    rules.fog = true;
    assert_exact(&rules, [("C3", 3), ("B6", 2)], "B6 C6");
}

#[test]
fn radar_counts_hold_after_misses_and_other_scans() {
    assert_exact(&two_ships(), TRUTH, "?B2 B2 A1 ?A3 ?F6");
    assert_exact(&two_ships(), TRUTH, "D3 ?E4 ?G2 E4");
}
