//! Whole-server tests, over real sockets and databases.
//!
//! Those that need Postgres or NATS are ignored by plain `cargo test`; `scripts/test` starts both and runs them.
#![allow(clippy::unwrap_used)]

#[macro_use]
mod support;

mod accounts;
mod bad_input;
mod damage;
mod fair_play;
mod faults;
mod kit;
mod limits;
mod loadtest;
mod modes;
mod operating;
mod races;
mod ranked;
mod rematch;
mod rooms;
mod timers;
mod verify;
mod watching;
