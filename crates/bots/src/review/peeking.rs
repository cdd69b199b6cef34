//! Evidence that a shooter knows where the ships are.
//!
//! A battle's evidence is a log likelihood ratio: how much better its cannon shots are explained by a shooter who peeks
//! at some, than by an honest one. The honest one is granted whichever habit of the hider's explains the most. A
//! player's evidence adds these up and never falls below zero, which is Page's CUSUM test.

use deepsix_protocol::Event;
use deepsix_rules::{Layout, Rules, Seat, Square, Weapon};

use super::{
    excuses::habits_shown,
    hits_of,
    moves::{Act, moves},
    odds::dice,
};
use crate::{
    Sight,
    belief::{self, Effort, Estimate, Posterior},
    habit::Habit,
    places::{Place, cell},
};

/// The evidence at which a player is listed.
pub const LISTED_AT: f64 = 100.0;
/// How many of the hider's earlier layouts an honest shooter is taken to have studied.
pub const LAYOUTS_STUDIED: usize = 20;

/// The log likelihood ratio that [`LISTED_AT`] stands for.
const THRESHOLD: f64 = 12.0;
/// So that it takes several battles, and one freak lists nobody.
const MOST_FROM_A_BATTLE: f64 = 3.0;
/// The share of peeks that the test is keenest for.
const PEEKS: f64 = 0.18;
/// No list of habits is complete, so an honest shooter is granted the worth of this share of peeks.
const HUNCHES: f64 = 0.03;
/// A known layout gives only hits, each a little likelier for a cheat. This keeps those from adding up.
const ALLOWANCE: f64 = 0.1;

/// A player's evidence after one more battle. It is capped, so that honest play clears it in time.
pub fn add_up(evidence: f64, battle: f64) -> f64 {
    (evidence + battle.min(MOST_FROM_A_BATTLE) * LISTED_AT / THRESHOLD).clamp(0.0, 2.0 * LISTED_AT)
}

/// Of the `seat`'s shots at `fleet`, whose owner has used the `earlier` layouts. It is negative for most honest battles.
pub fn evidence(rules: &Rules, events: &[Event], seat: Seat, fleet: &Layout, earlier: &[Layout]) -> f64 {
    let may_touch = rules.touching;
    // Many keep their ships apart where they need not.
    let mut apart = rules.clone();
    apart.touching = false;
    let rules = if fleet.validate(&apart).is_ok() { &apart } else { rules };

    let (hits, misses) = cannon_shots(rules, events, seat);
    let from_hits = |chance_of: &dyn Fn(&Sight, Square) -> f64| -> f64 {
        let chances = hits.iter().map(|(sight, at)| chance_of(sight, *at));
        chances.map(|chance| (with_peeks(chance, PEEKS) / with_peeks(chance, HUNCHES)).ln()).sum()
    };
    let habits = habits_shown(rules, fleet, earlier);
    let by_habit = habits.iter().map(|habit| from_hits(&|sight, at| chance_with(habit, sight, at)));
    // Where ships may not touch, an honest shooter can do better than the estimate with no habit to go by.
    let by_whole_layouts = (!may_touch).then(|| from_hits(&sampled_chance));
    let least = by_habit.chain(by_whole_layouts).fold(f64::INFINITY, f64::min);
    least + f64::from(misses) * ((1.0 - PEEKS) / (1.0 - HUNCHES)).ln() - ALLOWANCE
}

/// The chance of a hit, for one who peeks at that share of their shots.
fn with_peeks(chance: f64, share: f64) -> f64 {
    share + (1.0 - share) * chance
}

/// Each hit with what was known before it, and the number of misses. A volley's shots count as answered one by one, or
/// several hits on one ship would each be a surprise.
fn cannon_shots(rules: &Rules, events: &[Event], seat: Seat) -> (Vec<(Sight, Square)>, u32) {
    let (mut hits, mut misses) = (Vec::new(), 0);
    for mut past in moves(rules, events).filter(|past| past.seat == seat) {
        let Act::Fire(strike) = past.act else { continue };
        for report in &strike.shots {
            match (report.weapon, hits_of(report)) {
                (Weapon::Cannon, 0) => misses += 1,
                (Weapon::Cannon, _) => hits.push((past.sight.clone(), report.at)),
                _ => {}
            }
            past.sight.note_shot(report);
        }
    }
    (hits, misses)
}

fn chance_with(habit: &Habit, sight: &Sight, at: Square) -> f64 {
    let liking = |place: &Place| habit.liking(place);
    let chances = Estimate::of(sight, liking, &mut dice()).chances();
    // Where the estimate fails, the shooter has the benefit of the doubt.
    if chances.is_empty() { 1.0 } else { f64::from(belief::heat(&chances)[cell(at)]).min(1.0) }
}

fn sampled_chance(sight: &Sight, at: Square) -> f64 {
    let posterior = Posterior::of(sight, Effort { draws: 1000, ..Effort::OF_A_MOVE }, &mut dice());
    f64::from(belief::heat(&posterior.chances)[cell(at)]).min(1.0)
}
