//! How well a move was chosen.
//!
//! There is more than one sound way to play, so a cannon shot gets the best of three marks: for its chance, for what
//! hard would make of it, and for keeping to a search pattern.

use deepsix_protocol::http::Grade;
use deepsix_rules::{Board, RADAR_FUEL, Shot, Square, Weapon, radar_area};

use super::{
    odds::{Odds, dice},
    pattern::squares_in_pattern,
};
use crate::{
    Sight, belief,
    hard::{
        self,
        aim::Prospects,
        fuel::{self, Purchase, price},
    },
    places::{HeatMap, cell},
};

pub const BEST: f32 = 0.93;
const GOOD: f32 = 0.6;
/// A place that another shot of the volley tries is still worth this much, since two hits sink it sooner.
const SECOND_TRY: f32 = 0.25;
/// Hard values a scan as if it struck its squares, though it only counts them.
const RADAR_SHARE: f32 = 0.75;
/// With less fuel than this, a player may be saving up for a weapon.
const HOARD: u16 = Weapon::Airstrike.fuel();
/// The most that leaving fuel unspent takes off a shot's mark, since the fuel is not lost.
const MOST_FOR_HOARDING: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Choice {
    Shot(Shot),
    Scan(Square),
}

#[derive(Debug, Clone, Copy)]
pub struct Mark {
    /// The share of the best move's worth that this one had, from 0 to 1.
    pub quality: f32,
    pub is_wasted: bool,
    /// A volley must be full, even when nothing is left to aim at.
    pub is_forced: bool,
    pub best: Choice,
}

/// Marks one move or one shot of a volley.
pub struct Judge<'a> {
    sight: &'a Sight,
    prospects: Prospects,
    /// The open squares that may hold a ship, and that the rest of the volley leaves.
    worthwhile: Board,
    heat: HeatMap,
    pattern: Board,
    /// What the rest of the volley leaves.
    fuel: u16,
    atomic_aimed: bool,
    /// The likeliest square, and the best. There are none if no square is worthwhile.
    favourites: Option<[Square; 2]>,
}

impl Mark {
    fn forced(made: Choice) -> Mark {
        Mark { quality: 1.0, is_wasted: true, is_forced: true, best: made }
    }

    pub fn grade(&self) -> Grade {
        match self.quality {
            _ if self.is_wasted => Grade::Wasted,
            BEST.. => Grade::Best,
            GOOD.. => Grade::Good,
            _ => Grade::Loose,
        }
    }
}

impl<'a> Judge<'a> {
    pub fn new(sight: &'a Sight, odds: &Odds) -> Judge<'a> {
        Judge::beside(sight, odds, &[], sight.open)
    }

    /// For a shot in a volley with `others`, which leave it the `untried` squares.
    pub fn beside(sight: &'a Sight, odds: &Odds, others: &[Shot], untried: Board) -> Judge<'a> {
        let mut chances = odds.posterior.chances.clone();
        others.iter().for_each(|shot| hard::discount(&mut chances, shot.weapon.area(shot.at, sight.rules.grid)));
        let worthwhile = untried & odds.posterior.possible;
        let mut heat = belief::heat(&chances);
        worthwhile.squares().for_each(|at| heat[cell(at)] += SECOND_TRY * odds.chance(at) as f32);
        let prospects = Prospects::new(&chances, untried);

        let rng = &mut dice();
        let likeliest = hard::likeliest(&heat, worthwhile, rng);
        let searches = prospects.is_hunting() && !hard::is_crowded(&sight.rules);
        let best = prospects.best_square(rng).filter(|&at| searches && worthwhile.contains(at)).or(likeliest);
        Judge {
            sight,
            worthwhile,
            heat,
            pattern: if prospects.is_hunting() { squares_in_pattern(sight) } else { Board::EMPTY },
            prospects,
            fuel: sight.fuel().saturating_sub(others.iter().map(|shot| shot.weapon.fuel()).sum()),
            atomic_aimed: others.iter().any(|shot| shot.weapon == Weapon::Atomic),
            favourites: likeliest.zip(best).map(Into::into),
        }
    }

    pub fn best_square(&self) -> Option<Square> {
        self.favourites.map(|[_, best]| best)
    }

    pub fn mark_cannon(&self, at: Square) -> Mark {
        self.mark_shot(Shot::cannon(at), !self.worthwhile.contains(at))
    }

    pub fn mark_scan(&self, at: Square) -> Mark {
        let is_wasted = !radar_area(at, self.sight.rules.grid).intersects(self.worthwhile);
        let Some(cannon) = self.best_square() else { return Mark::forced(Choice::Scan(at)) };
        let best = self.best_use_of_fuel(cannon, true);
        let worth = RADAR_SHARE * fuel::scan_worth(self.sight, &self.prospects, at);
        Mark { quality: share(worth, best.gain + price(RADAR_FUEL)), is_wasted, is_forced: false, best: best.buys }
    }

    pub fn mark_shot(&self, shot: Shot, is_wasted: bool) -> Mark {
        let Some([likeliest, cannon]) = self.favourites else { return Mark::forced(Choice::Shot(shot)) };
        let (quality, best) = if shot.weapon == Weapon::Cannon {
            (self.quality_of_square(shot.at, likeliest), Choice::Shot(Shot::cannon(cannon)))
        } else {
            let best = self.best_use_of_fuel(cannon, fuel::would_scan(self.sight, self.fuel));
            // Fuel is kept for the search, and has no better use once that is over.
            let saved = if self.prospects.hunt.is_over() { 0.0 } else { price(shot.weapon.fuel()) };
            (share(self.worth(shot), self.worth(Shot::cannon(cannon)) + best.gain + saved), best.buys)
        };
        Mark { quality: if is_wasted { 0.0 } else { quality }, is_wasted, is_forced: false, best }
    }

    /// Marks a cannon shot down if it was fired in search of a ship, with fuel piled up that would have searched more.
    pub fn with_hoarding(&self, mark: Mark) -> Mark {
        let is_hoarding = self.fuel >= HOARD && self.prospects.is_hunting();
        let Some(cannon) = self.best_square().filter(|_| is_hoarding) else { return mark };
        let best = self.best_use_of_fuel(cannon, fuel::would_scan(self.sight, self.fuel));
        let worth = self.worth(Shot::cannon(cannon));
        let kept = share(worth, worth + best.gain).max(1.0 - MOST_FOR_HOARDING);
        if kept < BEST { Mark { quality: mark.quality * kept, best: best.buys, ..mark } } else { mark }
    }

    fn worth(&self, shot: Shot) -> f32 {
        fuel::shot_worth(self.sight, &self.prospects, shot)
    }

    fn quality_of_square(&self, at: Square, likeliest: Square) -> f32 {
        let by_chance = share(self.heat[cell(at)], self.heat[cell(likeliest)]);
        let top_score = self.worthwhile.squares().map(|other| self.prospects.score(other)).fold(0.0, f32::max);
        let quality = by_chance.max(share(self.prospects.score(at), top_score));
        // A pattern has to reach its poorer squares sooner or later.
        if self.pattern.contains(at) { quality.sqrt() } else { quality }
    }

    /// To keep the fuel and fire at `cannon` gains nothing.
    fn best_use_of_fuel(&self, cannon: Square, may_scan: bool) -> Purchase<Choice> {
        let Judge { sight, prospects, .. } = self;
        let weapons =
            sight.affordable_weapons(self.fuel).filter(|&weapon| !(self.atomic_aimed && weapon == Weapon::Atomic));
        let weapon = fuel::best_weapon(sight, prospects, weapons, cannon)
            .map(|Purchase { buys, gain }| Purchase { buys: Choice::Shot(buys), gain });
        let scan = may_scan.then(|| fuel::best_scan(sight, prospects, &mut dice())).flatten().map(
            |Purchase { buys, .. }| Purchase {
                buys: Choice::Scan(buys),
                gain: RADAR_SHARE * fuel::scan_worth(sight, prospects, buys) - price(RADAR_FUEL),
            },
        );
        let keep = Purchase { buys: Choice::Shot(Shot::cannon(cannon)), gain: 0.0 };
        weapon.into_iter().chain(scan).fold(keep, |best, other| if other.gain > best.gain { other } else { best })
    }
}

fn share(part: f32, whole: f32) -> f32 {
    (part / whole.max(f32::MIN_POSITIVE)).min(1.0)
}
