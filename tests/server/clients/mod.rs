//! The client crate, `deepsix play` and the example bots.

pub mod examples;
mod play;
mod relay;
mod restore;
mod routes;
mod session;
