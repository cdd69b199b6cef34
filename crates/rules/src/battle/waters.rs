use crate::{Board, Impact, ImpactResult, Layout, Rules, Seat, Ship, Shot, ShotReport, Square, Strike, Weapon, Wrecks};

/// One side's grid, and what shots do to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Waters {
    ships: Vec<Ship>,
    ship_squares: Board,
    mine: Option<Square>,
    /// The battery's upper row, counted from 1, until it is spent.
    battery: Option<u8>,
    pub open: Board,
    pub ships_afloat: u8,
}

impl Waters {
    pub fn new(layout: &Layout, grid: u8) -> Waters {
        Waters {
            ships: layout.canonical().ships,
            ship_squares: layout.ship_squares(),
            mine: layout.mine,
            battery: layout.aa,
            open: Board::full(grid),
            ships_afloat: layout.ships.len() as u8,
        }
    }

    pub fn open_ship_squares(&self) -> Board {
        self.open & self.ship_squares
    }

    /// What these shots would do. Nothing changes until the strike is absorbed.
    pub fn resolve(&self, rules: &Rules, shooter: Seat, shots: &[Shot]) -> Strike {
        let mut open = self.open;
        let mut battery = self.battery;
        let mut around_wrecks = Board::EMPTY;
        let mut reports = Vec::with_capacity(shots.len());
        for &Shot { weapon, at } in shots {
            let covered = |row: &mut u8| weapon.is_aircraft() && (*row == at.row() + 1 || *row == at.row());
            let intercepted = battery.take_if(covered).is_some();
            let targets = if intercepted { Board::EMPTY } else { weapon.area(at, rules.grid) & open };
            let mut impacts = Vec::with_capacity(targets.len());
            for square in targets.squares() {
                open = open - Board::from_iter([square]);
                let mut impact = Impact::new(square, self.content(square, weapon));
                if let Some(wreck) = self.sunk_at(square, open) {
                    impact.result = ImpactResult::Sunk;
                    impact.len = Some(wreck.len);
                    impact.ship = (rules.wrecks == Wrecks::Shown).then_some(wreck);
                    around_wrecks |= wreck.surroundings(rules.grid);
                }
                impacts.push(impact);
                if weapon == Weapon::Torpedo && impact.result.is_ship() {
                    break;
                }
            }
            reports.push(ShotReport::new(weapon, at, intercepted, impacts));
        }
        let marked = if rules.marks_water() { around_wrecks & open } else { Board::EMPTY };
        Strike::new(shooter, reports, marked.squares().collect())
    }

    pub fn absorb(&mut self, strike: &Strike) {
        let closed = strike.impacts().map(|impact| impact.at).chain(strike.marked.iter().copied());
        self.open = self.open - closed.collect();
        let sunk = strike.impacts().filter(|impact| impact.result == ImpactResult::Sunk).count();
        self.ships_afloat = self.ships_afloat.saturating_sub(sunk as u8);
        if strike.shots.iter().any(|shot| shot.intercepted) {
            self.battery = None;
        }
    }

    fn content(&self, square: Square, weapon: Weapon) -> ImpactResult {
        if self.ship_squares.contains(square) {
            ImpactResult::Hit
        } else if self.mine == Some(square) && weapon != Weapon::Mine {
            ImpactResult::Mine
        } else {
            ImpactResult::Miss
        }
    }

    fn sunk_at(&self, square: Square, open: Board) -> Option<Ship> {
        if !self.ship_squares.contains(square) {
            return None;
        }
        let ship = self.ships.iter().find(|ship| ship.squares().contains(square))?;
        (!ship.squares().intersects(open)).then_some(*ship)
    }
}
