//! Shooters of graded skill, and a classic battle between two of them.

use deepsix_bots::{Move, Sight, choose_move};
use deepsix_protocol::{EventKind, Level, Next};
use deepsix_rules::{Battle, Layout, Preset, Seat};
use rand::{RngExt, rngs::StdRng};

/// From -1 to 1. Its size is the chance that a move is easy's (below 0) or hard's (above), and not medium's.
#[derive(Debug, Clone, Copy)]
pub struct Skill(pub f64);

impl Skill {
    pub const WORST: Skill = Skill(-1.0);
    pub const MEDIAN: Skill = Skill(0.0);
    pub const BEST: Skill = Skill(1.0);

    /// Triangular, so that most players are middling and none needs clamping into a tie.
    pub fn random(rng: &mut StdRng) -> Skill {
        Skill(rng.random::<f64>() - rng.random::<f64>())
    }

    fn level_of_a_move(self, rng: &mut StdRng) -> Level {
        let other = if self.0 < 0.0 { Level::Easy } else { Level::Hard };
        if rng.random_bool(self.0.abs()) { other } else { Level::Medium }
    }
}

/// The winner. Both fleets are uniform and a coin picks who opens, so only the shooting tells the seats apart.
pub fn battle(skills: [Skill; 2], rng: &mut StdRng) -> Option<Seat> {
    let rules = Preset::Classic.rules();
    let layouts = Seat::BOTH.map(|_| Layout::random(&rules, rng).unwrap());
    let first = if rng.random() { Seat::Zero } else { Seat::One };
    let mut sights = Seat::BOTH.map(|seat| Sight::new(rules.clone(), seat));
    let mut battle = Battle::new(rules, &layouts, first).unwrap();
    let mut news = vec![EventKind::new_started(Some(first), Next::new(battle.seats(), None))];
    loop {
        for sight in &mut sights {
            news.iter().for_each(|event| sight.observe(event));
        }
        let Some(seat) = battle.seats_to_move().next() else { return battle.outcome().unwrap().winner() };
        let events = match choose_move(skills[seat].level_of_a_move(rng), &sights[seat], rng) {
            Some(Move::Fire { step, shots }) => battle.fire(seat, step, &shots).unwrap(),
            other => panic!("a classic move is a shot, not {other:?}"),
        };
        news = events.iter().map(|event| EventKind::from_battle(event, None, [false; 2])).collect();
    }
}
