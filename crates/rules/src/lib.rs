//! The rules of Deepsix Battleship: squares, fleets, layouts, seals and the battle.
//!
//! Nothing here does I/O, reads a clock or draws its own randomness.
//!
//! ```
//! use deepsix_rules::{Battle, Layout, Preset, Seat, Shot};
//!
//! let rules = Preset::Classic.rules();
//! let mut rng = rand::rng();
//! let layouts = [Layout::random(&rules, &mut rng)?, Layout::random(&rules, &mut rng)?];
//! let mut battle = Battle::new(rules, &layouts, Seat::Zero)?;
//!
//! battle.fire(Seat::Zero, 0, &[Shot::cannon("b 7".parse()?)])?;
//! assert_eq!(battle.seats()[Seat::Zero].step, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod battle;
mod board;
mod layout;
mod packing;
mod preset;
mod random;
mod ruleset;
mod schema;
mod seal;
mod seat;
mod ship;
mod shot_rule;
mod spec;
mod square;
mod strike;
mod weapon;

pub use battle::{Battle, BattleEvent, MoveError, Outcome, SeatState};
pub use board::Board;
pub use layout::{Layout, LayoutError};
pub use preset::Preset;
pub use ruleset::{Repeats, Rules, RulesError, Wrecks};
pub use seal::{Commitment, Salt, seal_text};
pub use seat::Seat;
pub use ship::{Direction, Ship, ship_name};
pub use shot_rule::ShotRule;
pub use spec::RulesSpec;
pub use square::{Square, SquareError};
pub use strike::{Impact, ImpactResult, ShotReport, Strike};
pub use weapon::{RADAR_FUEL, Shot, Weapon, radar_area};
