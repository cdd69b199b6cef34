//! Every level plays whole battles under random rules, and no move is refused.

use deepsix_bots::{Move, Sight, choose_layout, choose_move};
use deepsix_protocol::{EventKind, Level, Next};
use deepsix_rules::{Battle, Repeats, Rules, RulesSpec, Seat, ShotRule, Wrecks};
use proptest::{prelude::*, sample::select};
use rand::{RngExt, SeedableRng, rngs::StdRng};

/// A fleet that doesn't fit loses ships until it does, so many are as dense as the rules allow.
fn any_rules() -> impl Strategy<Value = Rules> {
    let fleet = prop::collection::vec(1..=6u8, 1..=15);
    (7..=12u8, fleet, select(ShotRule::ALL), any::<[bool; 5]>()).prop_map(|(grid, fleet, shots, switches)| {
        let [touching, advanced, fog, named, waste] = switches;
        let mut rules = Rules::default();
        rules.grid = grid;
        rules.fleet = fleet;
        rules.shots = shots;
        rules.touching = touching;
        rules.advanced = advanced;
        rules.fog = fog;
        rules.wrecks = if named { Wrecks::Named } else { Wrecks::Shown };
        rules.repeats = if waste { Repeats::Waste } else { Repeats::Refuse };
        loop {
            match RulesSpec::from(rules.clone()).resolve() {
                Ok(rules) => return rules,
                Err(_) => rules.fleet.pop(),
            };
        }
    })
}

fn play(rules: &Rules, levels: [Level; 2], time_out_chance: f64, seed: u64) -> Result<(), TestCaseError> {
    let rng = &mut StdRng::seed_from_u64(seed);
    let layouts = [choose_layout(levels[0], rules, rng)?, choose_layout(levels[1], rules, rng)?];
    for layout in &layouts {
        prop_assert_eq!(&layout.validate(rules)?, layout);
    }
    let mut battle = Battle::new(rules.clone(), &layouts, Seat::Zero)?;
    let mut sights = Seat::BOTH.map(|seat| Sight::new(rules.clone(), seat));
    let mut news = vec![EventKind::new_started(None, Next::new(battle.seats(), None))];
    // A server aborts a match at 2,000 events.
    for _ in 0..1_000 {
        for seat in Seat::BOTH {
            news.iter().for_each(|event| sights[seat].observe(event));
            if battle.seats()[seat].shots == 0 {
                prop_assert_eq!(choose_move(levels[seat], &sights[seat], rng), None);
            }
        }
        let Some(seat) = battle.seats_to_move().last() else { return Ok(()) };
        let events = match choose_move(levels[seat], &sights[seat], rng) {
            Some(_) if rng.random_bool(time_out_chance) => battle.time_out(&[seat]),
            Some(Move::Fire { step, shots }) => battle.fire(seat, step, &shots)?,
            Some(Move::Radar { step, at }) => vec![battle.radar(seat, step, at)?],
            None => return Err(TestCaseError::fail("no move was offered")),
        };
        news = events.iter().map(|event| EventKind::from_battle(event, None, [false; 2])).collect();
    }
    Err(TestCaseError::fail("the battle did not end"))
}

proptest! {
    #[test]
    fn no_move_is_refused(
        rules in any_rules(),
        levels in [select(Level::ALL), select(Level::ALL)],
        time_out_chance in select(&[0.0, 0.1][..]),
        seed: u64,
    ) {
        play(&rules, levels, time_out_chance, seed)?;
    }
}
