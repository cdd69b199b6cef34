//! The stored form of the public types, apart from their form on the wire so that each can grow alone.

use deepsix_protocol::{AbortCause, EndReason, Level, Mode, Reveal};
use deepsix_rules::{
    BattleEvent, Commitment, Direction, Impact, ImpactResult, Layout, Repeats, Rules, Salt, Seat, SeatState, Ship,
    Shot, ShotReport, ShotRule, Square, Strike, Weapon, Wrecks,
};
use deepsix_store::StoredRating;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub trait Compact: Sized {
    type Form: Serialize + de::DeserializeOwned;

    fn pack(&self) -> Self::Form;
    fn unpack(form: Self::Form) -> Option<Self>;
}

type Form<T> = <T as Compact>::Form;

pub fn serialize<T: Compact, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.pack().serialize(serializer)
}

pub fn deserialize<'de, T: Compact, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::unpack(Form::<T>::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("a value is out of range"))
}

macro_rules! forms {
    ($($(<$generic:ident>)? for $type:ty as $form:ty: |$value:ident| $pack:expr, |$packed:pat_param| $unpack:expr;)*) => {$(
        impl$(<$generic: Compact>)? Compact for $type {
            type Form = $form;

            fn pack(&self) -> $form {
                let $value = self;
                $pack
            }

            fn unpack($packed: $form) -> Option<Self> {
                $unpack
            }
        }
    )*};
}

/// Stores a variant as its place in a list, which may only be appended to.
macro_rules! numbered {
    ($($type:ident: $($variant:ident)*;)*) => {$(
        forms! {
            for $type as u8:
                |value| [$($type::$variant),*].iter().position(|known| known == value).expect("every variant has a number") as u8,
                |number| [$($type::$variant),*].get(usize::from(number)).copied();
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
    Mode: Ranked Casual Room Bot Rematch Local Campaign Daily Weekly;
    EndReason: Sunk Draw Resigned Timeout Abandoned Aborted;
    AbortCause: Resigned NotReady Timeout Idle TooLong Server;
}

fn unpack<T: Compact>(form: T::Form) -> Option<T> {
    T::unpack(form)
}

forms! {
    <T> for Option<T> as Option<T::Form>: |value| value.as_ref().map(T::pack), |form| form.map_or(Some(None), |form| unpack(form).map(Some));
    <T> for Vec<T> as Vec<T::Form>: |values| values.iter().map(T::pack).collect(), |forms| forms.into_iter().map(unpack).collect();
    <T> for [T; 2] as [T::Form; 2]: |pair| pair.each_ref().map(T::pack), |[zero, one]| Some([unpack(zero)?, unpack(one)?]);

    for Square as u8: |square| square.row() << 4 | square.column(), |byte| Square::new(byte & 15, byte >> 4);
    for Commitment as [u8; 32]: |commitment| commitment.0, |bytes| Some(Commitment(bytes));
    for Ship as (u8, u8, u8):
        |ship| (ship.at.pack(), ship.len, ship.dir.pack()),
        |(at, len, dir)| Some(Ship { at: unpack(at)?, len, dir: unpack(dir)? });
    for Shot as (u8, u8):
        |shot| (shot.weapon.pack(), shot.at.pack()),
        |(weapon, at)| Some(Shot { weapon: unpack(weapon)?, at: unpack(at)? });
    for SeatState as (u32, u8, u8, u16):
        |seat| (seat.step, seat.shots, seat.left, seat.fuel),
        |(step, shots, left, fuel)| Some(SeatState::new(step, shots, left, fuel));
    for StoredRating as (f64, f64, f64, u32, i64):
        |rating| (rating.rating, rating.deviation, rating.volatility, rating.games, rating.updated),
        |(rating, deviation, volatility, games, updated)| Some(StoredRating { rating, deviation, volatility, games, updated });
    for Reveal as (Form<Vec<Ship>>, Option<u8>, Option<u8>, [u8; 32]):
        |reveal| (reveal.layout.ships.pack(), reveal.layout.mine.pack(), reveal.layout.aa, reveal.salt.0),
        |(ships, mine, aa, salt)| {
            let mut layout = Layout::new(unpack(ships)?);
            (layout.mine, layout.aa) = (unpack(mine)?, aa);
            Some(Reveal::new(layout, Salt(salt)))
        };
    for Impact as (u8, u8, Option<u8>, Form<Option<Ship>>):
        |impact| (impact.at.pack(), impact.result.pack(), impact.len, impact.ship.pack()),
        |(at, result, len, ship)| {
            let mut impact = Impact::new(unpack(at)?, unpack(result)?);
            (impact.len, impact.ship) = (len, unpack(ship)?);
            Some(impact)
        };
    for ShotReport as (u8, u8, bool, Form<Vec<Impact>>):
        |shot| (shot.weapon.pack(), shot.at.pack(), shot.intercepted, shot.impacts.pack()),
        |(weapon, at, intercepted, impacts)| Some(ShotReport::new(unpack(weapon)?, unpack(at)?, intercepted, unpack(impacts)?));
    for Strike as (Seat, Form<Vec<ShotReport>>, Vec<u8>):
        |strike| (strike.seat, strike.shots.pack(), strike.marked.pack()),
        |(seat, shots, marked)| Some(Strike::new(seat, unpack(shots)?, unpack(marked)?));
    for Rules as (u8, Vec<u8>, Option<u8>, [bool; 3], [u8; 3]):
        |rules| {
            let choices = [rules.shots.pack(), rules.wrecks.pack(), rules.repeats.pack()];
            (rules.grid, rules.fleet.clone(), rules.timer, [rules.touching, rules.advanced, rules.fog], choices)
        },
        |(grid, fleet, timer, switches, [shots, wrecks, repeats])| {
            let mut rules = Rules::default();
            (rules.grid, rules.fleet, rules.timer) = (grid, fleet, timer);
            [rules.touching, rules.advanced, rules.fog] = switches;
            (rules.shots, rules.wrecks, rules.repeats) = (unpack(shots)?, unpack(wrecks)?, unpack(repeats)?);
            rules.check_ranges().is_ok().then_some(rules)
        };
    for BattleEvent as (Play, Form<Option<[SeatState; 2]>>):
        |event| (Play::of(event), event.next().pack()),
        |(play, next)| play.into_event(unpack(next)?);
}

#[derive(Serialize, Deserialize)]
pub enum Play {
    Locked(Seat, Form<Vec<Shot>>),
    Fired(Form<Vec<Strike>>),
    Scanned(Seat, Form<Square>, u8),
    TimedOut(Vec<Seat>),
}

impl Play {
    fn of(event: &BattleEvent) -> Play {
        match event {
            BattleEvent::Locked { seat, shots, .. } => Play::Locked(*seat, shots.pack()),
            BattleEvent::Fired { strikes, .. } => Play::Fired(strikes.pack()),
            BattleEvent::Scanned { seat, at, count, .. } => Play::Scanned(*seat, at.pack(), *count),
            BattleEvent::TimedOut { seats, .. } => Play::TimedOut(seats.clone()),
            _ => unreachable!("every battle event has a stored form"),
        }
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
