//! Carries notices and orders between the nodes of a cluster, at most once.
//!
//! The subjects are `PREFIX.player.ID`, `PREFIX.match.ID` and `PREFIX.node.ID`. A message is a version byte and JSON.

use std::{
    collections::HashMap,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use async_nats::{Request, RequestErrorKind, Subscriber};
use bytes::Bytes;
use deepsix_protocol::MatchId;
use deepsix_store::NodeId;
use futures_util::StreamExt;
use parking_lot::Mutex;
use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    sync::{OnceCell, mpsc},
    task::JoinHandle,
};
use tokio_util::sync::CancellationToken;

use super::{
    Hub, Notice, Topic,
    link::{Link, NatsError},
};
use crate::{
    Result,
    matches::{
        registry::{Answer, Order},
        router, unavailable,
    },
    node::Node,
    settings::Settings,
};

/// Raised when a message changes so that an older node would misread it. Such messages are dropped, and heal.
const VERSION: u8 = 1;
/// A listener that takes longer than this to answer is on a frozen node.
const PROBE_PATIENCE: Duration = Duration::from_secs(2);

pub struct Nats {
    link: Link,
    unreadable: AtomicU64,
    prefix: String,
    outgoing: mpsc::Sender<(Topic, Arc<Notice>)>,
    feeds: Mutex<HashMap<Topic, Weak<Feed>>>,
}

/// This node's one NATS subscription to a topic, shared by the sockets that listen to it.
pub struct Feed {
    nats: Arc<Nats>,
    topic: Topic,
    task: OnceCell<JoinHandle<()>>,
    stop: CancellationToken,
}

impl Nats {
    /// Connects once. Also returns the task that sends published notices.
    pub async fn connect(
        url: &str,
        settings: &Settings,
    ) -> Result<(Arc<Nats>, impl Future<Output = ()> + use<>), NatsError> {
        let link = Link::open(url, settings).await?;
        let (outgoing, queue) = mpsc::channel(settings.nats.outbox.get() as usize);
        let nats = Arc::new(Nats {
            link,
            unreadable: AtomicU64::new(0),
            prefix: settings.nats.prefix.clone(),
            outgoing,
            feeds: Mutex::default(),
        });
        Ok((Arc::clone(&nats), nats.send_notices(queue)))
    }

    fn subject(&self, topic: Topic) -> String {
        match topic {
            Topic::Player(id) => format!("{}.player.{id}", self.prefix),
            Topic::Spectators(id) => format!("{}.match.{id}", self.prefix),
        }
    }

    fn node_subject(&self, node: NodeId) -> String {
        format!("{}.node.{node}", self.prefix)
    }

    /// Whether NATS answers, having dealt with all that was sent before.
    pub async fn round_trip(&self) -> bool {
        self.link.round_trip().await
    }

    /// Rises when messages are known to have been lost: the connection was made again, or one couldn't be read.
    pub fn troubles(&self) -> u64 {
        self.link.client.statistics().connects.load(Relaxed) + self.unreadable.load(Relaxed)
    }

    fn decode<T: DeserializeOwned>(&self, payload: &[u8]) -> Option<T> {
        let message = payload.strip_prefix(&[VERSION]).and_then(|json| serde_json::from_slice(json).ok());
        // Logged ever more rarely, since every move may bring another.
        if message.is_none() && (self.unreadable.fetch_add(1, Relaxed) + 1).is_power_of_two() {
            tracing::warn!(
                version = payload.first(),
                ours = VERSION,
                "dropped a message from a node of another version"
            );
        }
        message
    }

    pub fn publish(&self, topic: Topic, notice: Arc<Notice>) {
        // One dropped for lack of room heals like any lost notice.
        let _ = self.outgoing.try_send((topic, notice));
    }

    async fn send_notices(self: Arc<Nats>, mut queue: mpsc::Receiver<(Topic, Arc<Notice>)>) {
        while let Some((topic, notice)) = queue.recv().await {
            if let Err(error) = self.link.client.publish(self.subject(topic), encode(&notice)).await {
                tracing::debug!(%error, "a notice was not sent");
            }
        }
    }

    pub async fn has_listener(&self, topic: Topic) -> bool {
        self.link.client.send_request(self.subject(topic), Request::new().timeout(Some(PROBE_PATIENCE))).await.is_ok()
    }

    pub async fn feed(self: &Arc<Nats>, topic: Topic, hub: &Arc<Hub>) -> Result<Arc<Feed>> {
        let feed = {
            let mut feeds = self.feeds.lock();
            let fresh = || {
                Arc::new(Feed { nats: Arc::clone(self), topic, task: OnceCell::new(), stop: CancellationToken::new() })
            };
            let feed = feeds.get(&topic).and_then(Weak::upgrade).unwrap_or_else(fresh);
            feeds.insert(topic, Arc::downgrade(&feed));
            feed
        };
        let start = async || -> Result<_> {
            let messages = self.subscribe(self.subject(topic)).await?;
            Ok(tokio::spawn(relay(messages, Arc::clone(self), topic, Arc::clone(hub), feed.stop.clone())))
        };
        feed.task.get_or_try_init(start).await?;
        Ok(feed)
    }

    async fn subscribe(&self, subject: String) -> Result<Subscriber> {
        let messages = self.link.client.subscribe(subject).await.map_err(|_| unavailable())?;
        if self.round_trip().await { Ok(messages) } else { Err(unavailable()) }
    }

    pub async fn forward(&self, owner: NodeId, id: MatchId, order: Order) -> Result<Answer> {
        match self.link.client.request(self.node_subject(owner), encode(&(id, order))).await {
            Ok(reply) => self.decode(&reply.payload).ok_or_else(unavailable),
            // Nobody got it, so it may go to the match's next owner.
            Err(error) if error.kind() == RequestErrorKind::NoResponders => Ok(None),
            Err(_) => Err(unavailable()),
        }
    }

    /// Starts to carry out the orders that other nodes forward to this one.
    pub async fn take_orders(self: &Arc<Nats>, node: &Arc<Node>) -> Result<()> {
        let (mut orders, nats, node) =
            (self.subscribe(self.node_subject(node.id)).await?, Arc::clone(self), Arc::clone(node));
        Arc::clone(&node).spawn(async move {
            // Each socket has one order in flight at most, which bounds these tasks.
            while let Some(message) = orders.next().await {
                let (Some(reply_to), order) = (message.reply, nats.decode::<(MatchId, Order)>(&message.payload)) else {
                    continue;
                };
                let (client, owner) = (nats.link.client.clone(), Arc::clone(&node));
                node.spawn(async move {
                    let answer = match order {
                        Some((id, order)) => router::receive(&owner, id, order).await,
                        None => Some(Err(unavailable())),
                    };
                    // The asker times out if this is lost.
                    let _ = client.publish(reply_to, encode(&answer)).await;
                });
            }
        });
        Ok(())
    }
}

/// Passes a topic's notices to the hub. A request on the topic asks only whether anyone listens.
async fn relay(mut messages: Subscriber, nats: Arc<Nats>, topic: Topic, hub: Arc<Hub>, stop: CancellationToken) {
    while let Some(Some(message)) = stop.run_until_cancelled(messages.next()).await {
        match message.reply {
            Some(reply_to) => drop(Box::pin(nats.link.client.publish(reply_to, Bytes::new())).await),
            None => nats.decode(&message.payload).into_iter().for_each(|notice| hub.deliver(topic, &Arc::new(notice))),
        }
    }
    // It fails only if the connection has gone, and the subscription with it.
    let _ = messages.unsubscribe().await;
}

impl Feed {
    pub async fn close(mut self) {
        self.stop.cancel();
        if let Some(task) = self.task.take() {
            let _ = tokio::time::timeout(PROBE_PATIENCE, task).await;
        }
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.stop.cancel();
        let mut feeds = self.nats.feeds.lock();
        if feeds.get(&self.topic).is_some_and(|feed| feed.strong_count() == 0) {
            feeds.remove(&self.topic);
        }
    }
}

fn encode(message: &impl Serialize) -> Bytes {
    let mut bytes = Vec::with_capacity(768);
    bytes.push(VERSION);
    serde_json::to_writer(&mut bytes, message).expect("the server builds no `Unknown`, which alone can't be written");
    bytes.into()
}
