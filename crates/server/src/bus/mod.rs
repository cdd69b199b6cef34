//! The one seam between a lone server and a cluster: notices to sockets, and requests to other nodes.

mod audience;
mod complaints;
mod connection;
mod crowd;
mod hub;
mod mailbox;
mod nats;
mod notice;
mod sent;
mod shown;

use std::sync::Arc;

pub use connection::NatsError;
pub use crowd::{Crowd, Member, Tally};
use deepsix_protocol::{MatchId, PlayerId};
use deepsix_store::{NodeId, SiteStatus};
use derive_new::new;
use futures_util::{Stream, StreamExt, stream};
pub use hub::Hub;
pub use mailbox::Mailbox;
pub use nats::Nats;
pub use notice::{Check, EntrySummary, Frame, LiveSeq, Notice, OfferState, Topic, TournamentEntry};
use parking_lot::RwLock;
pub use sent::recheck_sent;
use serde::{Serialize, de::DeserializeOwned};
pub use shown::Fact;

use crate::base::{Refusal, Result};

#[derive(Clone, new)]
pub struct Bus {
    pub hub: Arc<Hub>,
    /// `None` on a lone server.
    pub nats: Option<Arc<Nats>>,
    /// The players who have a socket on this node, and those of them whose activity is a match.
    #[new(default)]
    pub online: Crowd,
    #[new(default)]
    pub playing: Crowd,
    #[new(default)]
    site: Arc<RwLock<SiteStatus>>,
}

/// A socket's place on a topic, until it is dropped.
pub struct Subscription {
    hub: Arc<Hub>,
    topic: Topic,
    mailbox: Arc<Mailbox>,
    relay: Option<Arc<nats::Relay>>,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.hub.remove(self.topic, &self.mailbox);
    }
}

impl Subscription {
    /// As dropping it, but no node sees this one listening once it returns.
    pub async fn leave(mut self) {
        let relay = self.relay.take();
        drop(self);
        if let Some(relay) = relay.and_then(Arc::into_inner) {
            relay.close().await;
        }
    }
}

/// In a cluster each look at a player's presence is a request.
pub const PLAYERS_PROBED_AT_ONCE: usize = 64;

impl Bus {
    /// Once this returns, notices from any node arrive, but for a move that is made just then, which heals as any lost
    /// one does. `None` if `most` listen here already.
    pub async fn subscribe(&self, topic: Topic, mailbox: &Arc<Mailbox>, most: usize) -> Result<Option<Subscription>> {
        if !self.hub.add(topic, mailbox, most) {
            return Ok(None);
        }
        let mut subscription =
            Subscription { hub: Arc::clone(&self.hub), topic, mailbox: Arc::clone(mailbox), relay: None };
        if let Some(nats) = &self.nats {
            subscription.relay = Some(nats.relay(topic, &self.hub).await?);
        }
        Ok(Some(subscription))
    }

    pub fn publish(&self, topic: Topic, notice: impl Into<Arc<Notice>>) {
        let notice = notice.into();
        self.hub.announce(topic, &notice);
        // These have no version, so the notice of their end could overtake them unseen.
        if matches!(*notice, Notice::Challenge(_) | Notice::Offer { state: OfferState::Made, .. }) {
            self.hub.recheck(topic, Check::All);
        }
        if let Some(nats) = &self.nats {
            nats.publish(topic, notice);
        }
    }

    /// For a socket that has missed a move: the node that made it may think that nobody here listens.
    pub async fn remind_others(&self, player: PlayerId, id: MatchId) {
        if let Some(nats) = &self.nats {
            for topic in [Topic::Player(player), Topic::Spectators(id)] {
                nats.say_listening(topic).await;
            }
        }
    }

    pub fn publish_to_players(&self, people: [Option<PlayerId>; 2], notice: impl Into<Arc<Notice>>) {
        let notice = notice.into();
        distinct(people).for_each(|player| self.publish(Topic::Player(player), Arc::clone(&notice)));
    }

    pub fn publish_to_viewers(&self, id: MatchId, people: [Option<PlayerId>; 2], notice: Notice) {
        let notice = Arc::new(notice);
        self.publish_to_players(people, Arc::clone(&notice));
        self.publish(Topic::Spectators(id), notice);
    }

    /// As this node last read it.
    pub fn site_status(&self) -> SiteStatus {
        self.site.read().clone()
    }

    pub fn is_paused(&self) -> bool {
        self.site.read().paused
    }

    /// Takes a reading from the store, and tells this node's sockets if it is news.
    pub fn note_site_status(&self, status: SiteStatus) {
        {
            let mut known = self.site.write();
            if status.version <= known.version {
                return;
            }
            *known = status;
        }
        let notice = Arc::new(Notice::Site);
        let players = self.hub.topics().into_iter().filter(|topic| matches!(topic, Topic::Player(_)));
        players.for_each(|topic| self.hub.deliver(topic, &notice));
    }

    /// Whether the player has a socket on any node.
    pub async fn is_online(&self, player: PlayerId) -> bool {
        let topic = Topic::Player(player);
        match &self.nats {
            _ if self.hub.has(topic) => true,
            Some(nats) => Box::pin(nats.has_listener(topic)).await,
            None => false,
        }
    }

    /// Those of these players who are online, as the answers come.
    pub fn online_among(&self, players: impl IntoIterator<Item = PlayerId>) -> impl Stream<Item = PlayerId> {
        let if_online = move |player| async move { self.is_online(player).await.then_some(player) };
        stream::iter(players).map(if_online).buffer_unordered(PLAYERS_PROBED_AT_ONCE).filter_map(std::future::ready)
    }

    /// Whether any of the player's sockets, on any node, has sent a frame less than that long ago.
    pub async fn has_heard(&self, player: PlayerId, within_ms: i64) -> bool {
        let topic = Topic::Player(player);
        match &self.nats {
            _ if self.hub.has_heard(topic, within_ms) => true,
            Some(nats) => Box::pin(nats.has_heard(topic, within_ms)).await,
            None => false,
        }
    }

    /// Asks another node. `None` if nobody got the request, so that it may safely go elsewhere.
    pub async fn request<Reply: DeserializeOwned>(
        &self,
        node: NodeId,
        request: &impl Serialize,
    ) -> Result<Option<Reply>> {
        self.nats.as_ref().ok_or(Refusal::Recovering)?.request(node, request).await
    }
}

/// Each player once, though one may hold both seats.
pub fn distinct([zero, one]: [Option<PlayerId>; 2]) -> impl Iterator<Item = PlayerId> {
    zero.into_iter().chain(one.filter(|_| one != zero))
}
