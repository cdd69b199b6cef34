//! Internal to Deepsix, with no stable API: the server.
//!
//! [`Server::run`] serves until told to stop. Each module imports only from those listed before it here:
//! `base`, `bus`, `matches`, `reviews`, `accounts`, `lobby`, `contests`, `moderation`, `api`, `node`.

mod accounts;
mod api;
mod base;
mod bus;
mod contests;
mod lobby;
mod matches;
pub mod moderation;
mod node;
mod reviews;

pub use api::openapi;
pub use base::{Clock, ManualClock, metrics, settings, site::describe_site};
pub use contests::Modes;
pub use node::{Server, StartError};
