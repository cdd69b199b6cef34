//! The matches that have an actor on this node.

use std::sync::Arc;

use dashmap::DashMap;
use deepsix_protocol::{MatchId, PlayerId};
use deepsix_rules::Seat;
use deepsix_store::{Hold, StoredMatch};
use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, mpsc, oneshot};
use tracing::Instrument;

use super::{
    actor::{self, Start},
    referee::Action,
    running::Running,
};
use crate::{Result, node::Node, settings::Limits};

/// A player's command to a match.
#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    pub player: PlayerId,
    pub seat: Option<Seat>,
    pub action: Action,
}

/// The match's latest `seq` or a refusal. `None` if the order was not read, and should be sent elsewhere.
pub type Answer = Option<Result<u32>>;

pub enum Letter {
    Order(Box<Order>, oneshot::Sender<Answer>),
    Reload,
}

impl Letter {
    pub fn answer(self, answer: Answer) {
        if let Letter::Order(_, asker) = self {
            // The asker may have given up.
            let _ = asker.send(answer);
        }
    }
}

pub struct Registry {
    inboxes: DashMap<MatchId, mpsc::Sender<Letter>>,
    /// Keeps thousands of matches that resume at once from taking every connection.
    pub(super) loads: Semaphore,
}

impl Registry {
    pub fn new(limits: &Limits) -> Registry {
        Registry { inboxes: DashMap::new(), loads: Semaphore::new(limits.match_loads.get() as usize) }
    }

    pub fn inbox(&self, id: MatchId) -> Option<mpsc::Sender<Letter>> {
        self.inboxes.get(&id).map(|inbox| inbox.clone())
    }

    pub fn ids(&self) -> Vec<MatchId> {
        self.inboxes.iter().map(|entry| *entry.key()).collect()
    }

    /// The inbox of a stored match, whose actor is started if it has none.
    pub fn open(&self, node: &Arc<Node>, id: MatchId) -> mpsc::Sender<Letter> {
        self.inboxes.entry(id).or_insert_with(|| spawn(node, id, Start::Load)).clone()
    }

    /// Starts the actor of a match that has just been adopted, and read since.
    pub fn open_adopted(&self, node: &Arc<Node>, hold: Hold, stored: Option<StoredMatch>) {
        let start = stored.map_or(Start::Load, |stored| Start::Adopted(Box::new((hold, stored))));
        self.inboxes.entry(hold.id).or_insert_with(|| spawn(node, hold.id, start));
    }

    /// Starts the actor of a match that is being created. It waits for its state.
    pub(super) fn open_new(&self, node: &Arc<Node>, id: MatchId) -> oneshot::Sender<Box<Running>> {
        let (sender, handover) = oneshot::channel();
        self.inboxes.entry(id).or_insert_with(|| spawn(node, id, Start::New(handover)));
        sender
    }

    pub(super) fn forget(&self, id: MatchId) {
        self.inboxes.remove(&id);
    }
}

fn spawn(node: &Arc<Node>, id: MatchId, start: Start) -> mpsc::Sender<Letter> {
    let (sender, inbox) = mpsc::channel(node.app.settings.limits.match_inbox.get() as usize);
    node.spawn(
        actor::run(Arc::clone(node), id, inbox, start)
            .instrument(tracing::debug_span!(parent: None, "match", match_id = %id)),
    );
    sender
}
