//! Takes a command to its match's actor, wherever that runs.

use std::sync::Arc;

use deepsix_protocol::{MatchId, PlayerId};
use deepsix_store::NodeId;
use tokio::sync::{mpsc, oneshot};

use super::{
    no_such_match, not_a_player,
    registry::{Answer, Letter, Order},
    unavailable, wrong_phase,
};
use crate::{Result, node::Node};

/// An actor that is leaving, or a match that is changing owner, can turn an order back.
const TRIES: usize = 3;

/// One socket's way to its match. It remembers another node that owns it, to spare a look-up.
#[derive(Default)]
pub struct Route(Option<(MatchId, NodeId)>);

impl Route {
    /// Returns the match's latest `seq`.
    pub async fn send(&mut self, node: &Arc<Node>, id: MatchId, order: Order) -> Result<u32> {
        for _ in 0..TRIES {
            let answer = match node.matches.inbox(id) {
                Some(inbox) => ask(node, inbox, order.clone()).await,
                None => Box::pin(self.send_afar(node, id, order.clone())).await?,
            };
            if let Some(reply) = answer {
                return reply;
            }
        }
        node.health.note_trouble();
        Err(unavailable())
    }

    async fn send_afar(&mut self, node: &Arc<Node>, id: MatchId, order: Order) -> Result<Answer> {
        let owner = match self.0.take() {
            Some((known, owner)) if known == id => owner,
            _ => owner_of(node, id, order.player).await?,
        };
        if owner == node.id {
            return Ok(ask(node, node.matches.open(node, id), order).await);
        }
        let answer = node.bus.forward(owner, id, order).await.inspect_err(|_| node.health.note_trouble())?;
        self.0 = answer.is_some().then_some((id, owner));
        Ok(answer)
    }
}

/// Carries out an order that another node has forwarded, if the match is this node's.
pub async fn receive(node: &Arc<Node>, id: MatchId, order: Order) -> Answer {
    let inbox = match node.matches.inbox(id) {
        Some(inbox) => inbox,
        None => match owner_of(node, id, order.player).await {
            Ok(owner) if owner == node.id => node.matches.open(node, id),
            Ok(_) => return None,
            Err(refusal) => return Some(Err(refusal)),
        },
    };
    ask(node, inbox, order).await
}

async fn owner_of(node: &Node, id: MatchId, player: PlayerId) -> Result<NodeId> {
    let (people, owner) = node.store.read().await?.match_whereabouts(id).await?.ok_or_else(no_such_match)?;
    if !people.contains(&Some(player)) {
        return Err(not_a_player());
    }
    owner.ok_or_else(|| wrong_phase("the match has ended"))
}

async fn ask(node: &Node, inbox: mpsc::Sender<Letter>, order: Order) -> Answer {
    let exchange = async {
        let (asker, answer) = oneshot::channel();
        inbox.send(Letter::Order(Box::new(order), asker)).await.ok()?;
        // An actor that panics drops the order, perhaps after storing it.
        answer.await.unwrap_or_else(|_| Some(Err(unavailable())))
    };
    let patience = node.app.settings.database.timeout.0 * 2;
    tokio::time::timeout(patience, exchange).await.unwrap_or_else(|_| Some(Err(unavailable())))
}
