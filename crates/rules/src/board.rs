use std::{
    fmt,
    ops::{BitAnd, BitOr, BitOrAssign, Sub},
};

use crate::Square;

/// The largest grid, and the number of bits in a row.
pub(crate) const MAX_GRID: u8 = 12;

/// A set of squares of the largest grid, one bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Board([u64; 3]);

fn bit_of(square: Square) -> Option<(usize, u64)> {
    square.is_on(MAX_GRID).then(|| {
        let index = square.row() * MAX_GRID + square.column();
        (usize::from(index / 64), 1 << (index % 64))
    })
}

impl Board {
    /// No squares.
    pub const EMPTY: Board = Board([0; 3]);

    /// Every square of a grid of that size.
    pub fn full(grid: u8) -> Board {
        Board::rectangle(0..grid, 0..grid)
    }

    /// The squares in those columns and rows, clipped to the largest grid.
    pub(crate) fn rectangle(columns: std::ops::Range<u8>, rows: std::ops::Range<u8>) -> Board {
        let mut board = Board::EMPTY;
        for row in rows.start..rows.end.min(MAX_GRID) {
            for column in columns.start..columns.end.min(MAX_GRID) {
                board.insert(Square::new_unchecked(column, row));
            }
        }
        board
    }

    /// Adds a square. One that is off the largest grid is ignored.
    pub fn insert(&mut self, square: Square) {
        if let Some((word, bit)) = bit_of(square) {
            self.0[word] |= bit;
        }
    }

    /// Whether the square is in the set.
    pub fn contains(self, square: Square) -> bool {
        bit_of(square).is_some_and(|(word, bit)| self.0[word] & bit != 0)
    }

    /// Whether the sets share a square.
    #[inline]
    pub fn intersects(self, other: Board) -> bool {
        !(self & other).is_empty()
    }

    /// Whether the set has no square.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] == 0
    }

    /// The number of squares.
    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The squares, in reading order.
    pub fn squares(mut self) -> impl Iterator<Item = Square> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&word| word != 0)?;
            let index = word as u8 * 64 + self.0[word].trailing_zeros() as u8;
            self.0[word] &= self.0[word] - 1;
            Some(Square::new_unchecked(index % MAX_GRID, index / MAX_GRID))
        })
    }

    #[inline]
    fn combine(self, other: Board, op: impl Fn(u64, u64) -> u64) -> Board {
        Board([op(self.0[0], other.0[0]), op(self.0[1], other.0[1]), op(self.0[2], other.0[2])])
    }
}

impl BitAnd for Board {
    type Output = Board;

    #[inline]
    fn bitand(self, other: Board) -> Board {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for Board {
    type Output = Board;

    #[inline]
    fn bitor(self, other: Board) -> Board {
        self.combine(other, |a, b| a | b)
    }
}

impl BitOrAssign for Board {
    #[inline]
    fn bitor_assign(&mut self, other: Board) {
        *self = *self | other;
    }
}

impl Sub for Board {
    type Output = Board;

    #[inline]
    fn sub(self, other: Board) -> Board {
        self.combine(other, |a, b| a & !b)
    }
}

impl FromIterator<Square> for Board {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Board {
        let mut board = Board::EMPTY;
        squares.into_iter().for_each(|square| board.insert(square));
        board
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.squares()).finish()
    }
}
