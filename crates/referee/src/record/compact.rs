//! The stored form of the public types, apart from their form on the wire so that each can grow alone.
//!
//! Both formats use these forms, so one changes only by a variant at its end.

use deepsix_protocol::{AbortCause, EndReason, Level, Mode, Reveal, Scoring, UnratedCause};
use deepsix_rules::{
    BattleEvent, Commitment, Direction, Impact, ImpactResult, Layout, Repeats, Rules, Salt, Seat, SeatState, Ship,
    Shot, ShotReport, ShotRule, Square, Strike, Weapon, Wrecks,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::ratings::StoredRating;

pub trait Compact: Sized {
    type Form: Serialize + de::DeserializeOwned;

    /// `None` for a variant that has no stored form.
    fn pack(&self) -> Option<Self::Form>;
    /// `None` for a form that stands for no value.
    fn unpack(form: Self::Form) -> Option<Self>;
}

type Form<T> = <T as Compact>::Form;

pub fn serialize<T: Compact, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.pack().ok_or_else(|| ser::Error::custom("a value has no stored form"))?.serialize(serializer)
}

pub fn deserialize<'de, T: Compact, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::unpack(Form::<T>::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("a value is out of range"))
}

/// Each entry is `for Type as Form: |value| its form, |form| its value;`, and either may give up with `?`.
macro_rules! forms {
    ($($(<$generic:ident>)? for $type:ty as $form:ty: |$value:ident| $pack:expr, |$packed:pat_param| $unpack:expr;)*) => {$(
        impl$(<$generic: Compact>)? Compact for $type {
            type Form = $form;

            fn pack(&self) -> Option<$form> {
                let $value = self;
                let form = $pack;
                Some(form)
            }

            fn unpack($packed: $form) -> Option<Self> {
                let value = $unpack;
                Some(value)
            }
        }
    )*};
}

/// Stores a variant as its place in a list, which may only be appended to.
macro_rules! numbered {
    ($($type:ident: $($variant:ident)*;)*) => {$(
        forms! {
            for $type as u8:
                |value| [$($type::$variant),*].iter().position(|known| known == value)? as u8,
                |number| *[$($type::$variant),*].get(usize::from(number))?;
        }
    )*};
}

/// Stores a variant as its word on the wire, so that a new one needs no change here.
macro_rules! worded {
    ($($type:ident)*) => {$(
        forms! {
            for $type as String:
                |value| $type::ALL.contains(value).then(|| value.name().into())?,
                |word| $type::from_name(&word)?;
        }
    )*};
}

numbered! {
    Direction: Across Down;
    Weapon: Cannon Bomber Torpedo Airstrike Atomic Mine;
    ImpactResult: Miss Hit Mine Sunk;
    ShotRule: HitStreak OneShot Fixed2 Fixed3 Fixed4 Fixed5 Fixed6 Chainfire Volley Salvo Salvo3;
    Wrecks: Shown Named;
    Repeats: Refuse Waste;
    Level: Easy Medium Hard;
}

worded!(Mode EndReason AbortCause UnratedCause Scoring);

fn unpack<T: Compact>(form: T::Form) -> Option<T> {
    T::unpack(form)
}

forms! {
    <T> for Option<T> as Option<T::Form>:
        |value| match value { Some(value) => Some(value.pack()?), None => None },
        |form| match form { Some(form) => Some(unpack(form)?), None => None };
    <T> for Vec<T> as Vec<T::Form>:
        |values| values.iter().map(T::pack).collect::<Option<_>>()?,
        |forms| forms.into_iter().map(unpack).collect::<Option<_>>()?;
    <T> for [T; 2] as [T::Form; 2]:
        |pair| [pair[0].pack()?, pair[1].pack()?],
        |[zero, one]| [unpack(zero)?, unpack(one)?];

    for Square as u8:
        |square| square.row() << 4 | square.column(),
        |byte| Square::new(byte & 15, byte >> 4)?;
    for Commitment as [u8; 32]:
        |commitment| commitment.0,
        |bytes| Commitment(bytes);
    for Ship as (u8, u8, u8):
        |ship| (ship.at.pack()?, ship.len, ship.dir.pack()?),
        |(at, len, dir)| Ship { at: unpack(at)?, len, dir: unpack(dir)? };
    for Shot as (u8, u8):
        |shot| (shot.weapon.pack()?, shot.at.pack()?),
        |(weapon, at)| Shot { weapon: unpack(weapon)?, at: unpack(at)? };
    for SeatState as (u32, u8, u8, u16):
        |seat| (seat.step, seat.shots, seat.left, seat.fuel),
        |(step, shots, left, fuel)| SeatState::new(step, shots, left, fuel);
    for StoredRating as (f64, f64, f64, u32, i64):
        |rating| (rating.rating, rating.deviation, rating.volatility, rating.games, rating.updated),
        |(rating, deviation, volatility, games, updated)| StoredRating { rating, deviation, volatility, games, updated };
    for Reveal as (Form<Vec<Ship>>, Option<u8>, Option<u8>, [u8; 32]):
        |reveal| (reveal.layout.ships.pack()?, reveal.layout.mine.pack()?, reveal.layout.aa, reveal.salt.0),
        |(ships, mine, aa, salt)| {
            let mut layout = Layout::new(unpack(ships)?);
            layout.mine = unpack(mine)?;
            layout.aa = aa;
            Reveal::new(layout, Salt(salt))
        };
    for Impact as (u8, u8, Option<u8>, Form<Option<Ship>>):
        |impact| (impact.at.pack()?, impact.result.pack()?, impact.len, impact.ship.pack()?),
        |(at, result, len, ship)| {
            let mut impact = Impact::new(unpack(at)?, unpack(result)?);
            impact.len = len;
            impact.ship = unpack(ship)?;
            impact
        };
    for ShotReport as (u8, u8, bool, Form<Vec<Impact>>):
        |shot| (shot.weapon.pack()?, shot.at.pack()?, shot.intercepted, shot.impacts.pack()?),
        |(weapon, at, intercepted, impacts)| ShotReport::new(unpack(weapon)?, unpack(at)?, intercepted, unpack(impacts)?);
    for Strike as (Seat, Form<Vec<ShotReport>>, Vec<u8>):
        |strike| (strike.seat, strike.shots.pack()?, strike.marked.pack()?),
        |(seat, shots, marked)| Strike::new(seat, unpack(shots)?, unpack(marked)?);
    for Rules as (u8, Vec<u8>, Option<u8>, [bool; 3], [u8; 3]):
        |rules| {
            let switches = [rules.touching, rules.advanced, rules.fog];
            let choices = [rules.shots.pack()?, rules.wrecks.pack()?, rules.repeats.pack()?];
            (rules.grid, rules.fleet.clone(), rules.timer, switches, choices)
        },
        |(grid, fleet, timer, switches, [shots, wrecks, repeats])| {
            let mut rules = Rules::default();
            rules.grid = grid;
            rules.fleet = fleet;
            rules.timer = timer;
            [rules.touching, rules.advanced, rules.fog] = switches;
            rules.shots = unpack(shots)?;
            rules.wrecks = unpack(wrecks)?;
            rules.repeats = unpack(repeats)?;
            rules.check_ranges().ok()?;
            rules
        };
    for BattleEvent as (Play, Form<Option<[SeatState; 2]>>):
        |event| (Play::of(event)?, event.next().pack()?),
        |(play, next)| play.into_event(unpack(next)?)?;
}

#[derive(Serialize, Deserialize)]
pub enum Play {
    Locked(Seat, Form<Vec<Shot>>),
    Fired(Form<Vec<Strike>>),
    Scanned(Seat, Form<Square>, u8),
    TimedOut(Vec<Seat>),
}

impl Play {
    fn of(event: &BattleEvent) -> Option<Play> {
        Some(match event {
            BattleEvent::Locked { seat, shots, .. } => Play::Locked(*seat, shots.pack()?),
            BattleEvent::Fired { strikes, .. } => Play::Fired(strikes.pack()?),
            BattleEvent::Scanned { seat, at, count, .. } => Play::Scanned(*seat, at.pack()?, *count),
            BattleEvent::TimedOut { seats, .. } => Play::TimedOut(seats.clone()),
            _ => return None,
        })
    }

    fn into_event(self, next: Option<[SeatState; 2]>) -> Option<BattleEvent> {
        Some(match self {
            Play::Locked(seat, shots) => BattleEvent::Locked { seat, shots: unpack(shots)?, next },
            Play::Fired(strikes) => BattleEvent::Fired { strikes: unpack(strikes)?, next },
            Play::Scanned(seat, at, count) => BattleEvent::Scanned { seat, at: unpack(at)?, count, next },
            Play::TimedOut(seats) => BattleEvent::TimedOut { seats, next },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_stored<T: Compact + PartialEq + std::fmt::Debug>(values: &[T]) {
        for value in values {
            assert_eq!(value.pack().and_then(T::unpack).as_ref(), Some(value));
        }
    }

    #[test]
    fn every_known_value_has_a_stored_form() {
        assert_stored(Mode::ALL);
        assert_stored(EndReason::ALL);
        assert_stored(AbortCause::ALL);
        assert_stored(UnratedCause::ALL);
        assert_stored(Scoring::ALL);
        assert_stored(Level::ALL);
        assert_stored(ShotRule::ALL);
    }
}
