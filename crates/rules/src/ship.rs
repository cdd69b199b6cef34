use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Board, Square};

/// The way that a ship runs from its top-left square.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// To the right.
    Across,
    /// Downwards.
    Down,
}

/// A ship in its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct Ship {
    /// Its top-left square.
    pub at: Square,
    /// Its length in squares.
    pub len: u8,
    /// The way that it runs.
    pub dir: Direction,
}

impl Ship {
    /// Every place for a ship of that length on a grid, each once and in canonical form.
    pub fn placements(len: u8, grid: u8) -> impl Iterator<Item = Ship> {
        Board::full(grid)
            .squares()
            .flat_map(move |at| [Direction::Across, Direction::Down].map(|dir| Ship { at, len, dir }))
            .filter(move |ship| ship.is_on(grid) && *ship == ship.canonical())
    }

    /// The column and the row just past the ship.
    fn ends(self) -> (u8, u8) {
        let (width, height) = match self.dir {
            Direction::Across => (self.len, 1),
            Direction::Down => (1, self.len),
        };
        (self.at.column().saturating_add(width), self.at.row().saturating_add(height))
    }

    /// Whether all of it lies on a grid of that size.
    pub fn is_on(self, grid: u8) -> bool {
        let (right, bottom) = self.ends();
        right <= grid && bottom <= grid
    }

    /// The squares that it covers.
    pub fn squares(self) -> Board {
        let (right, bottom) = self.ends();
        Board::rectangle(self.at.column()..right, self.at.row()..bottom)
    }

    /// Its squares and those around them, corners included, clipped to the grid.
    pub fn surroundings(self, grid: u8) -> Board {
        let (right, bottom) = self.ends();
        let widen = |start: u8, end: u8| start.saturating_sub(1)..end.saturating_add(1).min(grid);
        Board::rectangle(widen(self.at.column(), right), widen(self.at.row(), bottom))
    }

    /// The squares that it denies to other ships.
    pub fn keeps_clear(self, grid: u8, touching: bool) -> Board {
        if touching { self.squares() } else { self.surroundings(grid) }
    }

    pub(crate) fn canonical(self) -> Ship {
        if self.len == 1 { Ship { dir: Direction::Across, ..self } } else { self }
    }
}

/// The form used in a seal: `A1:5:across`.
impl fmt::Display for Ship {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dir = match self.dir {
            Direction::Across => "across",
            Direction::Down => "down",
        };
        write!(f, "{}:{}:{dir}", self.at, self.len)
    }
}

/// What a ship of that length is called.
pub const fn ship_name(len: u8) -> &'static str {
    match len {
        1 => "boat",
        2 => "destroyer",
        3 => "cruiser",
        4 => "battleship",
        5 => "carrier",
        6 => "dreadnought",
        _ => "ship",
    }
}
