//! The one seam between a lone server and a cluster: notices to sockets, and orders to other nodes.

mod hub;
mod link;
mod nats;
mod notice;

use std::sync::Arc;

use deepsix_protocol::{MatchId, Player, PlayerId, ServerMessage};
use deepsix_store::NodeId;
pub use hub::{Hub, Outbox};
pub use link::NatsError;
pub use nats::Nats;
pub use notice::{Frame, Notice, OfferState, Topic};

use crate::{
    Result,
    matches::{
        record::{Fact, Record},
        registry::{Answer, Order},
        unavailable,
        view::{Viewer, view},
    },
};

pub struct Bus {
    pub hub: Arc<Hub>,
    /// `None` on a lone server.
    pub nats: Option<Arc<Nats>>,
}

/// A socket's place on a topic, until it is dropped.
pub struct Subscription {
    hub: Arc<Hub>,
    topic: Topic,
    outbox: Arc<Outbox>,
    feed: Option<Arc<nats::Feed>>,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.hub.remove(self.topic, &self.outbox);
    }
}

impl Subscription {
    /// As dropping it, but no node sees this one listening once it returns.
    pub async fn leave(mut self) {
        let feed = self.feed.take();
        drop(self);
        if let Some(feed) = feed.and_then(Arc::into_inner) {
            feed.close().await;
        }
    }
}

impl Bus {
    /// Once this returns, notices from any node arrive. `None` if `most` listen here already.
    pub async fn subscribe(&self, topic: Topic, outbox: &Arc<Outbox>, most: usize) -> Result<Option<Subscription>> {
        if !self.hub.add(topic, outbox, most) {
            return Ok(None);
        }
        let mut subscription =
            Subscription { hub: Arc::clone(&self.hub), topic, outbox: Arc::clone(outbox), feed: None };
        if let Some(nats) = &self.nats {
            subscription.feed = Some(nats.feed(topic, &self.hub).await?);
        }
        Ok(Some(subscription))
    }

    pub fn publish(&self, topic: Topic, notice: impl Into<Arc<Notice>>) {
        let notice = notice.into();
        self.hub.deliver(topic, &notice);
        if let Some(nats) = &self.nats {
            nats.publish(topic, notice);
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

    /// Sends committed records to everyone who follows the match, serialising each distinct view once.
    pub fn publish_records(
        &self,
        match_id: MatchId,
        people: [Option<PlayerId>; 2],
        records: &[Record],
        players: &[Player],
    ) {
        let Some((first, last)) = records.first().zip(records.last()) else {
            return;
        };
        let seen_by = |viewer| {
            let events = records.iter().map(|record| view(record, viewer, players)).collect();
            let frame = Frame::from(&ServerMessage::new_events(match_id, events));
            Arc::new(Notice::Events {
                match_id,
                people,
                first: first.seq,
                last: last.seq,
                ended: matches!(last.fact, Fact::Ended(_)),
                frame,
            })
        };
        let public = seen_by(Viewer::SPECTATOR);
        for player in distinct(people) {
            let viewer = Viewer::of(player, people);
            let has_secrets = records.iter().any(|record| viewer.sees_more_of(record));
            self.publish(Topic::Player(player), if has_secrets { seen_by(viewer) } else { Arc::clone(&public) });
        }
        self.publish(Topic::Spectators(match_id), public);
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

    /// Takes an order to the node that owns its match.
    pub async fn forward(&self, owner: NodeId, id: MatchId, order: Order) -> Result<Answer> {
        self.nats.as_ref().ok_or_else(unavailable)?.forward(owner, id, order).await
    }
}

fn distinct([zero, one]: [Option<PlayerId>; 2]) -> impl Iterator<Item = PlayerId> {
    zero.into_iter().chain(one.filter(|_| one != zero))
}
