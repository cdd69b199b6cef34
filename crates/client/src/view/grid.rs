use deepsix_rules::{Board, ImpactResult, Layout, Rules, Square, Strike};

/// What a viewer knows of one square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell {
    /// Not struck, and holding nothing that the viewer knows of.
    Open,
    /// Part of a ship, not struck.
    Ship,
    /// A mine that has not been set off.
    Mine,
    /// Struck water.
    Miss,
    /// Water marked around a sunk ship.
    Marked,
    /// A struck ship. Under `wrecks: named`, it may have sunk since.
    Hit,
    /// Part of a sunk ship.
    Sunk,
    /// A mine that was set off.
    Blast,
}

/// What a viewer knows of one side's waters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GridView {
    open: Board,
    marked: Board,
    hits: Board,
    wrecks: Board,
    blasts: Board,
    afloat: Vec<u8>,
    size: u8,
    pub(super) layout: Option<Layout>,
}

impl GridView {
    pub(super) fn new(rules: &Rules) -> GridView {
        GridView {
            open: Board::full(rules.grid),
            marked: Board::EMPTY,
            hits: Board::EMPTY,
            wrecks: Board::EMPTY,
            blasts: Board::EMPTY,
            afloat: rules.fleet.clone(),
            size: rules.grid,
            layout: None,
        }
    }

    pub(super) fn take(&mut self, strike: &Strike) {
        for impact in strike.impacts() {
            let square = Board::from_iter([impact.at]);
            self.open = self.open - square;
            match impact.result {
                ImpactResult::Hit => self.hits |= square,
                ImpactResult::Mine => self.blasts |= square,
                ImpactResult::Sunk => {
                    self.hits |= square;
                    self.wrecks |= impact.ship.map_or(square, |ship| ship.squares());
                    if let Some(index) = self.afloat.iter().position(|&len| Some(len) == impact.len) {
                        self.afloat.remove(index);
                    }
                }
                _ => {}
            }
        }
        self.marked |= strike.marked.iter().copied().collect();
        self.open = self.open - self.marked;
    }

    /// The grid's side.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// The squares that are neither struck nor marked.
    pub fn open(&self) -> Board {
        self.open
    }

    /// The lengths of the ships afloat, longest first.
    pub fn afloat(&self) -> &[u8] {
        &self.afloat
    }

    /// The layout: the viewer's own once it is sealed, and the other once it is revealed.
    pub fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    /// What is known of a square on the grid.
    pub fn cell(&self, square: Square) -> Cell {
        let ship = self.layout.iter().flat_map(|layout| &layout.ships).find(|ship| ship.squares().contains(square));
        if self.wrecks.contains(square) || ship.is_some_and(|ship| (ship.squares() - self.hits).is_empty()) {
            Cell::Sunk
        } else if self.hits.contains(square) {
            Cell::Hit
        } else if self.blasts.contains(square) {
            Cell::Blast
        } else if self.marked.contains(square) {
            Cell::Marked
        } else if !self.open.contains(square) {
            Cell::Miss
        } else if ship.is_some() {
            Cell::Ship
        } else if self.layout.as_ref().is_some_and(|layout| layout.mine == Some(square)) {
            Cell::Mine
        } else {
            Cell::Open
        }
    }
}
