//! From an open socket to a session that has caught up.

use std::sync::Arc;

use axum::extract::ws::Message;
use deepsix_protocol::{ClientMessage, Command, ErrorCode, Fault, ServerMessage, Welcome, close};

use super::{
    session::Session,
    wire::{End, Wire},
};
use crate::{
    accounts::tokens::{authenticate, hash_token, unauthorized},
    bus::{Notice, Outbox, Topic},
    limits::Address,
    matches::reading::Story,
    node::Node,
};

const FAILED_HELLO: End = End::Close(close::POLICY, "the hello failed");

pub async fn greet(wire: &mut Wire, node: &Arc<Node>, from: Address) -> Result<Box<Session>, End> {
    let limits = &node.app.settings.limits;
    let hello = tokio::select! {
        first = first_message(wire) => first?,
        () = node.app.clock.sleep_until(node.now() + limits.hello_timeout.milliseconds()) => None,
    };
    let id = hello.as_ref().and_then(|hello| hello.id.clone());
    let admit = async {
        let Some(Command::Hello(hello)) = hello.map(|hello| hello.command) else {
            let why = format!("the first message must be a `hello` with a `token`, within {}", limits.hello_timeout);
            return Err(Fault::new(ErrorCode::Unauthorized, why));
        };
        let caller = authenticate(node, hash_token(&hello.token)).await?;
        let (outbox, notices) =
            Outbox::new(caller.account.player.id, caller.token, limits.socket_outbox.get() as usize);
        let subscription =
            node.bus.subscribe(Topic::Player(outbox.player), &outbox, limits.sockets_per_player.get() as usize).await?;
        let too_many =
            || Fault::new(ErrorCode::RateLimited, "this player has too many sockets open").retry_after_ms(5000);
        Ok(Session::new(Arc::clone(node), from, outbox, notices, subscription.ok_or_else(too_many)?))
    };
    let (fault, end) = match admit.await {
        Ok(session) => return Ok(Box::new(session)),
        Err(fault) if fault.code == ErrorCode::Unavailable => (fault, End::RESTART),
        Err(fault) if fault.code == ErrorCode::RateLimited => (fault, End::Close(close::TRY_LATER, "too many sockets")),
        Err(fault) => (Fault::new(ErrorCode::Unauthorized, fault.message), FAILED_HELLO),
    };
    wire.refuse(id, fault).await?;
    Err(end)
}

async fn first_message(wire: &mut Wire) -> Result<Option<ClientMessage>, End> {
    loop {
        match wire.read().await? {
            Message::Text(text) => return Ok(ClientMessage::parse(&text).ok()),
            // Flushing the pong keeps a peer that pings and never reads from filling the write buffer.
            Message::Ping(_) | Message::Pong(_) => wire.flush().await?,
            _ => return Ok(None),
        }
    }
}

impl Session {
    /// Reads the store only now that it is subscribed, so that nothing falls between the two.
    pub async fn welcome(&mut self, wire: &mut Wire) -> Result<(), End> {
        let node = Arc::clone(&self.node);
        let mut connection = node.store.read().await?;
        let is_valid = !connection.valid_tokens(&[self.outbox.token]).await?.is_empty();
        let standing = connection.standing(self.outbox.player).await?.filter(|_| is_valid);
        drop(connection);
        let Some(standing) = standing else {
            wire.refuse(None, unauthorized()).await?;
            return Err(FAILED_HELLO);
        };
        let activity = standing.activity();
        let live = match activity.as_ref().and_then(|activity| activity.match_id()) {
            Some(id) => Some((id, Story::read_with_names(&node.store, id).await?)),
            None => None,
        };
        (self.activity_version, self.ended_before_hello) = (standing.version, standing.last_match);
        let seq = live.as_ref().map(|(_, (story, _))| story.seq);
        wire.push(&ServerMessage::Welcome(Welcome::new(
            standing.player,
            activity,
            node.now(),
            seq,
            standing.last_match,
        )))
        .await?;
        if let Some((match_id, (story, players))) = live {
            self.tell_story(wire, match_id, &story, &players, 0).await?;
            self.push_presence(wire, match_id).await?;
            node.bus.publish_to_viewers(match_id, story.people, Notice::Presence { match_id });
        }
        self.reread_offers(wire).await
    }
}
