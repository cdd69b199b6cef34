//! Takes a command to its match's actor, wherever that runs.

use std::sync::Arc;

use deepsix_protocol::{MatchId, PlayerId};
use deepsix_referee::MatchRefusal;
use deepsix_store::NodeId;
use tokio::sync::{mpsc, oneshot};

use super::{
    MatchCommand, Matches,
    actor::Start,
    registry::{Message, Reply},
};
use crate::base::{Refusal, Result};

/// An actor that is leaving, or a match that is changing owner, can turn a command back.
const TRIES: usize = 3;

/// One socket's memory of another node that owns its match, which spares a look-up.
#[derive(Default)]
pub struct Route(Option<(MatchId, NodeId)>);

fn recovering() -> Reply {
    Some(Err(Refusal::Recovering.into()))
}

impl Matches {
    /// Returns the match's latest `seq`.
    pub async fn send(self: &Arc<Self>, route: &mut Route, id: MatchId, command: MatchCommand) -> Result<u32> {
        for _ in 0..TRIES {
            let reply = match self.registry.inbox(id) {
                Some(inbox) => self.ask(inbox, Box::new(command.clone())).await,
                None => Box::pin(self.send_to_owner(route, id, command.clone())).await?,
            };
            if let Some(reply) = reply {
                return reply;
            }
        }
        self.health.note_trouble();
        Err(Refusal::Recovering.into())
    }

    async fn send_to_owner(self: &Arc<Self>, route: &mut Route, id: MatchId, command: MatchCommand) -> Result<Reply> {
        let owner = match route.0.take() {
            Some((known, owner)) if known == id => owner,
            _ => self.owner_of(id, command.player).await?,
        };
        if owner == self.node {
            return Ok(self.ask(self.open(id, Start::Load), Box::new(command)).await);
        }
        let reply: Reply =
            self.bus.request(owner, &(id, command)).await.inspect_err(|_| self.health.note_trouble())?.flatten();
        route.0 = reply.is_some().then_some((id, owner));
        Ok(reply)
    }

    /// Starts to carry out the commands that other nodes forward to this one.
    pub async fn accept_forwarded_commands(self: &Arc<Self>) -> Result<()> {
        let Some(nats) = &self.bus.nats else {
            return Ok(());
        };
        let matches = Arc::clone(self);
        let handle = move |request: Option<(MatchId, MatchCommand)>| {
            let matches = Arc::clone(&matches);
            async move {
                match request {
                    Some((id, command)) => matches.receive(id, command).await,
                    None => recovering(),
                }
            }
        };
        nats.serve_requests(self.node, &self.tasks, handle).await
    }

    async fn receive(self: &Arc<Self>, id: MatchId, command: MatchCommand) -> Reply {
        let inbox = match self.registry.inbox(id) {
            Some(inbox) => inbox,
            None => match self.owner_of(id, command.player).await {
                Ok(owner) if owner == self.node => self.open(id, Start::Load),
                Ok(_) => return None,
                Err(refusal) => return Some(Err(refusal)),
            },
        };
        self.ask(inbox, Box::new(command)).await
    }

    async fn owner_of(&self, id: MatchId, player: PlayerId) -> Result<NodeId> {
        let location = self.locate(id).await?;
        if !location.people.contains(&Some(player)) {
            return Err(MatchRefusal::NotAPlayer.into());
        }
        match location.owner {
            None => Err(MatchRefusal::Ended.into()),
            // No clock runs until it is adopted, so this is not trouble, which would cancel others' time-outs.
            Some(NodeId::NOBODY) => Err(Refusal::NewerMatch.into()),
            Some(owner) => Ok(owner),
        }
    }

    async fn ask(&self, inbox: mpsc::Sender<Message>, command: Box<MatchCommand>) -> Reply {
        let exchange = async {
            let (sender, reply) = oneshot::channel();
            inbox.send(Message::Command(command, sender)).await.ok()?;
            // An actor that panics drops the command, perhaps after storing it.
            reply.await.unwrap_or_else(|_| recovering())
        };
        tokio::time::timeout(self.registry.reply_timeout, exchange).await.unwrap_or_else(|_| recovering())
    }
}
