//! The doors: HTTP and the socket. Each parses, authorises, calls one function of a part, and answers.

mod http;
mod linger;
mod socket;

use std::sync::Arc;

use deepsix_protocol::{PlayerId, http::Site};
pub use http::{openapi, serve};

use crate::{
    accounts::{Accounts, Archive, Profiles},
    base::{
        Clock, Reads, Tasks,
        limits::{Address, Cap, RateLimit},
        settings::{Limits, Network, Rate},
    },
    bus::Bus,
    contests::{Contests, tournaments::Tournaments},
    lobby::{Layouts, Lobby, Overview},
    matches::{Matches, Phrases},
    moderation::Moderation,
    reviews::Reviews,
};

/// What the doors hold clients to. It lasts as long as the process.
pub struct Admission {
    pub clock: Clock,
    pub limits: Limits,
    pub trusted_proxies: Vec<Network>,
    /// How long a request that beats start-up waits for it.
    pub start_up_wait: std::time::Duration,
    pub connections: Cap<Address>,
    pub sockets: Cap<Address>,
    pub requests: RateLimit<Address>,
    pub reports: RateLimit<PlayerId>,
    pub exports: RateLimit<PlayerId>,
    /// Without its status, which the bus has.
    pub site: Site,
    /// By socket. `None` is no limit.
    pub commands: Option<Rate>,
    pub flood: Option<Rate>,
}

/// The parts that the doors call. They last as long as one node.
pub struct Services {
    pub accounts: Accounts,
    pub profiles: Profiles,
    pub archive: Archive,
    pub layouts: Layouts,
    pub lobby: Lobby,
    pub overview: Overview,
    pub matches: Arc<Matches>,
    pub phrases: Phrases,
    pub reviews: Reviews,
    pub contests: Contests,
    pub tournaments: Tournaments,
    pub moderation: Moderation,
    pub reads: Reads,
    pub bus: Bus,
    pub tasks: Tasks,
}

/// Whether there is a node to serve play.
#[derive(Clone)]
pub enum Availability {
    Starting,
    Up(Arc<Services>),
    Down,
}
