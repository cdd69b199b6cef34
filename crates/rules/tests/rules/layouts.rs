use std::collections::{HashMap, HashSet};

use deepsix_rules::{Board, Layout, Preset, Rules, RulesError, RulesSpec, Ship};
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use serde_json::json;

fn resolve(spec: serde_json::Value) -> Result<Rules, RulesError> {
    serde_json::from_value::<RulesSpec>(spec).unwrap().resolve()
}

/// Counts layouts, with equal lengths interchangeable.
fn count_layouts(grid: u8, fleet: &[u8], touching: bool) -> u64 {
    fn count(ships: &[(u8, Vec<(Board, Board)>)], taken: Board, from: usize) -> u64 {
        let Some(((len, places), rest)) = ships.split_first() else { return 1 };
        let twin = rest.first().is_some_and(|(next, _)| next == len);
        let free = places.iter().enumerate().skip(from).filter(|(_, (squares, _))| !taken.intersects(*squares));
        free.map(|(index, (_, clear))| count(rest, taken | *clear, if twin { index + 1 } else { 0 })).sum()
    }
    let places =
        |len| Ship::placements(len, grid).map(|ship| (ship.squares(), ship.keeps_clear(grid, touching))).collect();
    count(&fleet.iter().map(|&len| (len, places(len))).collect::<Vec<_>>(), Board::EMPTY, 0)
}

#[test]
fn layout_counts_match_the_reference() {
    assert_eq!(count_layouts(4, &[3, 2], true), 264);
    assert_eq!(count_layouts(5, &[4, 3, 2], true), 9_024);
    assert_eq!(count_layouts(5, &[3, 3, 2, 2], true), 80_688);
    assert_eq!(count_layouts(6, &[4, 3, 3, 2], true), 633_432);
    assert_eq!(count_layouts(7, &Preset::TenShips.rules().fleet, false), 406_664);
}

#[test]
fn classic_layouts_cover_corners_and_the_centre_as_uniform_ones_do() {
    let rules = Preset::Classic.rules();
    let mut rng = StdRng::seed_from_u64(1);
    let draws = 20_000;
    let fleets: Vec<Board> = (0..draws).map(|_| Layout::random(&rules, &mut rng).unwrap().ship_squares()).collect();
    let share = |squares: [&str; 4]| {
        let wanted: Board = squares.iter().map(|text| text.parse().unwrap()).collect();
        fleets.iter().map(|&fleet| (fleet & wanted).len()).sum::<usize>() as f64 / f64::from(4 * draws)
    };
    assert!((share(["A1", "J1", "A10", "J10"]) - 0.0800).abs() < 0.003);
    assert!((share(["E5", "F5", "E6", "F6"]) - 0.2136).abs() < 0.005);
}

#[test]
fn every_layout_of_a_small_fleet_is_equally_likely() {
    let rules = resolve(json!({"grid": 7, "fleet": [6, 6], "touching": false})).unwrap();
    let mut rng = StdRng::seed_from_u64(2);
    let layouts = count_layouts(7, &rules.fleet, false);
    let mut seen = HashMap::<Layout, f64>::new();
    for _ in 0..layouts * 200 {
        *seen.entry(Layout::random(&rules, &mut rng).unwrap()).or_default() += 1.0;
    }
    assert_eq!(seen.len() as u64, layouts);
    let chi_squared: f64 = seen.values().map(|count| (count - 200.0).powi(2) / 200.0).sum();
    assert!(chi_squared < 1.4 * layouts as f64, "{chi_squared} over {layouts} layouts");
}

#[test]
fn a_random_shooter_needs_the_reference_number_of_shots() {
    let rules = Preset::Boxed.rules();
    let mut rng = StdRng::seed_from_u64(3);
    let mut squares: Vec<_> = Board::full(10).squares().collect();
    let shots = (0..5_000).map(|_| {
        let fleet = Layout::random(&rules, &mut rng).unwrap().ship_squares();
        squares.shuffle(&mut rng);
        squares.iter().rposition(|&square| fleet.contains(square)).unwrap() + 1
    });
    assert!((shots.sum::<usize>() as f64 / 5_000.0 - 95.39).abs() < 0.2);
}

#[test]
fn every_preset_resolves_by_its_name_and_draws_legal_layouts() {
    let mut rng = StdRng::seed_from_u64(4);
    for preset in Preset::ALL {
        let rules = resolve(json!({"preset": preset.name()})).unwrap();
        assert_eq!(rules, preset.rules());
        let layout = Layout::random(&rules, &mut rng).unwrap();
        assert_eq!(layout.validate(&rules).as_ref(), Ok(&layout));
        assert_eq!((layout.mine.is_some(), layout.aa.is_some()), (rules.advanced, rules.advanced));
    }
}

#[test]
fn dense_fleets_fit_and_vary() {
    let mut rng = StdRng::seed_from_u64(5);
    let dense = [
        json!({"preset": "ten_ships", "grid": 7}),
        json!({"grid": 7, "fleet": [6, 6, 6, 6, 6, 6, 6, 6, 1], "advanced": true}),
        json!({"grid": 7, "fleet": vec![1; 15], "touching": false}),
        json!({"grid": 10, "fleet": vec![6; 15]}),
        json!({"grid": 12, "fleet": vec![4; 15], "touching": false}),
    ];
    for spec in dense {
        let rules = resolve(spec.clone()).unwrap_or_else(|error| panic!("{spec}: {error}"));
        let layouts: HashSet<Layout> = (0..6).map(|_| Layout::random(&rules, &mut rng).unwrap()).collect();
        assert!(layouts.iter().all(|layout| layout.validate(&rules).is_ok()), "{spec}");
        assert!(layouts.len() > 1, "{spec}");
    }
}

#[test]
fn bad_rules_name_their_fault() {
    assert_eq!(resolve(json!({"grid": 13})), Err(RulesError::Grid(13)));
    assert_eq!(resolve(json!({"fleet": []})), Err(RulesError::FleetSize(0)));
    assert_eq!(resolve(json!({"fleet": [7]})), Err(RulesError::ShipLength(7)));
    assert_eq!(resolve(json!({"timer": 15})), Err(RulesError::Timer(15)));
    assert_eq!(resolve(json!({"preset": "russian_12", "grid": 7})), Err(RulesError::FleetDoesNotFit));
}

#[test]
fn null_leaves_a_field_alone_but_turns_the_timer_off() {
    let rules = resolve(json!({"preset": "classic", "grid": null, "timer": null, "fleet": [2, 5]})).unwrap();
    assert_eq!((rules.grid, rules.timer, rules.fleet), (10, None, vec![5, 2]));
}
