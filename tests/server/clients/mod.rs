//! The client crate, `deepsix play` and the example bots.

mod admin;
mod challenges;
mod credentials;
mod notices;
mod parking;
mod play;
mod play_community;
mod play_editing;
mod play_opponents;
mod play_tournaments;
mod relay;
mod restore;
mod routes;
mod session;
mod terminal;
mod tournaments;
