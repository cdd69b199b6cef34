//! The habits that a fleet shows, any of which an honest shooter may have expected.

use deepsix_rules::{Board, Direction, Layout, Rules, Square};

use crate::{
    habit::Habit,
    hider::{exposure, seclusion},
    places::{self, EMPTY_HEAT_MAP, Place, cell},
};

/// A habit is granted if it makes the fleet this many times likelier.
const SHOWS_A_HABIT: f64 = 2.0;

/// No habit at all is always one of them.
pub fn habits_shown(rules: &Rules, fleet: &Layout, earlier: &[Layout]) -> Vec<Habit> {
    let fleet: Vec<&Place> = fleet.ships.iter().filter_map(|&ship| places::of_ship(rules, ship)).collect();
    let mut habits = common_habits(rules);
    habits.extend(own_habits(rules, &fleet, earlier));
    habits.retain(|habit| habit.odds_of(&fleet) >= SHOWS_A_HABIT);
    habits.push(Habit::new(rules, |_| 1.0));
    habits
}

/// Seldom-used squares, the edges, the middle, the corners, one half of the grid, and ships that all run one way.
fn common_habits(rules: &Rules) -> Vec<Habit> {
    let last = rules.grid - 1;
    let from_edge = |line: u8| line.min(last - line);
    let region =
        |holds: &dyn Fn(Square) -> bool| Board::full(rules.grid).squares().filter(|&at| holds(at)).collect::<Board>();
    let inside = |depth| region(&|at| from_edge(at.row()).min(from_edge(at.column())) >= depth);
    let corners = region(&|at| from_edge(at.row()).max(from_edge(at.column())) <= 1);
    let halves = [
        region(&|at| 2 * at.row() <= last),
        region(&|at| 2 * at.row() >= last),
        region(&|at| 2 * at.column() <= last),
        region(&|at| 2 * at.column() >= last),
    ];
    let favouring =
        |times: f32, holds: &dyn Fn(&Place) -> bool| Habit::new(rules, |place| if holds(place) { times } else { 1.0 });
    let within = |region: Board| favouring(50.0, &|place| (place.squares - region).is_empty());
    let usual = exposure(rules);
    let mut habits = vec![
        Habit::new(rules, |place| seclusion(place, &usual)),
        favouring(4.0, &|place| place.hugs_edge),
        favouring(100.0, &|place| place.hugs_edge),
        favouring(20.0, &|place| !(place.squares - inside(1)).is_empty()),
        favouring(20.0, &|place| place.squares.intersects(corners)),
        within(Board::full(rules.grid) - inside(2)),
        within(inside(1)),
        within(inside(2)),
    ];
    habits.extend(halves.map(within));
    habits.extend(
        [Direction::Across, Direction::Down]
            .map(|dir| favouring(50.0, &|place| place.len() == 1 || place.ship.dir == dir)),
    );
    habits
}

/// The hider's favourite places and squares, and the earlier layout most like this one, turned or mirrored if need be.
fn own_habits(rules: &Rules, fleet: &[&Place], earlier: &[Layout]) -> Vec<Habit> {
    let own: Vec<_> = earlier.iter().map(|layout| image(layout, 0, rules.grid)).collect();
    let images: Vec<_> =
        earlier.iter().flat_map(|layout| (0..8).map(|symmetry| image(layout, symmetry, rules.grid))).collect();
    let mut habits =
        vec![Habit::of_places(rules, earlier, 0.02), favourite_squares(rules, &own), favourite_squares(rules, &images)];

    let shared = |image: &&Vec<Board>| fleet.iter().filter(|place| image.contains(&place.squares)).count();
    // Among so many images, some share a ship or two by chance.
    let repeated = images.iter().max_by_key(shared).filter(|image| 2 * shared(image) > fleet.len());
    habits.extend(
        repeated.map(|image| Habit::new(rules, |place| if image.contains(&place.squares) { 5000.0 } else { 1.0 })),
    );
    habits
}

/// A place is liked for the squares in it that these fleets cover more often than chance would.
fn favourite_squares(rules: &Rules, fleets: &[Vec<Board>]) -> Habit {
    /// A square's record starts with this many uses that are just as expected, so that a short one says little.
    const DOUBT: f32 = 3.0;
    let mut uses = EMPTY_HEAT_MAP;
    fleets.iter().flatten().flat_map(|ship| ship.squares()).for_each(|at| uses[cell(at)] += 1.0);
    let usual = exposure(rules);
    let rate = |cell: usize| (uses[cell] + DOUBT) / (usual[cell] * fleets.len() as f32 + DOUBT);
    Habit::new(rules, |place| place.cells().map(rate).product::<f32>().powf(3.0 / place.len() as f32))
}

/// Each ship's squares under one of the grid's eight symmetries.
fn image(layout: &Layout, symmetry: u8, grid: u8) -> Vec<Board> {
    let mirror = |line: u8, bit: u8| if symmetry & bit == 0 { line } else { (grid - 1).saturating_sub(line) };
    let moved = |at: Square| {
        let (column, row) = (mirror(at.column(), 1), mirror(at.row(), 2));
        if symmetry & 4 == 0 { Square::new(column, row) } else { Square::new(row, column) }
    };
    layout.ships.iter().map(|ship| ship.squares().squares().filter_map(moved).collect()).collect()
}
