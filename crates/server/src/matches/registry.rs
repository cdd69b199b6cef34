//! The matches that have an actor on this node.

use std::{sync::Arc, time::Duration};

use dashmap::DashMap;
use deepsix_protocol::{MatchId, PlayerId};
use deepsix_referee::Action;
use deepsix_rules::Seat;
use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, mpsc, oneshot};
use tracing::Instrument;

use super::{
    Matches,
    actor::{self, Start},
};
use crate::base::{Result, settings::Settings};

/// A player's command to a match.
#[derive(Clone, Serialize, Deserialize)]
pub struct MatchCommand {
    pub player: PlayerId,
    pub seat: Option<Seat>,
    pub action: Action,
}

/// The match's latest `seq` or a refusal. `None` if the command was not read, and should be sent elsewhere.
pub type Reply = Option<Result<u32>>;

pub enum Message {
    Command(Box<MatchCommand>, oneshot::Sender<Reply>),
    /// The match was changed from outside.
    Reload,
}

impl Message {
    pub fn reply(self, reply: Reply) {
        if let Message::Command(_, sender) = self {
            // The player may have given up.
            let _ = sender.send(reply);
        }
    }
}

pub struct Registry {
    pub(super) inboxes: DashMap<MatchId, mpsc::Sender<Message>>,
    inbox_size: usize,
    pub(super) reply_timeout: Duration,
    /// Keeps thousands of matches that resume at once from taking every connection.
    pub(super) loads: Semaphore,
}

impl Registry {
    pub fn new(settings: &Settings) -> Registry {
        Registry {
            inboxes: DashMap::new(),
            inbox_size: settings.limits.match_inbox.get() as usize,
            reply_timeout: settings.database.timeout.0 * 2,
            loads: Semaphore::new(settings.limits.match_loads.get() as usize),
        }
    }

    pub(super) fn inbox(&self, id: MatchId) -> Option<mpsc::Sender<Message>> {
        self.inboxes.get(&id).map(|inbox| inbox.clone())
    }
}

impl Matches {
    /// The inbox of a match, whose actor is started if it has none.
    pub(super) fn open(self: &Arc<Self>, id: MatchId, start: Start) -> mpsc::Sender<Message> {
        let spawn = || {
            let (sender, inbox) = mpsc::channel(self.registry.inbox_size);
            let span = tracing::debug_span!(parent: None, "match", match_id = %id);
            self.tasks.spawn(actor::run(Arc::clone(self), id, inbox, start).instrument(span));
            sender
        };
        self.registry.inboxes.entry(id).or_insert_with(spawn).clone()
    }

    /// Starts the actors of the matches that are due, and with `or_running` of all that should have one.
    pub async fn wake_due(self: &Arc<Self>, or_running: bool) -> Result<()> {
        let due = self.store.read().await?.matches_to_wake(self.node, self.clock.now(), or_running).await?;
        for id in due {
            self.open(id, Start::Load);
        }
        Ok(())
    }

    /// An actor whose match an operator has ended would go on refusing moves by the old state.
    pub async fn reload_ended(&self) -> Result<()> {
        let in_memory: Vec<_> = self.registry.inboxes.iter().map(|entry| *entry.key()).collect();
        let mut live = self.store.read().await?.matches_to_wake(self.node, i64::MAX, true).await?;
        live.sort_unstable();
        let ended = in_memory.into_iter().filter(|id| live.binary_search(id).is_err());
        for inbox in ended.filter_map(|id| self.registry.inbox(id)) {
            // A full inbox holds a command, whose write will find the same.
            let _ = inbox.try_send(Message::Reload);
        }
        Ok(())
    }
}
