//! Carries notices and requests between the nodes of a cluster, at most once.
//!
//! The subjects are `PREFIX.player.ID`, `PREFIX.match.ID` and `PREFIX.node.ID`. On `PREFIX.node.all`, nodes name the topics
//! that they start to listen to. A message is a version byte and JSON.
//! An empty request asks only whether anyone listens. Any other on a topic asks whether a listener has been heard lately.

use std::{
    collections::HashMap,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use async_nats::{Request, RequestErrorKind, Subject, Subscriber};
use bytes::Bytes;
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
    Check, Hub, Notice, Topic,
    audience::{Advice, Audience, Question},
    connection::{NatsConnection, NatsError},
    sent::Sent,
};
use crate::base::{Refusal, Result, Tasks, settings::Settings};

/// Raised when a message changes so that an older node would misread it. Such messages are dropped, and heal.
const VERSION: u8 = 2;
/// A listener that takes longer than this to answer is on a frozen node.
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);
/// Only the first answer is read, so a node that has not heard the player lets any that has go first.
const DELAY_OF_A_NO: Duration = Duration::from_millis(50);

pub struct Nats {
    connection: NatsConnection,
    unreadable: AtomicU64,
    prefix: String,
    outgoing: mpsc::Sender<(Topic, Arc<Notice>)>,
    relays: Mutex<HashMap<Topic, Weak<Relay>>>,
    sent: Mutex<Sent>,
    audience: Mutex<Audience>,
}

/// This node's one NATS subscription to a topic, shared by the sockets that listen to it.
pub struct Relay {
    nats: Arc<Nats>,
    topic: Topic,
    task: OnceCell<JoinHandle<()>>,
    stop: CancellationToken,
}

impl Nats {
    /// Connects once. Also returns the task that sends published notices, and hears who listens to them.
    pub async fn connect(
        url: &str,
        settings: &Settings,
    ) -> Result<(Arc<Nats>, impl Future<Output = ()> + use<>), NatsError> {
        let connection = NatsConnection::open(url, settings).await?;
        let (outgoing, queue) = mpsc::channel(settings.nats.outbox.get() as usize);
        let nats = Arc::new(Nats {
            connection,
            unreadable: AtomicU64::new(0),
            prefix: settings.nats.prefix.clone(),
            outgoing,
            relays: Mutex::default(),
            sent: Mutex::new(Sent::new()),
            audience: Mutex::default(),
        });
        let new_listeners = nats.connection.client.subscribe(nats.all_nodes_subject()).await;
        let new_listeners = new_listeners.map_err(|error| NatsError::NotUp(error.to_string()))?;
        Ok((Arc::clone(&nats), async move {
            tokio::join!(nats.send_notices(queue), nats.hear_of_listeners(new_listeners));
        }))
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

    fn all_nodes_subject(&self) -> String {
        format!("{}.node.all", self.prefix)
    }

    /// Says why, if NATS doesn't answer or has denied this node a subject that it needs.
    pub async fn check(&self) -> Result<(), String> {
        tokio::select! {
            biased;
            denial = self.connection.complaints.denied() => Err(NatsError::Unusable(denial).to_string()),
            answers = self.connection.round_trip() => answers.then_some(()).ok_or_else(|| "NATS does not answer".into()),
        }
    }

    /// Rises when messages are known to have been lost: the connection was made again, or one couldn't be read.
    pub fn troubles(&self) -> u64 {
        self.connection.client.statistics().connects.load(Relaxed) + self.unreadable.load(Relaxed)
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

    pub fn publish(self: &Arc<Nats>, topic: Topic, notice: Arc<Notice>) {
        if let Some(check) = notice.healed_by() {
            self.sent.lock().note(topic, check);
            if !self.may_be_wanted(topic, check) {
                return;
            }
        }
        // One dropped for lack of room heals like any lost notice.
        let _ = self.outgoing.try_send((topic, notice));
    }

    /// Only moves are many enough to be worth sparing.
    fn may_be_wanted(self: &Arc<Nats>, topic: Topic, check: Check) -> bool {
        let mut audience = self.audience.lock();
        if check != Check::Moves {
            // It may be the match's end, after which nothing else would remove the topic.
            audience.forget(topic);
            return true;
        }
        match audience.advise(topic) {
            Advice::Skip => return false,
            Advice::Send => {}
            Advice::SendAndAsk(question) => drop(tokio::spawn(Arc::clone(self).ask_who_listens(topic, question))),
        }
        true
    }

    async fn ask_who_listens(self: Arc<Nats>, topic: Topic, question: Question) {
        let request = Request::new().timeout(Some(PROBE_TIMEOUT));
        let answer = self.connection.client.send_request(self.subject(topic), request).await;
        if answer.is_err_and(|error| error.kind() == RequestErrorKind::NoResponders) {
            self.audience.lock().note_nobody(topic, question);
        }
    }

    /// For after trouble, in which NATS may not have known of every listener.
    pub fn forget_audience(&self) {
        self.audience.lock().forget_all();
    }

    pub async fn say_listening(&self, topic: Topic) {
        // If this is lost, the socket misses a move and says it again.
        let _ = self.connection.client.publish(self.all_nodes_subject(), encode(&topic)).await;
    }

    async fn hear_of_listeners(&self, mut messages: Subscriber) {
        while let Some(message) = messages.next().await {
            if let Some(topic) = self.decode(&message.payload) {
                self.audience.lock().forget(topic);
            }
        }
    }

    /// The topics that this node has lately sent to, for [`recheck_sent`](super::recheck_sent). `None` if there is
    /// nothing new to say.
    pub fn list_sent(&self) -> Option<Vec<u8>> {
        self.sent.lock().close_round()
    }

    async fn send_notices(&self, mut queue: mpsc::Receiver<(Topic, Arc<Notice>)>) {
        while let Some((topic, notice)) = queue.recv().await {
            if let Err(error) = self.connection.client.publish(self.subject(topic), encode(&notice)).await {
                tracing::debug!(%error, "a notice was not sent");
            }
        }
    }

    pub async fn has_listener(&self, topic: Topic) -> bool {
        self.probe(self.subject(topic), PROBE_TIMEOUT).await
    }

    pub async fn has_heard(&self, topic: Topic, within_ms: i64) -> bool {
        let request = Request::new().payload(encode(&within_ms)).timeout(Some(PROBE_TIMEOUT));
        let answer = self.connection.client.send_request(self.subject(topic), request).await;
        answer.is_ok_and(|answer| self.decode(&answer.payload) == Some(true))
    }

    /// Answers [`has_listener`](Self::has_listener) or [`has_heard`](Self::has_heard).
    async fn answer_probe(&self, question: Bytes, reply_to: Subject, topic: Topic, hub: &Hub) {
        let mut answer = Bytes::new();
        if !question.is_empty() {
            let has_heard = self.decode(&question).is_some_and(|within_ms| hub.has_heard(topic, within_ms));
            if !has_heard {
                tokio::time::sleep(DELAY_OF_A_NO).await;
            }
            answer = encode(&has_heard);
        }
        // The asker times out if this is lost.
        let _ = self.connection.client.publish(reply_to, answer).await;
    }

    pub async fn reaches(&self, node: NodeId, patience: Duration) -> bool {
        self.probe(self.node_subject(node), patience).await
    }

    async fn probe(&self, subject: String, patience: Duration) -> bool {
        self.connection.client.send_request(subject, Request::new().timeout(Some(patience))).await.is_ok()
    }

    pub async fn relay(self: &Arc<Nats>, topic: Topic, hub: &Arc<Hub>) -> Result<Arc<Relay>> {
        let relay = {
            let mut relays = self.relays.lock();
            let fresh = || {
                Arc::new(Relay { nats: Arc::clone(self), topic, task: OnceCell::new(), stop: CancellationToken::new() })
            };
            let relay = relays.get(&topic).and_then(Weak::upgrade).unwrap_or_else(fresh);
            relays.insert(topic, Arc::downgrade(&relay));
            relay
        };
        let start = async || -> Result<_> {
            let messages = self.subscribe(self.subject(topic)).await?;
            self.say_listening(topic).await;
            self.wait_for_nats().await?;
            Ok(tokio::spawn(pass_on(messages, Arc::clone(self), topic, Arc::clone(hub), relay.stop.clone())))
        };
        relay.task.get_or_try_init(start).await?;
        Ok(relay)
    }

    async fn subscribe(&self, subject: String) -> Result<Subscriber> {
        Ok(self.connection.client.subscribe(subject).await.map_err(|_| Refusal::Recovering)?)
    }

    /// Returns once NATS has dealt with all that was sent before.
    async fn wait_for_nats(&self) -> Result<()> {
        if self.connection.round_trip().await { Ok(()) } else { Err(Refusal::Recovering.into()) }
    }

    pub async fn request<Reply: DeserializeOwned>(
        &self,
        node: NodeId,
        request: &impl Serialize,
    ) -> Result<Option<Reply>> {
        match self.connection.client.request(self.node_subject(node), encode(request)).await {
            Ok(reply) => Ok(Some(self.decode(&reply.payload).ok_or(Refusal::Recovering)?)),
            Err(error) if error.kind() == RequestErrorKind::NoResponders => Ok(None),
            Err(_) => Err(Refusal::Recovering.into()),
        }
    }

    /// Starts to answer the requests that other nodes send to `node`. `handle` gets `None` for an unreadable one.
    pub async fn serve_requests<Question, Answer>(
        self: &Arc<Nats>,
        node: NodeId,
        tasks: &Tasks,
        handle: impl Fn(Option<Question>) -> Answer + Send + 'static,
    ) -> Result<()>
    where
        Question: DeserializeOwned,
        Answer: Future<Output: Serialize + Send> + Send + 'static,
    {
        let mut requests = self.subscribe(self.node_subject(node)).await?;
        self.wait_for_nats().await?;
        let nats = Arc::clone(self);
        let spawner = tasks.clone();
        tasks.spawn(async move {
            // Each socket has one request in flight at most, which bounds these tasks.
            while let Some(request) = requests.next().await {
                let Some(reply_to) = request.reply else { continue };
                if request.payload.is_empty() {
                    let _ = nats.connection.client.publish(reply_to, Bytes::new()).await;
                    continue;
                }
                let reply = handle(nats.decode(&request.payload));
                let client = nats.connection.client.clone();
                spawner.spawn(async move {
                    let reply = encode(&reply.await);
                    // The asker times out if this is lost.
                    let _ = client.publish(reply_to, reply).await;
                });
            }
        });
        Ok(())
    }
}

/// Passes a topic's notices to the hub.
async fn pass_on(mut messages: Subscriber, nats: Arc<Nats>, topic: Topic, hub: Arc<Hub>, stop: CancellationToken) {
    while let Some(Some(message)) = stop.run_until_cancelled(messages.next()).await {
        match message.reply {
            Some(reply_to) => Box::pin(nats.answer_probe(message.payload, reply_to, topic, &hub)).await,
            None => nats.decode(&message.payload).into_iter().for_each(|notice| hub.announce(topic, &Arc::new(notice))),
        }
    }
    // It fails only if the connection has gone, and the subscription with it.
    let _ = messages.unsubscribe().await;
}

impl Relay {
    pub async fn close(mut self) {
        self.stop.cancel();
        if let Some(task) = self.task.take() {
            let _ = tokio::time::timeout(PROBE_TIMEOUT, task).await;
        }
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.stop.cancel();
        let mut relays = self.nats.relays.lock();
        if relays.get(&self.topic).is_some_and(|relay| relay.strong_count() == 0) {
            relays.remove(&self.topic);
        }
    }
}

fn encode(message: &impl Serialize) -> Bytes {
    let mut bytes = Vec::with_capacity(768);
    bytes.push(VERSION);
    serde_json::to_writer(&mut bytes, message).expect("the server builds no `Unknown`, which alone can't be written");
    bytes.into()
}
