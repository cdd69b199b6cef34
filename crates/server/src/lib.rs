//! Internal to Deepsix, with no stable API: the server.
//!
//! [`Server::run`] serves until told to stop. A shot's path is
//! `socket` → `matches::router` → `matches::actor` → `matches::referee` → `matches::journal` → `bus`.

pub mod accounts;
mod app;
mod bus;
mod clock;
mod http;
mod limits;
mod lobby;
mod matches;
pub mod metrics;
mod modes;
mod node;
mod ratings;
mod server;
pub mod settings;
mod socket;
mod workers;

pub use clock::{Clock, ManualClock};
pub use http::openapi;
pub use matches::abort_match;
pub use modes::Modes;
pub use server::{Server, StartError};

/// Test and measuring tools reach the pure parts through this.
pub mod pure {
    pub use crate::{
        lobby::pairing::{Candidate, pair},
        matches::{record, referee, view},
        ratings::{aged, newcomer, rate},
    };
}

type Result<T, E = deepsix_protocol::Fault> = std::result::Result<T, E>;
