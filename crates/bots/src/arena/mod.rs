//! Seeded trials of the shooters. This is the referee's side: it holds the layouts, and shows an honest shooter only events.

mod shooter;
mod studies;
mod trial;

use std::{fmt, time::Duration};

use deepsix_protocol::{Event, Level};
use deepsix_rules::{Board, Layout, LayoutError, MoveError, Repeats, Rules, RulesError, Seat, Shot, Square};
use rand::{SeedableRng, rngs::StdRng};

pub use crate::habit::Habit;
use crate::{hider, places::Place};
pub use shooter::{Peek, Shooter};
pub use studies::{Defenses, Reviewed, defended_duel, learn, reviewed_battle, suspected_battle, suspected_of_a_repeat};
use trial::Trial;

/// How the fleets under fire are laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fleets {
    Uniform,
    /// As the hard level lays out its own.
    Hard,
    /// Every ship along an edge, room allowing.
    Edges,
    /// Across the two long diagonals: a habit that is on no list.
    Diagonals,
}

/// Why a trial could not be finished.
#[derive(Debug, thiserror::Error)]
pub enum TrialError {
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error("a layout was refused: {0}")]
    Layout(#[from] LayoutError),
    #[error("a move was refused: {0}")]
    Move(#[from] MoveError),
    #[error("a seat that owed a move had none")]
    NoMove,
    #[error("the fleet fills the grid, so its side has no water to fire at")]
    NoWater,
}

/// The processor time that a shooter took over its moves.
#[derive(Debug, Clone, Copy, Default)]
pub struct Thinking {
    pub moves: u32,
    pub total: Duration,
    pub worst: Duration,
}

/// What it took to sink one fleet.
#[derive(Debug, Clone, Copy)]
pub struct Sinking {
    pub shots: u32,
    pub turns: u32,
    pub thinking: Thinking,
    /// Where the fleet lay.
    pub ship_squares: Board,
}

/// A battle that has been played out.
#[derive(Debug, Clone)]
pub struct Fight {
    pub winner: Option<Seat>,
    /// As a spectator saw them, from its start to its last shot.
    pub events: Vec<Event>,
}

impl fmt::Display for Fleets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Fleets::Uniform => "uniform",
            Fleets::Hard => "hard's",
            Fleets::Edges => "edge-hugging",
            Fleets::Diagonals => "on the diagonals",
        })
    }
}

impl Thinking {
    pub fn add(&mut self, other: Thinking) {
        self.moves += other.moves;
        self.total += other.total;
        self.worst = self.worst.max(other.worst);
    }
}

/// Sinks a fleet that fires back only at water. The same seed gives every shooter the same fleet.
pub fn sink(rules: &Rules, shooter: Shooter, fleets: Fleets, seed: u64) -> Result<Sinking, TrialError> {
    let mut rules = rules.clone();
    rules.repeats = Repeats::Waste;
    let rng = &mut StdRng::seed_from_u64(seed);
    let layout = lay_out(fleets, &rules, rng)?;
    let ship_squares = layout.ship_squares();
    let mut water = (Board::full(rules.grid) - ship_squares).squares();
    let harmless = Shot::cannon(water.find(|&at| Some(at) != layout.mine).ok_or(TrialError::NoWater)?);

    let mut turns = u32::from(!rules.shots.is_simultaneous());
    let mut trial = Trial::new(rules, &[layout.clone(), layout], Seat::Zero, rng)?;
    while let Some(seat) = trial.seat_to_move() {
        if seat == Seat::Zero {
            trial.play(seat, shooter)?;
        } else {
            let state = trial.battle.seats()[seat];
            turns += u32::from(state.left == state.shots);
            trial.fire(seat, state.step, &vec![harmless; state.shots.into()])?;
        }
    }
    Ok(Sinking { shots: trial.battle.shots_spent(Seat::Zero), turns, thinking: trial.thinking, ship_squares })
}

/// Plays one battle, each level with its own layout, and returns the winner. Seat 0 opens for even seeds.
pub fn duel(rules: &Rules, levels: [Level; 2], seed: u64) -> Result<Option<Seat>, TrialError> {
    let rng = &mut StdRng::seed_from_u64(seed);
    let layouts = [hider::hide(levels[0], rules, rng)?, hider::hide(levels[1], rules, rng)?];
    Ok(fight(rules, levels.map(Shooter::Level), &layouts, rng, seed)?.winner)
}

/// Plays one battle between any shooters and layouts. Seat 0 opens for even seeds.
pub fn fight(
    rules: &Rules,
    shooters: [Shooter; 2],
    layouts: &[Layout; 2],
    rng: &mut StdRng,
    seed: u64,
) -> Result<Fight, TrialError> {
    let first = if seed.is_multiple_of(2) { Seat::Zero } else { Seat::One };
    let mut trial = Trial::new(rules.clone(), layouts, first, rng)?;
    while let Some(seat) = trial.seat_to_move() {
        trial.play(seat, shooters[seat])?;
    }
    Ok(Fight { winner: trial.battle.outcome().and_then(|outcome| outcome.winner()), events: trial.events })
}

fn lay_out(fleets: Fleets, rules: &Rules, rng: &mut StdRng) -> Result<Layout, RulesError> {
    let is_diagonal = |at: Square| at.row() == at.column() || at.row() + at.column() + 1 == rules.grid;
    let weight: &dyn Fn(&Place) -> f32 = match fleets {
        Fleets::Uniform => return Layout::random(rules, rng),
        Fleets::Hard => return hider::hide(Level::Hard, rules, rng),
        Fleets::Edges => &|place| if place.hugs_edge { 1.0 } else { 1e-9 },
        Fleets::Diagonals => &|place| if place.squares.squares().any(is_diagonal) { 1.0 } else { 0.05 },
    };
    let uniform = Layout::random(rules, rng)?;
    Ok(hider::rearrange(uniform, rules, rng, |place, _| weight(place)))
}
