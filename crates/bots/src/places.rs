//! Every place that a ship can take, worked out once for each grid.

use std::sync::OnceLock;

use deepsix_rules::{Board, Rules, Ship, Square};

use crate::place_set::PlaceSet;

pub const MAX_GRID: usize = 12;
/// The size of an array that is indexed by a ship's length.
pub const LENGTHS: usize = 7;

/// A number for each square, indexed by [`cell`].
pub type HeatMap = [f32; MAX_GRID * MAX_GRID];
pub const EMPTY_HEAT_MAP: HeatMap = [0.0; MAX_GRID * MAX_GRID];

pub fn cell(square: Square) -> usize {
    usize::from(square.row()) * MAX_GRID + usize::from(square.column())
}

/// The largest value, and never zero, so that it can divide.
pub fn peak(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN_POSITIVE, f32::max)
}

#[derive(Debug)]
pub struct Place {
    pub ship: Ship,
    /// Its number among the places of its length.
    pub index: usize,
    pub squares: Board,
    /// The squares that it denies to other ships, its own included.
    pub keeps_clear: Board,
    /// Whether all of it lies on the grid's outermost squares.
    pub hugs_edge: bool,
    /// The places of each length that it denies to other ships.
    pub denies: [PlaceSet; LENGTHS],
    cells: Vec<u8>,
}

impl Place {
    fn new(index: usize, ship: Ship, rules: &Rules, all_squares: &[Vec<Board>; LENGTHS]) -> Place {
        let squares = ship.squares();
        let cells = squares.squares().map(|square| cell(square) as u8).collect();
        let outermost = |line: u8| line == 0 || line + 1 == rules.grid;
        let hugs_edge = squares.squares().all(|at| outermost(at.row()) || outermost(at.column()));
        let keeps_clear = ship.keeps_clear(rules.grid, rules.touching);
        let denies = all_squares
            .each_ref()
            .map(|others| (0..others.len()).filter(|&other| others[other].intersects(keeps_clear)).collect());
        Place { ship, index, squares, keeps_clear, hugs_edge, denies, cells }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Whether it lies beside any of these squares, where the rules forbid that.
    pub fn touches(&self, squares: Board) -> bool {
        (self.keeps_clear - self.squares).intersects(squares)
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> + '_ {
        self.cells.iter().map(|&cell| cell.into())
    }

    pub fn add_to(&self, heat: &mut HeatMap, amount: f32) {
        self.cells().for_each(|cell| heat[cell] += amount);
    }
}

/// The places for a ship of that length on an empty grid; none if either is out of range.
pub fn of_length(rules: &Rules, len: u8) -> &'static [Place] {
    type ByLength = [OnceLock<Vec<Place>>; LENGTHS];
    static PLACES: [[ByLength; MAX_GRID + 1]; 2] =
        [const { [const { [const { OnceLock::new() }; LENGTHS] }; MAX_GRID + 1] }; 2];

    let by_length = PLACES[usize::from(rules.touching)].get(usize::from(rules.grid));
    let Some(places) = by_length.and_then(|by_length| by_length.get(usize::from(len))) else {
        return &[];
    };
    places.get_or_init(|| {
        let all_squares =
            std::array::from_fn(|len| Ship::placements(len as u8, rules.grid).map(Ship::squares).collect());
        let ships = Ship::placements(len, rules.grid).enumerate();
        ships.map(|(index, ship)| Place::new(index, ship, rules, &all_squares)).collect()
    })
}

/// The place that a ship of a legal layout has.
pub fn of_ship(rules: &Rules, ship: Ship) -> Option<&'static Place> {
    let squares = ship.squares();
    of_length(rules, ship.len).iter().find(|place| place.squares == squares)
}
