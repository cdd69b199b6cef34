//! The matches that have an actor on this node.

use std::sync::Arc;

use dashmap::DashMap;
use deepsix_protocol::{MatchId, PlayerId};
use deepsix_rules::Seat;
use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, mpsc, oneshot};
use tracing::Instrument;

use super::{actor, referee::Action, running::Running};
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

    /// Waits until the matches that are queued for loading have had their turn.
    pub async fn loads_begun(&self) {
        drop(self.loads.acquire().await);
    }

    pub fn ids(&self) -> Vec<MatchId> {
        self.inboxes.iter().map(|entry| *entry.key()).collect()
    }

    /// The inbox of a stored match, whose actor is started if it has none.
    pub fn open(&self, node: &Arc<Node>, id: MatchId) -> mpsc::Sender<Letter> {
        self.inboxes.entry(id).or_insert_with(|| spawn(node, id, None)).clone()
    }

    /// Starts the actor of a match that is being created. It waits for its state.
    pub(super) fn open_new(&self, node: &Arc<Node>, id: MatchId) -> oneshot::Sender<Box<Running>> {
        let (sender, handover) = oneshot::channel();
        self.inboxes.entry(id).or_insert_with(|| spawn(node, id, Some(handover)));
        sender
    }

    pub(super) fn forget(&self, id: MatchId) {
        self.inboxes.remove(&id);
    }
}

fn spawn(node: &Arc<Node>, id: MatchId, handover: Option<oneshot::Receiver<Box<Running>>>) -> mpsc::Sender<Letter> {
    let (sender, inbox) = mpsc::channel(node.app.settings.limits.match_inbox.get() as usize);
    node.spawn(
        actor::run(Arc::clone(node), id, inbox, handover)
            .instrument(tracing::debug_span!(parent: None, "match", match_id = %id)),
    );
    sender
}
