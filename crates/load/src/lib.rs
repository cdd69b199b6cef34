//! Plays many classic battles against a server, and times each move.
//!
//! Nothing here knows a wire protocol. A [`Lobby`] and a [`Player`] adapt one, so that Deepsix and the servers
//! that it is compared with get the same work from the same code.
#![allow(async_fn_in_trait, reason = "everything runs on one thread, so no future need be `Send`")]

mod battle;
mod pacer;
mod plan;
mod report;
mod runner;
mod shared;
mod worker;

use anyhow::Result;
use deepsix_rules::{Layout, Square};
pub use plan::Plan;
pub use runner::{raise_open_file_limit, run};

/// What a player tells the server.
#[derive(Debug)]
pub enum Action {
    Ready(Layout),
    Fire(Square),
    Resign,
}

/// What a message from the server means for the battle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Received {
    /// An action was accepted.
    Reply,
    /// The battle started or a shot landed, and this says who fires next.
    Turn { mine: bool },
    /// The battle has ended.
    Over,
    /// A ping, a presence notice or the like.
    Other,
}

/// One side's socket.
pub trait Player {
    /// Whether the server answers an action, besides announcing its effect.
    const GETS_REPLIES: bool = true;

    async fn send(&mut self, action: Action) -> Result<()>;

    /// The next message; a refusal is an error. Dropping this future must lose nothing.
    async fn receive(&mut self) -> Result<Received>;
}

/// A way to start matches.
pub trait Lobby {
    type Player: Player;

    /// The two players of a new match, who have yet to place their fleets. `last` have just ended this worker's.
    async fn pair(&self, worker: usize, last: Option<[Self::Player; 2]>) -> Result<[Self::Player; 2]>;
}
