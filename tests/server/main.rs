//! Whole-server tests, over real sockets and databases.
//!
//! Those that need Postgres or NATS are ignored by plain `cargo test`; `scripts/test` starts both and runs them.
#![allow(clippy::unwrap_used)]

#[macro_use]
mod support;

mod accounts;
mod clients;
mod community;
mod contests;
mod faults;
mod ladder;
mod limits;
mod lobby;
mod matches;
mod operating;
mod protocol;
mod release;
mod reviews;
mod tools;
mod tournaments;
