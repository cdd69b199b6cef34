//! A bounded search for a layout of a fleet too dense to draw at random.
//!
//! A ship that may not touch is packed as a block one wider and one taller, on a grid one larger.
//! The search fills cells in reading order, each with a ship's corner or with water, and gives up
//! on a branch once it has used more water than the fleet leaves over.

use rand::{Rng, RngExt, seq::SliceRandom};

use crate::{Direction, Rules, Ship, Square};

const STEPS: u32 = 300_000;
/// Many short shuffled searches find more than one long one, which sticks in its first mistake.
const SHUFFLED_STEPS: u32 = 3_000;
const SHUFFLED_TRIES: u32 = 30;

/// A ship's length and direction, or `None` for water.
type Filler = Option<(u8, Direction)>;

struct Search<Order> {
    side: u8,
    margin: u8,
    /// A bit a cell.
    rows: [u16; 13],
    unplaced: [u8; 7],
    placed: Vec<Ship>,
    steps_left: u32,
    /// Reorders a cell's fillers, given the spare water and the number of ships to place.
    order: Order,
}

/// The first layout in a fixed order, so that the answer to "does it fit?" never varies.
pub(crate) fn tightest(rules: &Rules) -> Option<Vec<Ship>> {
    search(rules, STEPS, |_, _, _| {})
}

/// A layout that varies with `rng`, though not uniformly.
pub(crate) fn shuffled<R: Rng + ?Sized>(rules: &Rules, rng: &mut R) -> Option<Vec<Ship>> {
    let mut order = |fillers: &mut [Filler], spare: u32, ships: u32| {
        let water = fillers.len() - 1;
        fillers[..water].shuffle(rng);
        if rng.random_ratio(spare, spare + 2 * ships) {
            fillers.rotate_right(1);
        }
    };
    (0..SHUFFLED_TRIES).find_map(|_| search(rules, SHUFFLED_STEPS, &mut order))
}

fn search(rules: &Rules, steps: u32, order: impl FnMut(&mut [Filler], u32, u32)) -> Option<Vec<Ship>> {
    let margin = u8::from(!rules.touching);
    let side = rules.grid + margin;
    let needed: u32 = rules.fleet.iter().map(|&len| u32::from((len + margin) * (1 + margin))).sum();
    let spare = u32::from(side * side).checked_sub(needed)?;
    let mut unplaced = [0; 7];
    rules.fleet.iter().for_each(|&len| unplaced[usize::from(len)] += 1);
    let mut search = Search { side, margin, rows: [0; 13], unplaced, placed: Vec::new(), steps_left: steps, order };
    search.fill(spare).then_some(search.placed)
}

impl<Order: FnMut(&mut [Filler], u32, u32)> Search<Order> {
    fn fill(&mut self, spare: u32) -> bool {
        let ships: u8 = self.unplaced.iter().sum();
        if ships == 0 {
            return true;
        }
        let Some(at) = self.first_free_cell().filter(|_| self.steps_left > 0) else {
            return false;
        };
        self.steps_left -= 1;
        let mut fillers = self.fillers();
        (self.order)(&mut fillers, spare, ships.into());
        fillers.into_iter().any(|filler| match filler {
            Some((len, dir)) => self.try_ship(Ship { at, len, dir }, spare),
            None => spare > 0 && self.try_block(at, 1, 1, spare - 1),
        })
    }

    fn first_free_cell(&self) -> Option<Square> {
        (0..self.side).find_map(|row| {
            let column = self.rows[usize::from(row)].trailing_ones() as u8;
            (column < self.side).then_some(Square::new_unchecked(column, row))
        })
    }

    /// Longest ships first and water last.
    fn fillers(&self) -> Vec<Filler> {
        let lengths = (1..=6).rev().filter(|&len| self.unplaced[usize::from(len)] > 0);
        lengths
            .flat_map(|len| [(len, Direction::Across), (len, Direction::Down)])
            .filter(|&filler| filler != (1, Direction::Down))
            .map(Some)
            .chain([None])
            .collect()
    }

    fn try_ship(&mut self, ship: Ship, spare: u32) -> bool {
        let (long, short) = (ship.len + self.margin, 1 + self.margin);
        let (width, height) = if ship.dir == Direction::Across { (long, short) } else { (short, long) };
        self.unplaced[usize::from(ship.len)] -= 1;
        let solved = self.try_block(ship.at, width, height, spare);
        self.unplaced[usize::from(ship.len)] += 1;
        if solved {
            self.placed.push(ship);
        }
        solved
    }

    fn try_block(&mut self, at: Square, width: u8, height: u8, spare: u32) -> bool {
        if at.column() + width > self.side || at.row() + height > self.side {
            return false;
        }
        let bits = ((1u16 << width) - 1) << at.column();
        let rows = usize::from(at.row())..usize::from(at.row() + height);
        if self.rows[rows.clone()].iter().any(|row| row & bits != 0) {
            return false;
        }
        self.rows[rows.clone()].iter_mut().for_each(|row| *row ^= bits);
        let solved = self.fill(spare);
        self.rows[rows].iter_mut().for_each(|row| *row ^= bits);
        solved
    }
}
