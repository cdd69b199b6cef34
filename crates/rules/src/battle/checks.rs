//! The reasons to refuse a move, in the order that the protocol promises.

use super::{Battle, MoveError};
use crate::{RADAR_FUEL, Repeats, Seat, Shot, Square, Weapon};

const NOT_ADVANCED: MoveError = MoveError::WeaponUnavailable("only an advanced battle has weapons and radar");

pub(super) fn fuel_for(shots: &[Shot]) -> u16 {
    shots.iter().map(|shot| shot.weapon.fuel()).sum()
}

impl Battle {
    pub(super) fn check_fire(&self, seat: Seat, step: u32, shots: &[Shot]) -> Result<(), MoveError> {
        self.check_turn(seat, step)?;
        if shots.len() != usize::from(self.seats[seat].shots) {
            return Err(MoveError::WrongShotCount(self.seats[seat].shots));
        }
        shots.iter().try_for_each(|shot| self.check_on_grid(shot.at))?;
        self.check_weapons(seat, shots)?;
        self.check_fuel(seat, fuel_for(shots))?;
        self.check_repeats(seat, shots)
    }

    pub(super) fn check_radar(&self, seat: Seat, step: u32, at: Square) -> Result<(), MoveError> {
        self.check_turn(seat, step)?;
        self.check_on_grid(at)?;
        if !self.rules.advanced {
            return Err(NOT_ADVANCED);
        }
        self.check_fuel(seat, RADAR_FUEL)
    }

    fn check_turn(&self, seat: Seat, step: u32) -> Result<(), MoveError> {
        if self.outcome().is_some() {
            Err(MoveError::Over)
        } else if step != self.seats[seat].step {
            Err(MoveError::StaleStep(self.seats[seat].step))
        } else if self.seats[seat].shots == 0 {
            Err(MoveError::NotYourTurn)
        } else {
            Ok(())
        }
    }

    fn check_on_grid(&self, at: Square) -> Result<(), MoveError> {
        if at.is_on(self.rules.grid) { Ok(()) } else { Err(MoveError::OffGrid(at)) }
    }

    fn check_weapons(&self, seat: Seat, shots: &[Shot]) -> Result<(), MoveError> {
        let count = |weapon| shots.iter().filter(|shot| shot.weapon == weapon).count();
        if count(Weapon::Mine) > 0 {
            Err(MoveError::WeaponUnavailable("a mine is laid, not fired"))
        } else if !self.rules.advanced && count(Weapon::Cannon) < shots.len() {
            Err(NOT_ADVANCED)
        } else if count(Weapon::Atomic) + usize::from(self.sides[seat].atomic_used) > 1 {
            Err(MoveError::WeaponUnavailable("a side has one atomic strike a battle"))
        } else {
            Ok(())
        }
    }

    fn check_fuel(&self, seat: Seat, needed: u16) -> Result<(), MoveError> {
        let held = self.seats[seat].fuel;
        if needed <= held { Ok(()) } else { Err(MoveError::NotEnoughFuel { needed, held }) }
    }

    fn check_repeats(&self, seat: Seat, shots: &[Shot]) -> Result<(), MoveError> {
        if self.rules.repeats == Repeats::Waste {
            return Ok(());
        }
        let open = self.open_squares(seat.other());
        for (index, shot) in shots.iter().enumerate() {
            if !shot.weapon.area(shot.at, self.rules.grid).intersects(open) || shots[..index].contains(shot) {
                return Err(MoveError::AlreadyFired(shot.at));
            }
        }
        Ok(())
    }
}
