//! The client crate, `deepsix play` and the example bots.

mod challenges;
pub mod examples;
mod parking;
mod play;
mod play_opponents;
mod relay;
mod restore;
mod routes;
mod session;
mod terminal;
