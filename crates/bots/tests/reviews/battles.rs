//! Battles to review.

use deepsix_bots::arena::{Shooter, fight};
use deepsix_protocol::{Event, EventKind, Next};
use deepsix_rules::{Battle, Board, Direction, Layout, Preset, Repeats, Rules, Seat, Ship, Shot, Weapon};
use rand::{SeedableRng, rngs::StdRng};

pub fn rules(preset: Preset, change: impl FnOnce(&mut Rules)) -> Rules {
    let mut rules = preset.rules();
    change(&mut rules);
    rules
}

/// Between uniform fleets.
pub fn played(rules: &Rules, shooters: [Shooter; 2], seed: u64) -> Vec<Event> {
    let rng = &mut StdRng::seed_from_u64(seed);
    let layouts = Seat::BOTH.map(|_| Layout::random(rules, rng).unwrap());
    fight(rules, shooters, &layouts, rng, seed).unwrap().events
}

/// The fleet's ships start at these squares and run across.
pub fn across(rules: &Rules, starts: &str) -> Layout {
    let ships = starts.split(' ').zip(&rules.fleet);
    Layout::new(ships.map(|(at, &len)| Ship { at: at.parse().unwrap(), len, dir: Direction::Across }).collect())
}

/// Seat 0's moves at the layout, such as `B2 radar:C3 A1,bomber:D4`. Seat 1 fires at the grid's last square.
pub fn scripted(rules: &Rules, layout: &Layout, moves: &str) -> Vec<Event> {
    let mut rules = rules.clone();
    rules.repeats = Repeats::Waste;
    let harmless = Shot::cannon(Board::full(rules.grid).squares().last().unwrap());
    let mut battle = Battle::new(rules, &[layout.clone(), layout.clone()], Seat::Zero).unwrap();
    let mut kinds = vec![EventKind::new_started(None, Next::new(battle.seats(), None))];
    for word in moves.split(' ') {
        let mut happened = Vec::new();
        let step = battle.seats()[0].step;
        match word.strip_prefix("radar:") {
            Some(at) => happened.push(battle.radar(Seat::Zero, step, at.parse().unwrap()).unwrap()),
            None => {
                happened.extend(battle.fire(Seat::Zero, step, &word.split(',').map(shot).collect::<Vec<_>>()).unwrap())
            }
        }
        while battle.seats_to_move().eq([Seat::One]) {
            let state = battle.seats()[1];
            happened.extend(battle.fire(Seat::One, state.step, &vec![harmless; state.shots.into()]).unwrap());
        }
        kinds.extend(happened.iter().map(|event| EventKind::from_battle(event, None, [false; 2])));
    }
    (1..).zip(kinds).map(|(seq, kind)| Event::new(seq, 0, kind)).collect()
}

fn shot(word: &str) -> Shot {
    let (name, at) = word.split_once(':').unwrap_or(("cannon", word));
    let weapon = Weapon::ARSENAL.iter().find(|weapon| format!("{weapon:?}").eq_ignore_ascii_case(name));
    Shot { weapon: *weapon.unwrap(), at: at.parse().unwrap() }
}
