//! A signed-in socket's loop.

use std::{convert::Infallible, pin::pin, sync::Arc, time::Instant};

use axum::extract::ws::Message;
use deepsix_protocol::{ClientMessage, ErrorCode, Fault, MatchId, ServerMessage, UnixMs, close};
use deepsix_rules::Seat;
use tokio::sync::mpsc;

use super::{
    follows::Follow,
    wire::{End, Wire},
};
use crate::{
    accounts::tokens::{TOUCH_EVERY, authenticate},
    bus::{Notice, Outbox, Subscription},
    limits::{Address, RateOfOne},
    lobby::queue,
    matches::router::Route,
    metrics::{Counted, SOCKETS},
    node::Node,
};

pub struct Session {
    pub(super) node: Arc<Node>,
    pub(super) from: Address,
    pub(super) outbox: Arc<Outbox>,
    pub(super) route: Route,
    pub(super) move_time: metrics::Histogram,
    // What the client has been told.
    pub(super) follows: Vec<Follow>,
    pub(super) offers: Vec<(MatchId, Seat)>,
    pub(super) activity_version: i64,
    pub(super) ended_before_hello: Option<MatchId>,

    notices: mpsc::Receiver<Arc<Notice>>,
    subscription: Subscription,
    commands: RateOfOne,
    flood: RateOfOne,
    last_heard: UnixMs,
    next_ping: UnixMs,
    token_checked: UnixMs,
    _counted: Counted,
}

impl Session {
    pub fn new(
        node: Arc<Node>,
        from: Address,
        outbox: Arc<Outbox>,
        notices: mpsc::Receiver<Arc<Notice>>,
        subscription: Subscription,
    ) -> Session {
        let (settings, clock, now) = (&node.app.settings, &node.app.clock, node.now());
        Session {
            from,
            outbox,
            route: Route::default(),
            move_time: metrics::histogram!(crate::metrics::MOVE_TIME),
            follows: Vec::new(),
            offers: Vec::new(),
            activity_version: 0,
            ended_before_hello: None,
            notices,
            subscription,
            commands: RateOfOne::new(settings.rates.commands, settings, clock),
            flood: RateOfOne::new(settings.rates.flood, settings, clock),
            last_heard: now,
            // Staggered: sockets that opened together would otherwise be pinged together for ever.
            next_ping: now + rand::random_range(1..=settings.limits.ping_interval.milliseconds()),
            token_checked: now,
            _counted: Counted::new(SOCKETS),
            node,
        }
    }

    pub async fn run(&mut self, wire: &mut Wire) -> Result<Infallible, End> {
        let clock = self.node.app.clock.clone();
        let mut alarm = pin!(clock.sleep_until(self.next_ping));
        loop {
            wire.flush().await?;
            tokio::select! {
                Some(notice) = self.notices.recv() => {
                    self.pass_on(wire, &notice).await?;
                    self.pass_on_waiting(wire).await?;
                }
                message = wire.read() => self.hear(wire, message?).await?,
                () = &mut alarm => alarm.set(clock.sleep_until(Box::pin(self.keep_alive(wire)).await?)),
            }
        }
    }

    async fn pass_on_waiting(&mut self, wire: &mut Wire) -> Result<(), End> {
        while !self.outbox.has_overflowed() {
            match self.notices.try_recv() {
                Ok(notice) => self.pass_on(wire, &notice).await?,
                Err(_) => return Ok(()),
            }
        }
        Err(End::TOO_SLOW)
    }

    async fn hear(&mut self, wire: &mut Wire, message: Message) -> Result<(), End> {
        self.last_heard = self.node.now();
        let started = Instant::now();
        let (id, command) = match message {
            Message::Text(text) => match ClientMessage::parse(&text) {
                Ok(message) => (message.id, Ok(message.command)),
                Err(refusal) => (refusal.id, Err(refusal.fault)),
            },
            Message::Binary(_) => (None, Err(Fault::new(ErrorCode::BadRequest, "commands go in text frames"))),
            _ => return self.check_flood(),
        };
        let allowed = self.commands.check("commands");
        if allowed.is_err() {
            self.check_flood()?;
        }
        let outcome = match allowed.and(command) {
            Ok(command) => self.execute(wire, command, started).await?,
            Err(fault) => Err(fault),
        };
        // A move's own events are waiting by now, and go out in one write with its reply.
        self.pass_on_waiting(wire).await?;
        match outcome {
            Ok(reply) => wire.push(&ServerMessage::new_ok(id, reply)).await,
            Err(fault) => {
                tracing::debug!(player = %self.outbox.player, code = %fault.code, "refused a command");
                wire.refuse(id, fault).await
            }
        }
    }

    fn check_flood(&self) -> Result<(), End> {
        self.flood.check("frames").map_err(|_| End::Close(close::POLICY, "the client is flooding"))
    }

    /// Pings if it is time to, and returns when to look again.
    async fn keep_alive(&mut self, wire: &mut Wire) -> Result<UnixMs, End> {
        let node = Arc::clone(&self.node);
        let (limits, now) = (&node.app.settings.limits, node.now());
        let silent_at = self.last_heard + limits.silence_timeout.milliseconds();
        if now >= silent_at {
            return Err(End::Close(close::SILENT, "nothing was heard from the client"));
        }
        if now >= self.next_ping {
            self.next_ping = now + limits.ping_interval.milliseconds();
            wire.write(Message::Ping(Default::default())).await?;
            // A node that dies says nothing of its players.
            self.refresh_presence(wire).await?;
        }
        // An open socket is a use of its token.
        if now - self.token_checked >= TOUCH_EVERY {
            self.token_checked = now;
            if authenticate(&node, self.outbox.token).await.is_err_and(|fault| fault.code != ErrorCode::Unavailable) {
                return Err(End::REVOKED);
            }
        }
        Ok(self.next_ping.min(silent_at))
    }

    /// Tells others that this socket has gone, and ends the ticket if it was the player's last.
    pub async fn leave(self: Box<Self>) {
        let Session { node, outbox, follows, subscription, .. } = *self;
        subscription.leave().await;
        for follow in follows.into_iter().filter(|follow| follow.is_own_and_live(outbox.player)) {
            node.bus.publish_to_viewers(follow.id, follow.people, Notice::Presence { match_id: follow.id });
        }
        let drop_ticket = async {
            let standing = node.store.read().await?.standing(outbox.player).await?;
            match standing.filter(|standing| queue::waiting_since(standing).is_some()) {
                Some(ticket) => queue::drop_if_offline(&node, &ticket).await,
                None => Ok(false),
            }
        };
        // A failure has been logged, and a sweep ends the ticket instead.
        let _ = drop_ticket.await;
    }
}
