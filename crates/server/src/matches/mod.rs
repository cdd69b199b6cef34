//! Matches, from their start to their end, and the actors that run them.
//!
//! A shot's path is `router` → `actor` → `live` → the referee → `journal` → `notices`.

mod actor;
mod adoption;
mod backlog;
mod computer;
mod ending;
mod failure;
mod journal;
mod live;
mod no_shows;
pub mod notices;
mod parking;
mod phrases;
mod players;
mod reading;
mod recent_replays;
mod registry;
mod router;
mod starting;
mod summons;

use std::{num::NonZeroU32, sync::Arc};

pub use backlog::{Backlog, Watched};
use deepsix_store::{NodeId, Store};
use derive_new::new;
pub use ending::abort_unfolded;
use failure::Failure;
pub use journal::Journal;
pub use phrases::Phrases;
pub use players::{LockedPlayers, check_free};
pub use reading::{MatchEnds, ReplayFile, decode, replays, summaries, summary_of};
use recent_replays::RecentReplays;
pub use registry::{MatchCommand, Registry};
pub use router::Route;
pub use starting::{Starting, toss};
pub use summons::who_can_be_summoned;

use crate::{
    base::{Clock, Reads, Tasks, Workers, health::Health},
    bus::Bus,
};

/// One node's matches. Each of its actors holds it, so it is shared in an `Arc`.
#[derive(new)]
#[allow(clippy::too_many_arguments)]
pub struct Matches {
    node: NodeId,
    store: Store,
    bus: Bus,
    clock: Clock,
    health: Arc<Health>,
    tasks: Tasks,
    journal: Journal,
    registry: Registry,
    layout_workers: Workers,
    computer_workers: Workers,
    reads: Reads,
    settings: MatchSettings,
    #[new(default)]
    recent_replays: RecentReplays,
}

#[derive(Clone, Copy)]
pub struct MatchSettings {
    pub matches_per_player: NonZeroU32,
    pub claim_grace_ms: i64,
}
