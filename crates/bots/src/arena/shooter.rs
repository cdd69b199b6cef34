//! The computer's levels, and the yardsticks that only trials use.

use std::fmt;

use deepsix_protocol::Level;
use deepsix_rules::{Board, Shot, Weapon};
use rand::{RngExt, seq::IteratorRandom};

use crate::{
    Move, ShooterRng, Sight,
    belief::{self, Estimate},
    habit::Habit,
    hard,
    hider::TOUCHING_PENALTY,
    places::Place,
    simple, think,
};

#[derive(Debug, Clone, Copy)]
pub enum Shooter<'a> {
    Level(Level),
    /// Fires at any open square.
    Random,
    /// Always fires at the likeliest square.
    Density,
    /// Plays as hard does, but knows the hider's habit, and whether they keep their ships apart as hard does.
    Expecting {
        habit: &'a Habit,
        apart: bool,
    },
    /// Plays as the level does, but sends one cannon shot in five to a ship.
    Peeking {
        level: Level,
        picks: Peek,
    },
}

/// Which of the ship squares a cheat picks.
#[derive(Debug, Clone, Copy)]
pub enum Peek {
    Any,
    /// The one that looks most natural.
    Likeliest,
}

impl Shooter<'_> {
    /// Only a cheat reads `ships`, the enemy's squares.
    pub(super) fn choose(self, sight: &Sight, ships: Board, rng: &mut ShooterRng) -> Option<Move> {
        let turn = sight.turn()?;
        match self {
            Shooter::Level(level) => think(level, sight, rng),
            Shooter::Random => {
                let shots = sight.open.squares().sample(rng, turn.shots.into()).into_iter().map(Shot::cannon).collect();
                Some(Move::Fire { step: turn.step, shots })
            }
            Shooter::Density => hard::likeliest_squares(sight, turn, rng),
            Shooter::Expecting { habit, apart } => {
                let touches =
                    |place: &Place| place.ship.surroundings(sight.rules.grid).intersects(sight.hits - place.squares);
                let liking =
                    |place: &Place| habit.liking(place) * if apart && touches(place) { TOUCHING_PENALTY } else { 1.0 };
                hard::choose_expecting(liking, sight, turn, rng).or_else(|| simple::medium(sight, turn, rng))
            }
            Shooter::Peeking { level, picks } => {
                let mut chosen = think(level, sight, rng)?;
                if let Move::Fire { shots, .. } = &mut chosen {
                    peek(shots, picks, sight, ships & sight.open, rng);
                }
                Some(chosen)
            }
        }
    }
}

fn peek(shots: &mut [Shot], picks: Peek, sight: &Sight, ships: Board, rng: &mut ShooterRng) {
    for index in 0..shots.len() {
        if shots[index].weapon != Weapon::Cannon || !rng.random_ratio(1, 5) || ships.contains(shots[index].at) {
            continue;
        }
        let untried = ships - shots.iter().map(|shot| shot.at).collect();
        let picked = match picks {
            Peek::Any => untried.squares().choose(rng),
            Peek::Likeliest => {
                let estimate = Estimate::of(sight, |_| 1.0, rng);
                hard::likeliest(&belief::heat(&estimate.chances()), untried, rng)
            }
        };
        shots[index].at = picked.unwrap_or(shots[index].at);
    }
}

impl fmt::Display for Shooter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Shooter::Level(level) => level.fmt(f),
            Shooter::Random => f.pad("random"),
            Shooter::Density => f.pad("density"),
            Shooter::Expecting { .. } => f.pad("one who knows the habit"),
            Shooter::Peeking { level, picks: Peek::Any } => write!(f, "{level}, peeking"),
            Shooter::Peeking { level, picks: Peek::Likeliest } => write!(f, "{level}, peeking slyly"),
        }
    }
}
