//! Trials of the review, of the leads that come of it, and of hard's hiding.

use std::{fmt, time::Duration};

use cpu_time::ThreadTime;
use deepsix_protocol::{Level, http::Analysis};
use deepsix_rules::{Board, Layout, Rules, Seat};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};

use super::{Fleets, Habit, Shooter, TrialError, fight, lay_out};
use crate::review::{
    analyse,
    peeking::{LAYOUTS_STUDIED, evidence},
};

const LAYOUTS_LEARNT_FROM: usize = 10_000;

pub struct Reviewed {
    pub analysis: Analysis,
    /// The processor time of the review alone.
    pub took: Duration,
}

/// What is done to the mine and the battery of hard's layout.
#[derive(Debug, Clone, Copy)]
pub enum Defenses {
    Chosen,
    Random,
    NoMine,
    NoBattery,
}

/// Reviews a battle between uniform fleets.
pub fn reviewed_battle(rules: &Rules, shooters: [Shooter; 2], seed: u64) -> Result<Reviewed, TrialError> {
    let rng = &mut StdRng::seed_from_u64(seed);
    let layouts = [Layout::random(rules, rng)?, Layout::random(rules, rng)?];
    let events = fight(rules, shooters, &layouts, rng, seed)?.events;
    let start = ThreadTime::now();
    let analysis = analyse(rules, &events);
    Ok(Reviewed { analysis, took: start.elapsed() })
}

/// The evidence of peeking from one battle against hard, whose fleets are such, as its earlier ones were.
pub fn suspected_battle(rules: &Rules, suspect: Shooter, fleets: Fleets, seed: u64) -> Result<f64, TrialError> {
    let rng = &mut StdRng::seed_from_u64(seed);
    let earlier = layouts(LAYOUTS_STUDIED, fleets, rules, rng)?;
    let fleet = lay_out(fleets, rules, rng)?;
    evidence_against(suspect, rules, fleet, &earlier, rng, seed)
}

/// Likewise, where the hider uses an earlier layout again, and the suspect has guessed which.
pub fn suspected_of_a_repeat(rules: &Rules, seed: u64) -> Result<f64, TrialError> {
    let rng = &mut StdRng::seed_from_u64(seed);
    let earlier = layouts(LAYOUTS_STUDIED, Fleets::Uniform, rules, rng)?;
    let fleet = earlier[rng.random_range(0..earlier.len())].clone();
    let habit = Habit::of_places(rules, std::slice::from_ref(&fleet), 0.001);
    evidence_against(Shooter::Expecting { habit: &habit, apart: false }, rules, fleet, &earlier, rng, seed)
}

fn evidence_against(
    suspect: Shooter,
    rules: &Rules,
    fleet: Layout,
    earlier: &[Layout],
    rng: &mut StdRng,
    seed: u64,
) -> Result<f64, TrialError> {
    let layouts = [Layout::random(rules, rng)?, fleet];
    let events = fight(rules, [suspect, Shooter::Level(Level::Hard)], &layouts, rng, seed)?.events;
    Ok(evidence(rules, &events, Seat::Zero, &layouts[Seat::One], earlier))
}

/// What a long study of such fleets shows. It sees none that a trial uses.
pub fn learn(rules: &Rules, fleets: Fleets) -> Result<Habit, TrialError> {
    let studied = layouts(LAYOUTS_LEARNT_FROM, fleets, rules, &mut StdRng::seed_from_u64(u64::MAX))?;
    Ok(Habit::of_places(rules, &studied, 1.0))
}

fn layouts(count: usize, fleets: Fleets, rules: &Rules, rng: &mut StdRng) -> Result<Vec<Layout>, TrialError> {
    (0..count).map(|_| Ok(lay_out(fleets, rules, rng)?)).collect()
}

/// The winner, where both sides shoot as `level` and hide as hard, but seat 0 has those defenses.
pub fn defended_duel(rules: &Rules, level: Level, defenses: Defenses, seed: u64) -> Result<Option<Seat>, TrialError> {
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut layouts = [lay_out(Fleets::Hard, rules, rng)?, lay_out(Fleets::Hard, rules, rng)?];
    let own = &mut layouts[Seat::Zero];
    // Drawn in every case, so that all of them play the same battle until the defenses matter.
    let mine = (Board::full(rules.grid) - own.ship_squares()).squares().choose(rng);
    let battery = rng.random_range(1..rules.grid);
    match defenses {
        Defenses::Chosen => {}
        Defenses::Random => (own.mine, own.aa) = (own.mine.and(mine), own.aa.and(Some(battery))),
        Defenses::NoMine => own.mine = None,
        Defenses::NoBattery => own.aa = None,
    }
    Ok(fight(rules, [Shooter::Level(level); 2], &layouts, rng, seed)?.winner)
}

impl Defenses {
    pub const ALL: [Defenses; 4] = [Self::Chosen, Self::Random, Self::NoMine, Self::NoBattery];
}

impl fmt::Display for Defenses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Chosen => "hard's",
            Self::Random => "placed at random",
            Self::NoMine => "no mine",
            Self::NoBattery => "no battery",
        })
    }
}
