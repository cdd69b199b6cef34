//! Real processes, and the means to break them.

mod nats_pair;
mod players;
mod proxy;
mod server;
mod services;
mod standby;

pub use nats_pair::{Cut, NatsPair};
pub use players::{duel_across, is_kind, retry_until_event};
pub use proxy::{Loss, Proxy, Written};
pub use server::{ServerConfig, ServerProcess};
pub use services::{OwnCaddy, OwnNats, OwnNginx, OwnPgBouncer, OwnPostgres};
pub use standby::Standby;

/// A test's size: `DEEPSIX_TEST_<NAME>` where a script has set it.
pub fn size(name: &str) -> Option<u64> {
    let variable = format!("DEEPSIX_TEST_{name}");
    std::env::var(&variable).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{variable} is not a number")))
}

pub fn now_ms() -> i64 {
    deepsix_server::Clock::system().now()
}
