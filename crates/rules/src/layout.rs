use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Board, Rules, Ship, Square, ruleset::longest_first};

/// Where a side's ships and defenses lie.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Layout {
    /// The ships, in any order.
    pub ships: Vec<Ship>,
    /// The mine's square.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mine: Option<Square>,
    /// The upper of the battery's two rows, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aa: Option<u8>,
}

/// Why a layout is illegal. Faults are found in the order of these variants.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// The ships are not the fleet's, whose lengths this holds.
    #[error("the ships' lengths must be exactly {0:?}")]
    WrongFleet(Vec<u8>),
    /// The ship at that square runs off the grid.
    #[error("the ship at {0} runs off the grid")]
    OffGrid(Square),
    /// The ships at those squares overlap.
    #[error("the ships at {0} and {1} overlap")]
    ShipsOverlap(Square, Square),
    /// The ships at those squares touch.
    #[error("the ships at {0} and {1} touch, which these rules forbid")]
    ShipsTouch(Square, Square),
    /// The mine or the battery is misplaced.
    #[error("{0}")]
    BadDefense(&'static str),
}

impl Layout {
    /// A layout without defenses. It is not checked.
    pub fn new(ships: Vec<Ship>) -> Layout {
        Layout { ships, mine: None, aa: None }
    }

    /// The same layout as it is sealed: longest first, then in reading order, boats `across`.
    pub fn canonical(&self) -> Layout {
        let mut ships: Vec<Ship> = self.ships.iter().map(|ship| ship.canonical()).collect();
        ships.sort_by_key(|ship| (Reverse(ship.len), ship.at));
        Layout { ships, ..*self }
    }

    /// The squares that its ships cover.
    pub fn ship_squares(&self) -> Board {
        self.ships.iter().fold(Board::EMPTY, |board, ship| board | ship.squares())
    }

    /// The canonical form, if the layout is legal under `rules`.
    pub fn validate(&self, rules: &Rules) -> Result<Layout, LayoutError> {
        let fleet = longest_first(rules.fleet.clone());
        if longest_first(self.ships.iter().map(|ship| ship.len).collect()) != fleet {
            return Err(LayoutError::WrongFleet(fleet));
        }
        if let Some(ship) = self.ships.iter().find(|ship| !ship.is_on(rules.grid)) {
            return Err(LayoutError::OffGrid(ship.at));
        }
        if let Some((a, b)) = self.conflict(Ship::squares) {
            return Err(LayoutError::ShipsOverlap(a, b));
        }
        if let Some((a, b)) = self.conflict(|ship| ship.keeps_clear(rules.grid, rules.touching)) {
            return Err(LayoutError::ShipsTouch(a, b));
        }
        match self.defense_fault(rules) {
            Some(fault) => Err(LayoutError::BadDefense(fault)),
            None => Ok(self.canonical()),
        }
    }

    fn conflict(&self, reach: impl Fn(Ship) -> Board) -> Option<(Square, Square)> {
        self.ships.iter().enumerate().find_map(|(index, &ship)| {
            let reach = reach(ship);
            let other = self.ships[index + 1..].iter().find(|other| reach.intersects(other.squares()))?;
            Some((ship.at, other.at))
        })
    }

    fn defense_fault(&self, rules: &Rules) -> Option<&'static str> {
        if !rules.advanced && (self.mine.is_some() || self.aa.is_some()) {
            Some("only an advanced battle has a `mine` or an `aa` battery")
        } else if self.mine.is_some_and(|mine| !mine.is_on(rules.grid)) {
            Some("the `mine` is off the grid")
        } else if self.mine.is_some_and(|mine| self.ship_squares().contains(mine)) {
            Some("the `mine` is on a ship")
        } else if self.aa.is_some_and(|row| !(1..rules.grid).contains(&row)) {
            Some("the `aa` battery's row must be from 1 to the last row but one")
        } else {
            None
        }
    }
}
