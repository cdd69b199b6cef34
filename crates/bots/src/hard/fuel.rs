//! What fuel is spent on. Everything is valued in well-aimed cannon shots.

use deepsix_rules::{Board, RADAR_FUEL, Shot, ShotRule, Square, Weapon, radar_area};

use super::{
    aim::{Prospects, best_of},
    is_crowded,
};
use crate::{ShooterRng, Sight};

/// What a unit of fuel must buy, or else it is kept for a better moment.
const FUEL_PRICE: f32 = 0.25;
/// A torpedo stops at the first ship.
const TORPEDO_SHARE: f32 = 0.8;
/// What striking a square of a found ship is worth.
const FOLLOW_UP: f32 = 0.5;
/// Scans whose ships are still to be hit multiply the scenarios, and give the cannon enough to do.
const MOST_UNANSWERED_SCANS: usize = 2;

/// A use of fuel, and what it gains beyond the fuel's price.
pub struct Purchase<T> {
    pub buys: T,
    pub gain: f32,
}

pub fn would_scan(sight: &Sight, fuel: u16) -> bool {
    fuel >= RADAR_FUEL && sight.unanswered_scans().count() < MOST_UNANSWERED_SCANS && !is_crowded(&sight.rules)
}

/// The best scan, if it is worth its fuel.
pub fn best_scan(sight: &Sight, prospects: &Prospects, rng: &mut ShooterRng) -> Option<Purchase<Square>> {
    let worth = |at| scan_worth(sight, prospects, at);
    let at = best_of(Board::full(sight.rules.grid), rng, worth)?;
    best_purchase([Purchase { buys: at, gain: worth(at) - price(RADAR_FUEL) }])
}

/// The best weapon to fire in place of a cannon shot at `cannon`, if any is worth its fuel.
pub fn best_weapon(
    sight: &Sight,
    prospects: &Prospects,
    weapons: impl Iterator<Item = Weapon>,
    cannon: Square,
) -> Option<Purchase<Shot>> {
    let grid = sight.rules.grid;
    let shots = weapons.flat_map(|weapon| {
        let aims = Board::full(grid).squares().filter(move |at| weapon != Weapon::Torpedo || at.column() == 0);
        aims.map(move |at| Shot { weapon, at })
    });
    let forgone = shot_worth(sight, prospects, Shot::cannon(cannon));
    let gain = |shot: Shot| shot_worth(sight, prospects, shot) - forgone - price(shot.weapon.fuel());
    best_purchase(shots.map(|shot| Purchase { buys: shot, gain: gain(shot) }))
}

pub fn scan_worth(sight: &Sight, prospects: &Prospects, at: Square) -> f32 {
    prospects.hunt.worth_of(radar_area(at, sight.rules.grid))
}

pub fn shot_worth(sight: &Sight, prospects: &Prospects, Shot { weapon, at }: Shot) -> f32 {
    let area = weapon.area(at, sight.rules.grid) & prospects.open;
    let search = prospects.hunt.worth_of(area);
    let found = prospects.found_in(area);
    let extra_shot = if sight.rules.shots == ShotRule::HitStreak { found.min(1.0) } else { 0.0 };
    match weapon {
        Weapon::Torpedo => TORPEDO_SHARE * search + FOLLOW_UP * found.min(1.0) + extra_shot,
        _ => search + FOLLOW_UP * found + extra_shot,
    }
}

pub fn price(fuel: u16) -> f32 {
    FUEL_PRICE * f32::from(fuel)
}

fn best_purchase<T>(purchases: impl IntoIterator<Item = Purchase<T>>) -> Option<Purchase<T>> {
    purchases.into_iter().filter(|purchase| purchase.gain > 0.0).max_by(|a, b| a.gain.total_cmp(&b.gain))
}
