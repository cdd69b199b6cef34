use deepsix_rules::*;
use proptest::prelude::*;
use rand::{
    RngExt, SeedableRng,
    rngs::StdRng,
    seq::{IndexedRandom, IteratorRandom},
};

fn any_rules() -> impl Strategy<Value = Rules> {
    let fleet = prop::collection::vec(1..=6u8, 1..=7);
    (7..=12u8, fleet, prop::sample::select(ShotRule::ALL), any::<[bool; 5]>()).prop_filter_map(
        "the fleet fits",
        |(grid, fleet, shots, [touching, advanced, fog, named, waste])| {
            let mut rules = Rules::default();
            rules.grid = grid;
            rules.fleet = fleet;
            rules.shots = shots;
            rules.touching = touching;
            rules.advanced = advanced;
            rules.fog = fog;
            rules.wrecks = if named { Wrecks::Named } else { Wrecks::Shown };
            rules.repeats = if waste { Repeats::Waste } else { Repeats::Refuse };
            RulesSpec::from(rules).resolve().ok()
        },
    )
}

/// Mostly legal moves, with every kind of mistake mixed in.
fn attempt(battle: &mut Battle, rng: &mut StdRng) -> Result<Vec<BattleEvent>, MoveError> {
    let mut seat = battle.seats_to_move().choose(rng).unwrap();
    if rng.random_ratio(1, 20) {
        seat = seat.other();
    }
    let state = battle.seats()[seat];
    let step = state.step + u32::from(rng.random_ratio(1, 30));
    let count = usize::from(state.shots) + usize::from(rng.random_ratio(1, 30));
    let mut shots: Vec<Shot> =
        battle.open_squares(seat.other()).squares().sample(rng, count).into_iter().map(Shot::cannon).collect();
    let anywhere = Square::new(rng.random_range(0..13), rng.random_range(0..13)).unwrap();
    match (rng.random_range(0..20), shots.first_mut()) {
        (0, _) => return Ok(battle.time_out(&Seat::BOTH)),
        (1, _) => return battle.radar(seat, step, anywhere).map(|event| vec![event]),
        (2, Some(shot)) => shot.at = anywhere,
        (3..=8, Some(shot)) => shot.weapon = *Weapon::ARSENAL.choose(rng).unwrap(),
        _ => {}
    }
    battle.fire(seat, step, &shots)
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn battles_end_refusals_change_nothing_and_events_fold_to_the_live_state(rules in any_rules(), seed: u64) {
        let mut rng = StdRng::seed_from_u64(seed);
        let layouts = Seat::BOTH.map(|_| Layout::random(&rules, &mut rng).unwrap());
        let mut live = Battle::new(rules.clone(), &layouts, Seat::Zero).unwrap();
        let mut folded = Battle::resume_unchecked(rules, &layouts, live.seats());
        for _ in 0..3_000 {
            // A refusal has no events, so this also shows that it changed nothing.
            attempt(&mut live, &mut rng).unwrap_or_default().iter().for_each(|event| folded.apply(event));
            prop_assert_eq!(&live, &folded);
            if live.outcome().is_some() {
                break;
            }
        }
        prop_assert!(live.outcome().is_some());
        for seat in Seat::BOTH {
            let afloat = layouts[seat].ships.iter().filter(|ship| ship.squares().intersects(live.open_squares(seat)));
            prop_assert_eq!(afloat.count(), usize::from(live.ships_afloat(seat)));
            prop_assert_eq!(live.fire(seat, live.seats()[seat].step, &[]), Err(MoveError::Over));
        }
    }
}

#[test]
fn one_seat_can_time_out_of_a_simultaneous_round_that_stays_open() {
    let rules = Preset::Salvo.rules();
    let mut rng = StdRng::seed_from_u64(1);
    let layouts = Seat::BOTH.map(|_| Layout::random(&rules, &mut rng).unwrap());
    let mut battle = Battle::new(rules, &layouts, Seat::Zero).unwrap();
    assert_eq!(battle.time_out(&[Seat::Zero]).len(), 1);
    assert_eq!(battle.seats().map(|seat| seat.shots), [0, 5]);
    assert!(matches!(battle.time_out(&[Seat::One])[..], [BattleEvent::TimedOut { .. }, BattleEvent::Fired { .. }]));
    assert_eq!(Seat::BOTH.map(|seat| battle.shots_spent(seat)), [5, 5]);
}
