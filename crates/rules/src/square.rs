use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use utoipa::openapi::Type;

use crate::schema::{described, wire_schema};

const RUSSIAN_COLUMNS: &str = "АБВГДЕЖЗИКЛМ";
const COLUMNS: u8 = 26;
const ROWS: u8 = 99;

/// A readable square, `A1` to `Z99`, which may lie off any given grid. Ordered in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    row: u8,
    column: u8,
}

/// Text that names no square.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a square: write a column letter and a row from 1 to 99, like B7")]
pub struct SquareError(String);

impl Square {
    /// The square at a column and a row, both counted from 0; `None` past `Z99`.
    pub const fn new(column: u8, row: u8) -> Option<Self> {
        if column < COLUMNS && row < ROWS { Some(Self { row, column }) } else { None }
    }

    pub(crate) const fn new_unchecked(column: u8, row: u8) -> Self {
        Self { row, column }
    }

    /// The column, counted from 0.
    pub const fn column(self) -> u8 {
        self.column
    }

    /// The row, counted from 0.
    pub const fn row(self) -> u8 {
        self.row
    }

    /// Whether the square lies on a grid of that size.
    pub const fn is_on(self, grid: u8) -> bool {
        self.column < grid && self.row < grid
    }
}

fn column_of(letter: char) -> Option<u8> {
    if letter.is_ascii_alphabetic() {
        return Some(letter.to_ascii_uppercase() as u8 - b'A');
    }
    let lower = RUSSIAN_COLUMNS.chars().flat_map(char::to_lowercase);
    let found = RUSSIAN_COLUMNS.chars().zip(lower).position(|(big, small)| letter == big || letter == small);
    found.map(|column| column as u8)
}

fn read(text: &str) -> Option<Square> {
    let mut letters = text.trim().chars();
    let column = column_of(letters.next()?)?;
    let rest = letters.as_str().trim_start();
    let digits = rest.strip_prefix('-').unwrap_or(rest).trim_start();
    // `parse` alone would take a sign.
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Square::new(column, digits.parse::<u8>().ok()?.checked_sub(1)?)
}

impl FromStr for Square {
    type Err = SquareError;

    fn from_str(text: &str) -> Result<Self, SquareError> {
        read(text).ok_or_else(|| SquareError(text.chars().take(20).collect()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'A' + self.column), self.row + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Square {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

wire_schema!(
    Square,
    described(Type::String, "A square, like `B7`. Input also takes `b 7`, `B-7` and Russian column letters.")
);
