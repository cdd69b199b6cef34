//! The matches that have an actor on this node.

use std::{sync::Arc, time::Duration};

use dashmap::DashMap;
use deepsix_protocol::{MatchId, PlayerId};
use deepsix_referee::{Action, time::HOUR};
use deepsix_rules::Seat;
use foldhash::fast::RandomState;
use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, mpsc, oneshot};
use tracing::Instrument;

use super::{
    Matches,
    actor::{self, Start},
};
use crate::base::{Result, limits::Share, settings::Settings};

const WOKEN_AT_A_TIME: u32 = 1000;
/// Until a match that has been given an actor is looked at again, in case that went wrong.
const CHECK_AGAIN_AFTER_MS: i64 = HOUR;
const COMPARED_AT_A_TIME: usize = 1000;

/// A player's command to a match.
#[derive(Clone, Serialize, Deserialize)]
pub struct MatchCommand {
    pub player: PlayerId,
    pub seat: Option<Seat>,
    pub action: Action,
    /// Whose turn at the threads any work that follows takes.
    pub share: Share,
}

/// The match's latest `seq` or a refusal. `None` if the command was not read, and should be sent elsewhere.
pub type Reply = Option<Result<u32>>;

pub enum Message {
    Command(Box<MatchCommand>, oneshot::Sender<Reply>),
    /// The match was changed from outside.
    Reload,
    /// The clock may have been stepped.
    Rouse,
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
    pub(super) inboxes: DashMap<MatchId, mpsc::Sender<Message>, RandomState>,
    inbox_size: usize,
    pub(super) reply_timeout: Duration,
    /// Keeps thousands of matches that resume at once from taking every connection.
    pub(super) loads: Semaphore,
}

impl Registry {
    pub fn new(settings: &Settings) -> Registry {
        Registry {
            inboxes: DashMap::default(),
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

    /// Starts the actors of the matches that are due, or that should have had one all along.
    pub async fn wake_due(self: &Arc<Self>) -> Result<()> {
        let now = self.clock.now();
        let mut connection = self.store.write().await?;
        for id in connection.matches_to_wake(self.node, now, now + CHECK_AGAIN_AFTER_MS, WOKEN_AT_A_TIME).await? {
            self.open(id, Start::Load);
        }
        Ok(())
    }

    /// An actor whose match an operator has ended would go on refusing moves by the old state.
    pub async fn reload_ended(&self) -> Result<()> {
        let in_memory: Vec<_> = self.registry.inboxes.iter().map(|entry| *entry.key()).collect();
        for batch in in_memory.chunks(COMPARED_AT_A_TIME) {
            let ended = self.store.read().await?.ended_among(batch).await?;
            for inbox in ended.into_iter().filter_map(|id| self.registry.inbox(id)) {
                // A full inbox holds a command, whose write will find the same.
                let _ = inbox.try_send(Message::Reload);
            }
        }
        Ok(())
    }

    /// Has every actor notice a step of the clock now, and not only at its deadline.
    pub fn rouse_all(&self) {
        for inbox in &self.registry.inboxes {
            // A full inbox rouses it too.
            let _ = inbox.try_send(Message::Rouse);
        }
    }
}
