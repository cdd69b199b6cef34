//! Internal to Deepsix, with no stable API: all that the server decides without I/O, a clock or chance.
//!
//! The [`Referee`] turns a match's [`Setup`] and its players' [`Action`]s into [`record`]s, and [`view`] turns
//! those into what a client may see.

pub mod house;
mod log;
pub mod pairing;
pub mod ratings;
pub mod record;
mod referee;
mod refusal;
mod setup;
pub mod time;
pub mod tournament;
pub mod view;

pub use log::MatchLog;
pub use referee::{Action, Referee, Uptime};
pub use refusal::MatchRefusal;
pub use setup::{Contest, Occupant, Pace, Retention, Setup, Terms};
