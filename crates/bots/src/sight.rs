use deepsix_protocol::EventKind;
use deepsix_rules::{Board, Impact, Rules, Seat, SeatState, Shot, ShotReport, Square, Strike, Weapon, radar_area};

use crate::places::{self, LENGTHS, Place};

/// All that one seat may know of the enemy's grid and of its own turn.
#[derive(Debug, Clone)]
pub struct Sight {
    seat: Seat,
    state: SeatState,
    pub(crate) rules: Rules,
    pub(crate) open: Board,
    /// Every struck ship square, sunk or not.
    pub(crate) hits: Board,
    /// The lengths of the enemy's ships afloat, longest first.
    pub(crate) afloat: Vec<u8>,
    pub(crate) wrecks: Vec<Wreck>,
    pub(crate) scans: Vec<Scan>,
    pub(crate) atomic_used: bool,
    /// The upper rows, counted from 1, that the enemy's battery may have. There are none once it is spent.
    pub(crate) battery_rows: Vec<u8>,
}

/// A sunk ship. One that was only named may fit several places.
#[derive(Debug, Clone)]
pub(crate) struct Wreck {
    pub places: Vec<&'static Place>,
}

/// A radar's answer: `count` of these squares, which were open then, hold a ship.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scan {
    pub squares: Board,
    pub count: usize,
}

impl Sight {
    /// What the seat knows before the match's first event.
    pub fn new(rules: Rules, seat: Seat) -> Sight {
        Sight {
            seat,
            state: SeatState::default(),
            open: Board::full(rules.grid),
            hits: Board::EMPTY,
            afloat: rules.fleet.clone(),
            wrecks: Vec::new(),
            scans: Vec::new(),
            atomic_used: false,
            battery_rows: if rules.advanced { (1..rules.grid).collect() } else { Vec::new() },
            rules,
        }
    }

    /// Takes in the match's next event. A spectator's view is enough, and secrets in any other are ignored.
    pub fn observe(&mut self, event: &EventKind) {
        let seat = self.seat;
        match event {
            EventKind::Fired { strikes, .. } => {
                strikes.iter().filter(|strike| strike.seat == seat).for_each(|strike| self.note_strike(strike));
            }
            EventKind::Scanned { seat: scanner, at, count, .. } if *scanner == seat => self.note_scan(*at, *count),
            EventKind::Created { .. } | EventKind::Sealed { .. } | EventKind::Unknown => return,
            _ => {}
        }
        self.state = event.next().map_or_else(SeatState::default, |next| next.seats[seat]);
    }

    /// The seat's state, if it owes a move.
    pub(crate) fn turn(&self) -> Option<SeatState> {
        (self.state.shots > 0 && self.rules.check_ranges().is_ok()).then_some(self.state)
    }

    pub(crate) fn fuel(&self) -> u16 {
        self.state.fuel
    }

    pub(crate) fn afloat_by_length(&self) -> [u8; LENGTHS] {
        std::array::from_fn(|len| self.afloat.iter().filter(|&&ship| usize::from(ship) == len).count() as u8)
    }

    /// The scans that counted more ship squares than have been hit since.
    pub(crate) fn unanswered_scans(&self) -> impl Iterator<Item = &Scan> {
        self.scans.iter().filter(|scan| !scan.is_answered(self.hits))
    }

    /// The hits, and the open squares under the unanswered scans.
    pub(crate) fn leads(&self) -> Board {
        self.unanswered_scans().fold(self.hits, |leads, scan| leads | (scan.squares & self.open))
    }

    /// The closed squares that held no ship, and the rest of each scan whose count has all been hit.
    pub(crate) fn water(&self) -> Board {
        let answered = self.scans.iter().filter(|scan| scan.is_answered(self.hits));
        answered.fold(Board::full(self.rules.grid) - self.open, |water, scan| water | scan.squares) - self.hits
    }

    /// The weapons beyond the cannon that this much fuel buys.
    pub(crate) fn affordable_weapons(&self, fuel: u16) -> impl Iterator<Item = Weapon> {
        let spent = self.atomic_used.then_some(Weapon::Atomic);
        Weapon::ARSENAL
            .iter()
            .copied()
            .filter(move |&weapon| (1..=fuel).contains(&weapon.fuel()) && Some(weapon) != spent)
    }

    pub(crate) fn note_strike(&mut self, strike: &Strike) {
        strike.shots.iter().for_each(|report| self.note_shot(report));
        self.open = self.open - strike.marked.iter().copied().collect();
    }

    pub(crate) fn note_shot(&mut self, report: &ShotReport) {
        self.atomic_used |= report.weapon == Weapon::Atomic;
        self.battery_rows.retain(|&row| !report.intercepted && !shoots_down(row, report.shot()));
        report.impacts.iter().for_each(|impact| self.note_impact(impact));
    }

    fn note_impact(&mut self, impact: &Impact) {
        self.open = self.open - Board::from_iter([impact.at]);
        if impact.result.is_ship() {
            self.hits.insert(impact.at);
        }
        if let Some(index) = self.afloat.iter().position(|&len| Some(len) == impact.len) {
            let fits = |place: &&Place| match impact.ship {
                Some(ship) => place.ship == ship,
                None => place.squares.contains(impact.at) && (place.squares - self.hits).is_empty(),
            };
            let places = places::of_length(&self.rules, self.afloat[index]).iter().filter(fits).collect();
            self.wrecks.push(Wreck { places });
            self.afloat.remove(index);
        }
    }

    fn note_scan(&mut self, at: Square, count: u8) {
        let scan = Scan { squares: radar_area(at, self.rules.grid) & self.open, count: count.into() };
        if !self.scans.contains(&scan) {
            self.scans.push(scan);
        }
    }
}

/// Whether a battery with that upper row, counted from 1, would stop the shot.
pub(crate) fn shoots_down(battery_row: u8, shot: Shot) -> bool {
    shot.weapon.is_aircraft() && (battery_row..=battery_row + 1).contains(&(shot.at.row() + 1))
}

impl Wreck {
    /// The squares that it denies to other ships wherever it lies.
    pub fn surely_keeps_clear(&self) -> Board {
        self.places.iter().map(|place| place.keeps_clear).reduce(|a, b| a & b).unwrap_or_default()
    }
}

impl Scan {
    /// Whether every ship square that it counted has been hit.
    fn is_answered(&self, hits: Board) -> bool {
        (self.squares & hits).len() >= self.count
    }
}

#[cfg(test)]
mod tests {
    use deepsix_protocol::{EndReason, Next};

    use super::*;

    #[test]
    fn a_move_is_owed_only_between_the_start_and_the_end() {
        let to_move = SeatState::new(0, 1, 1, 0);
        let mut sight = Sight::new(Rules::default(), Seat::One);
        assert_eq!(sight.turn(), None);

        sight.observe(&EventKind::new_started(Some(Seat::One), Next::new([SeatState::default(), to_move], None)));
        sight.observe(&EventKind::Unknown);
        assert_eq!(sight.turn(), Some(to_move));

        sight.observe(&EventKind::new_ended(Some(Seat::One), EndReason::Resigned, None, Box::default(), None));
        assert_eq!(sight.turn(), None);
    }
}
