//! Chances against a list of every layout, each of which the rules themselves try the moves on.

use deepsix_bots::{
    arena::Shooter,
    review::{analyse, position},
};
use deepsix_protocol::{Event, EventKind, Level, http::Grade};
use deepsix_rules::{
    Battle, BattleEvent, Board, Layout, Preset, Repeats, Rules, Seat, SeatState, Ship, Shot, ShotRule, Strike, Wrecks,
    radar_area,
};

use crate::battles::{across, played, rules, scripted};

const TOLERANCE: f64 = 0.01;

/// With each row that a battery can have, and no mine: a mine is as likely anywhere in the water.
fn every_layout(rules: &Rules) -> Vec<Layout> {
    let mut fleets = vec![Vec::new()];
    for &len in &rules.fleet {
        let longer = |fleet: &Vec<Ship>| {
            Ship::placements(len, rules.grid).map(|ship| [&fleet[..], &[ship]].concat()).collect::<Vec<_>>()
        };
        fleets = fleets.iter().flat_map(longer).collect();
    }
    let batteries: Vec<_> = if rules.advanced { (1..rules.grid).map(Some).collect() } else { vec![None] };
    let with_batteries = |layout: Layout| {
        batteries.iter().map(move |&row| {
            let mut layout = layout.clone();
            layout.aa = row;
            layout
        })
    };
    fleets.into_iter().filter_map(|ships| Layout::new(ships).validate(rules).ok()).flat_map(with_batteries).collect()
}

/// One layout that seat 0 may be firing at.
struct World {
    battle: Battle,
    ships: Board,
}

impl World {
    /// What the same shots would do here.
    fn answer(&mut self, strike: &Strike) -> Strike {
        let mut ready = [SeatState::new(0, strike.shots.len() as u8, 100, 1000); 2];
        ready[1].shots = 0;
        self.battle.apply(&BattleEvent::TimedOut { seats: Vec::new(), next: Some(ready) });
        let shots = strike
            .shots
            .iter()
            .map(|report| if strike.is_mine_reply() { Shot::cannon(report.at) } else { report.shot() });
        match self.battle.fire(Seat::Zero, 0, &shots.collect::<Vec<_>>()).unwrap().pop() {
            Some(BattleEvent::Fired { mut strikes, .. }) => strikes.remove(0),
            other => panic!("{other:?}"),
        }
    }
}

/// All that a strike tells of the ships and the battery.
fn news(strike: &Strike) -> impl PartialEq + use<> {
    let impacts: Vec<_> =
        strike.impacts().map(|impact| (impact.at, impact.result.is_ship(), impact.len, impact.ship)).collect();
    (impacts, strike.shots.iter().map(|report| report.intercepted).collect::<Vec<_>>(), strike.marked.clone())
}

fn mean<T>(worlds: &[T], of: impl Fn(&T) -> usize) -> f64 {
    worlds.iter().map(of).sum::<usize>() as f64 / worlds.len() as f64
}

fn assert_exact(rules: &Rules, events: &[Event]) {
    let analysis = analyse(rules, events);
    let mut in_turns = rules.clone();
    (in_turns.shots, in_turns.repeats) = (ShotRule::OneShot, Repeats::Waste);
    let world = |layout: Layout| World {
        ships: layout.ship_squares(),
        battle: Battle::new(in_turns.clone(), &[layout.clone(), layout], Seat::Zero).unwrap(),
    };
    let mut worlds: Vec<World> = every_layout(rules).into_iter().map(world).collect();
    let mut shots = analysis.shots.iter().filter(|shot| shot.seat == Seat::Zero);
    let mut expected_hits = 0.0;
    for Event { seq, kind, .. } in events {
        match kind {
            EventKind::Scanned { seat: Seat::Zero, at, count, .. } => {
                let area = radar_area(*at, rules.grid) & worlds[0].battle.open_squares(Seat::One);
                let said = analysis.scans.iter().find(|scan| scan.seq == *seq).unwrap().chance;
                assert!(
                    (said - mean(&worlds, |world| world.ships.intersects(area).into())).abs() < TOLERANCE,
                    "seq {seq}"
                );
                worlds.retain(|world| (world.ships & area).len() == usize::from(*count));
            }
            EventKind::Fired { strikes, .. } => {
                for strike in strikes.iter().filter(|strike| strike.seat == Seat::Zero) {
                    if !strike.is_mine_reply() {
                        assert_heat_is_exact(rules, events, *seq, &worlds);
                    }
                    let answers: Vec<Strike> = worlds.iter_mut().map(|world| world.answer(strike)).collect();
                    for index in 0..strike.shots.len() {
                        let hits = |answer: &Strike| {
                            answer.shots[index].impacts.iter().filter(|impact| impact.result.is_ship()).count()
                        };
                        expected_hits += mean(&answers, hits);
                        if !strike.is_mine_reply() {
                            let (shot, chance) = (shots.next().unwrap(), mean(&answers, |answer| hits(answer).min(1)));
                            assert!((shot.chance - chance).abs() < TOLERANCE, "{shot:?} should have {chance}");
                            assert!(shot.grade != Grade::Wasted || chance == 0.0, "{shot:?}");
                        }
                    }
                    let mut agrees = answers.iter().map(|answer| news(answer) == news(strike));
                    worlds.retain(|_| agrees.next().unwrap());
                }
            }
            _ => {}
        }
    }
    assert!((analysis.seats[0].expected_hits - expected_hits).abs() < 0.05, "{expected_hits}");
}

fn assert_heat_is_exact(rules: &Rules, events: &[Event], seq: u32, worlds: &[World]) {
    let position = position(rules, events, seq).unwrap();
    let squares = &position.shooters.iter().find(|shooter| shooter.seat == Seat::Zero).unwrap().squares;
    assert_eq!(squares.iter().map(|square| square.at).collect::<Board>(), worlds[0].battle.open_squares(Seat::One));
    for square in squares {
        let chance = mean(worlds, |world| world.ships.contains(square.at).into());
        assert!((square.chance - chance).abs() < TOLERANCE, "seq {seq}: {square:?} should have {chance}");
        assert_eq!(square.grade == Grade::Wasted, chance == 0.0, "seq {seq}: {square:?}");
    }
}

#[test]
fn under_every_switch_of_the_rules() {
    for (seed, &shots) in (0..).zip(ShotRule::ALL) {
        let rules = rules(Preset::Quick7, |rules| {
            rules.fleet = if seed % 3 == 0 { vec![4, 4] } else { vec![4, 2] };
            rules.shots = shots;
            rules.advanced = seed % 2 == 0;
            rules.touching = seed % 4 < 2;
            rules.fog = seed % 8 >= 4;
            rules.wrecks = if seed % 3 == 1 { Wrecks::Shown } else { Wrecks::Named };
        });
        let level = if seed % 4 == 0 { Level::Hard } else { Level::Easy };
        assert_exact(&rules, &played(&rules, [Shooter::Level(level), Shooter::Random], seed));
    }
}

#[test]
fn with_three_ships_whose_wrecks_are_only_named() {
    for touching in [true, false] {
        let rules = rules(Preset::Quick7, |rules| {
            (rules.fleet, rules.wrecks, rules.touching, rules.fog) = (vec![6, 5, 2], Wrecks::Named, touching, true);
        });
        assert_exact(&rules, &played(&rules, [Shooter::Random; 2], 1));
    }
}

#[test]
fn a_blind_volley_finds_closed_what_its_earlier_shots_strike() {
    let rules = rules(Preset::Quick7, |rules| {
        (rules.fleet, rules.shots, rules.advanced) = (vec![4, 3], ShotRule::Volley, true)
    });
    let saving = ["A7,A7"; 18].join(" ");
    let moves = format!("{saving} torpedo:A3,torpedo:A3 bomber:E5,E4 bomber:B2,B2 torpedo:A6,D6");
    assert_exact(&rules, &scripted(&rules, &across(&rules, "B3 D6"), &moves));
}
