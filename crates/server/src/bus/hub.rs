//! Delivery to this node's own sockets.

use std::{collections::HashMap, sync::Arc};

use dashmap::DashMap;
use foldhash::fast::RandomState;
use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::{Check, Fact, Mailbox, Notice, Topic, shown::Shown};
use crate::base::Clock;

/// Spectators woken before the players' own tasks get a turn.
const SPECTATORS_AT_A_TIME: usize = 4;

pub struct Hub {
    topics: DashMap<Topic, Vec<Arc<Mailbox>>, RandomState>,
    for_spectators: mpsc::Sender<(Topic, Arc<Notice>)>,
    shown: Mutex<Shown>,
    /// The topics whose sockets may have missed something.
    rechecks: Mutex<HashMap<Topic, Check>>,
    clock: Clock,
}

impl Hub {
    /// The hub, and the task that serves its spectators.
    pub fn new(spectator_queue: usize, clock: Clock) -> (Arc<Hub>, impl Future<Output = ()> + use<>) {
        let (for_spectators, queue) = mpsc::channel(spectator_queue);
        let hub = Arc::new(Hub {
            topics: DashMap::default(),
            for_spectators,
            shown: Mutex::default(),
            rechecks: Mutex::default(),
            clock,
        });
        (Arc::clone(&hub), hub.serve_spectators(queue))
    }

    /// False if `most` listen already.
    pub fn add(&self, topic: Topic, mailbox: &Arc<Mailbox>, most: usize) -> bool {
        let mut listeners = self.topics.entry(topic).or_insert_with(|| Vec::with_capacity(1));
        let has_room = listeners.len() < most;
        listeners.extend(has_room.then(|| Arc::clone(mailbox)));
        has_room
    }

    pub fn remove(&self, topic: Topic, mailbox: &Arc<Mailbox>) {
        self.topics.remove_if_mut(&topic, |_, listeners| {
            listeners.retain(|listener| !Arc::ptr_eq(listener, mailbox));
            listeners.is_empty()
        });
    }

    pub fn has(&self, topic: Topic) -> bool {
        self.topics.contains_key(&topic)
    }

    /// Whether any of the topic's sockets has sent a frame less than that long ago.
    pub fn has_heard(&self, topic: Topic, within_ms: i64) -> bool {
        let since = self.clock.steady().saturating_sub(within_ms);
        self.topics.get(&topic).is_some_and(|listeners| listeners.iter().any(|mailbox| mailbox.last_heard() > since))
    }

    pub fn topics(&self) -> Vec<Topic> {
        self.topics.iter().map(|entry| *entry.key()).collect()
    }

    pub fn listeners(&self, topic: Topic) -> Vec<Arc<Mailbox>> {
        self.topics.get(&topic).map(|listeners| listeners.clone()).unwrap_or_default()
    }

    /// Has the topic's sockets, if it has any here, checked against the store soon.
    pub fn recheck(&self, topic: Topic, check: Check) {
        if self.has(topic) {
            self.rechecks.lock().entry(topic).and_modify(|due| *due = check.max(*due)).or_insert(check);
        }
    }

    pub fn recheck_all(&self, check: Check) {
        self.topics().into_iter().for_each(|topic| self.recheck(topic, check));
    }

    pub fn take_rechecks(&self) -> HashMap<Topic, Check> {
        std::mem::take(&mut self.rechecks.lock())
    }

    /// The latest of the facts that were announced after the first `count`, and how many there have been.
    pub fn shown_since(&self, count: u64) -> (Vec<Fact>, u64) {
        self.shown.lock().since(count)
    }

    /// Delivers news of a commit that has just been made, here or on another node.
    pub(super) fn announce(&self, topic: Topic, notice: &Arc<Notice>) {
        if let Some(fact) = Fact::of(topic, notice) {
            self.shown.lock().add(fact);
        }
        self.deliver(topic, notice);
    }

    pub fn deliver(&self, topic: Topic, notice: &Arc<Notice>) {
        match topic {
            Topic::Player(_) => {
                if let Some(listeners) = self.topics.get(&topic) {
                    listeners.iter().for_each(|mailbox| mailbox.push(notice));
                }
            }
            Topic::Spectators(_) => {
                if self.has(topic) && self.for_spectators.try_send((topic, Arc::clone(notice))).is_err() {
                    self.recheck(topic, Check::All);
                }
            }
        }
    }

    /// Wakes spectators a few at a time, so that a crowd never stands between a player and their reply.
    /// Notices that pile up meanwhile go out together, in one write a socket.
    async fn serve_spectators(self: Arc<Hub>, mut queue: mpsc::Receiver<(Topic, Arc<Notice>)>) {
        let mut waiting = Vec::new();
        while queue.recv_many(&mut waiting, 128).await > 0 {
            let mut by_topic = HashMap::<Topic, Vec<Arc<Notice>>>::new();
            waiting.drain(..).for_each(|(topic, notice)| by_topic.entry(topic).or_default().push(notice));
            for (topic, notices) in by_topic {
                for few in self.listeners(topic).chunks(SPECTATORS_AT_A_TIME) {
                    few.iter().for_each(|mailbox| notices.iter().for_each(|notice| mailbox.push(notice)));
                    tokio::task::yield_now().await;
                }
            }
        }
    }
}
