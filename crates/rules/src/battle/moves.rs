//! What each move does.

use super::{Battle, BattleEvent, MoveError, SeatState, checks::fuel_for};
use crate::{ImpactResult, RADAR_FUEL, Seat, Shot, ShotRule, Square, Strike, Weapon, radar_area};

impl Battle {
    /// Fires, or under the simultaneous rules locks the shots in and resolves the round if it is full.
    pub fn fire(&mut self, seat: Seat, step: u32, shots: &[Shot]) -> Result<Vec<BattleEvent>, MoveError> {
        self.check_fire(seat, step, shots)?;
        let mut seats = self.seats;
        if self.rules.shots.is_simultaneous() {
            stand_down(&mut seats[seat]);
            let locked = BattleEvent::Locked { seat, shots: shots.to_vec(), next: Some(seats) };
            self.apply(&locked);
            return Ok(self.with_round_if_full(locked));
        }

        let strikes = self.land(&[(seat, shots)]);
        let hit = strikes.iter().take(1).flat_map(Strike::impacts).any(|impact| impact.result.is_ship());
        seats[seat].step += 1;
        seats[seat].fuel -= fuel_for(shots);
        if !(hit && self.rules.shots == ShotRule::HitStreak) {
            seats[seat].left = seats[seat].left.saturating_sub(seats[seat].shots);
        }
        if seats[seat].left == 0 {
            seats = self.after_turn_of(seat, seats);
        }
        Ok(vec![BattleEvent::Fired { strikes, next: self.conclude(seats) }])
    }

    /// Counts the open ship squares around `at`.
    pub fn radar(&mut self, seat: Seat, step: u32, at: Square) -> Result<BattleEvent, MoveError> {
        self.check_radar(seat, step, at)?;
        let found = self.sides[seat.other()].waters.open_ship_squares() & radar_area(at, self.rules.grid);
        self.seats[seat].step += 1;
        self.seats[seat].fuel -= RADAR_FUEL;
        Ok(BattleEvent::Scanned { seat, at, count: found.len() as u8, next: Some(self.seats) })
    }

    /// The clock runs out for those of `seats` that owe a move. Pass [`Seat::BOTH`] for a shared clock.
    pub fn time_out(&mut self, seats: &[Seat]) -> Vec<BattleEvent> {
        let late: Vec<Seat> = self.seats_to_move().filter(|seat| seats.contains(seat)).collect();
        let Some(&first_late) = late.first() else {
            return Vec::new();
        };
        let mut seats = self.seats;
        for &seat in &late {
            self.count_time_out(seat);
            stand_down(&mut seats[seat]);
        }
        if !self.rules.shots.is_simultaneous() {
            seats = self.after_turn_of(first_late, seats);
        }
        let timed_out = BattleEvent::TimedOut { seats: late, next: self.conclude(seats) };
        self.with_round_if_full(timed_out)
    }

    /// Follows the event with the round's shots, once no seat has any left to lock.
    fn with_round_if_full(&mut self, event: BattleEvent) -> Vec<BattleEvent> {
        if self.outcome().is_some() || self.seats_to_move().next().is_some() {
            return vec![event];
        }
        let locked = self.sides.each_mut().map(|side| std::mem::take(&mut side.locked));
        let strikes = self.land(&Seat::BOTH.map(|seat| (seat, locked[seat].as_slice())));
        let mut seats = self.seats;
        for seat in Seat::BOTH {
            seats[seat].fuel = seats[seat].fuel.saturating_sub(fuel_for(&locked[seat]));
        }
        let next = self.conclude(self.after_turn_of(Seat::One, seats));
        vec![event, BattleEvent::Fired { strikes, next }]
    }

    /// Lands each volley, then the replies of the mines that they set off.
    fn land(&mut self, volleys: &[(Seat, &[Shot])]) -> Vec<Strike> {
        let fired = volleys.iter().filter(|(_, shots)| !shots.is_empty());
        let mut strikes: Vec<Strike> = fired.map(|&(seat, shots)| self.strike(seat, shots)).collect();
        if self.outcome().is_none() {
            for owner in Seat::BOTH {
                let enemy = strikes.iter().filter(|strike| strike.seat != owner);
                let mine = enemy.flat_map(Strike::impacts).find(|impact| impact.result == ImpactResult::Mine);
                if let Some(at) = mine.map(|impact| impact.at) {
                    strikes.push(self.strike(owner, &[Shot { weapon: Weapon::Mine, at }]));
                }
            }
        }
        strikes
    }

    fn strike(&mut self, seat: Seat, shots: &[Shot]) -> Strike {
        let strike = self.sides[seat.other()].waters.resolve(&self.rules, seat, shots);
        self.absorb(&strike);
        strike
    }

    /// Moves on to `seats` and returns them, unless the battle has just been decided.
    fn conclude(&mut self, seats: [SeatState; 2]) -> Option<[SeatState; 2]> {
        let next = self.outcome().is_none().then_some(seats);
        self.advance(next);
        next
    }
}

fn stand_down(seat: &mut SeatState) {
    *seat = SeatState { step: seat.step + 1, shots: 0, left: 0, fuel: seat.fuel };
}
