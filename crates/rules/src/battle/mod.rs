mod checks;
mod event;
mod moves;
mod waters;

pub use event::{BattleEvent, MoveError, Outcome, SeatState};
use waters::Waters;

use crate::{Board, Layout, LayoutError, Rules, Seat, Shot, Strike, Weapon};

const TIME_OUTS_TO_LOSE: u8 = 3;

/// A battle with full information, from its first shot to its outcome.
///
/// A move returns the events that it caused, and a refused move changes nothing. Passing those events
/// to [`apply`](Battle::apply) on a fresh battle rebuilds the same state without judging them again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Battle {
    rules: Rules,
    sides: [Side; 2],
    seats: [SeatState; 2],
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Side {
    waters: Waters,
    locked: Vec<Shot>,
    atomic_used: bool,
    time_outs_running: u8,
    shots_spent: u32,
}

impl Battle {
    /// Starts a battle. `first` opens, unless both sides fire at once.
    pub fn new(rules: Rules, layouts: &[Layout; 2], first: Seat) -> Result<Battle, LayoutError> {
        for layout in layouts {
            layout.validate(&rules)?;
        }
        let mut battle = Battle::resume_unchecked(rules, layouts, Default::default());
        battle.seats = battle.after_turn_of(first.other(), battle.seats);
        Ok(battle)
    }

    /// A battle before its first shot as it was recorded, ready for its events to be applied.
    pub fn resume_unchecked(rules: Rules, layouts: &[Layout; 2], seats: [SeatState; 2]) -> Battle {
        let sides = layouts.each_ref().map(|layout| Side {
            waters: Waters::new(layout, rules.grid),
            locked: Vec::new(),
            atomic_used: false,
            time_outs_running: 0,
            shots_spent: 0,
        });
        Battle { rules, sides, seats }
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// What each seat may do now. Once the battle is decided, neither may fire.
    pub fn seats(&self) -> [SeatState; 2] {
        self.seats
    }

    /// The seats that owe a move.
    pub fn seats_to_move(&self) -> impl Iterator<Item = Seat> + '_ {
        Seat::BOTH.into_iter().filter(|&seat| self.seats[seat].shots > 0)
    }

    /// The open squares of that seat's own grid.
    pub fn open_squares(&self, seat: Seat) -> Board {
        self.sides[seat].waters.open
    }

    /// How many of that seat's ships are afloat.
    pub fn ships_afloat(&self, seat: Seat) -> u8 {
        self.sides[seat].waters.ships_afloat
    }

    /// The shots that the seat has fired, and those that it lost to time-outs.
    pub fn shots_spent(&self, seat: Seat) -> u32 {
        self.sides[seat].shots_spent
    }

    /// How the battle was decided, if it has been.
    pub fn outcome(&self) -> Option<Outcome> {
        let sunk = self.sides.each_ref().map(|side| side.waters.ships_afloat == 0);
        let out_of_time = self.sides.each_ref().map(|side| side.time_outs_running >= TIME_OUTS_TO_LOSE);
        match (sunk, out_of_time) {
            ([true, true], _) => Some(Outcome::Draw),
            ([true, false], _) => Some(Outcome::WonBySinking(Seat::One)),
            ([false, true], _) => Some(Outcome::WonBySinking(Seat::Zero)),
            (_, [true, true]) => Some(Outcome::BothTimedOut),
            (_, [true, false]) => Some(Outcome::WonOnTime(Seat::One)),
            (_, [false, true]) => Some(Outcome::WonOnTime(Seat::Zero)),
            (_, [false, false]) => None,
        }
    }

    /// Takes an event's recorded results as true.
    pub fn apply(&mut self, event: &BattleEvent) {
        match event {
            BattleEvent::Locked { seat, shots, .. } => {
                self.sides[*seat].locked.clone_from(shots);
                self.sides[*seat].time_outs_running = 0;
            }
            BattleEvent::Fired { strikes, .. } => {
                strikes.iter().for_each(|strike| self.absorb(strike));
                self.sides.iter_mut().for_each(|side| side.locked.clear());
            }
            BattleEvent::Scanned { .. } => {}
            BattleEvent::TimedOut { seats, .. } => seats.iter().for_each(|&seat| self.count_time_out(seat)),
        }
        self.advance(event.next());
    }

    fn absorb(&mut self, strike: &Strike) {
        self.sides[strike.seat.other()].waters.absorb(strike);
        if !strike.is_mine_reply() {
            let shooter = &mut self.sides[strike.seat];
            shooter.atomic_used |= strike.shots.iter().any(|shot| shot.weapon == Weapon::Atomic);
            shooter.shots_spent += strike.shots.len() as u32;
            shooter.time_outs_running = 0;
        }
    }

    fn count_time_out(&mut self, seat: Seat) {
        let side = &mut self.sides[seat];
        side.time_outs_running = side.time_outs_running.saturating_add(1);
        side.shots_spent += u32::from(self.seats[seat].left);
    }

    fn advance(&mut self, next: Option<[SeatState; 2]>) {
        self.seats = next.unwrap_or(self.seats.map(|seat| SeatState { shots: 0, left: 0, ..seat }));
    }

    /// Ends that seat's turn, and begins the other's or the next round.
    fn after_turn_of(&self, ended: Seat, mut seats: [SeatState; 2]) -> [SeatState; 2] {
        let rule = self.rules.shots;
        seats[ended].shots = 0;
        seats[ended].left = 0;
        for seat in Seat::BOTH.into_iter().filter(|&seat| rule.is_simultaneous() || seat != ended) {
            let mut left = rule.shots_per_turn(self.ships_afloat(seat));
            if rule.fires_whole_turn() {
                left = left.min(self.open_squares(seat.other()).len() as u8);
            }
            seats[seat].left = left;
            seats[seat].shots = if rule.fires_whole_turn() { left } else { 1 };
            seats[seat].fuel = seats[seat].fuel.saturating_add(self.rules.advanced.into());
        }
        seats
    }
}
