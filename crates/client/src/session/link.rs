//! A connection that comes back. All progress is kept in the struct, so that `next` may be cancelled.

use std::{collections::VecDeque, time::Duration};

use deepsix_protocol::{ClientMessage, Command, Fault, RequestId, ServerMessage, Welcome, close, command::Ping};
use futures_util::{FutureExt, future::BoxFuture};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::Timing;
use crate::{Api, Connection, Error};

pub(super) struct Link {
    pub api: Api,
    pub timing: Timing,
    /// Whether its hello asks for the player's parked matches.
    parked: bool,
    state: State,
    last_id: u64,
    failures: u32,
}

enum State {
    Up(Box<LiveConnection>),
    Down(BoxFuture<'static, Result<(Connection, Welcome), Error>>),
    /// The server has closed the socket for good, and is being asked why.
    Asking(BoxFuture<'static, Error>),
    /// The server has said not to return, for this reason.
    Rejected(String),
    Banned(Fault),
}

pub(super) enum LinkEvent {
    Message(ServerMessage),
    Lost { cause: Error, retry_in: Duration },
    Reconnected(Welcome),
}

impl Link {
    pub async fn open(api: &Api, timing: Timing, parked: bool) -> Result<(Link, Welcome), Error> {
        let (connection, welcome) = connect(api.clone(), timing, parked, Duration::ZERO).await?;
        let state = State::Up(LiveConnection::new(connection));
        Ok((Link { api: api.clone(), timing, parked, state, last_id: 0, failures: 0 }, welcome))
    }

    pub fn is_up(&self) -> bool {
        matches!(self.state, State::Up(_))
    }

    /// Queues a command for the present connection. It is lost if that is.
    pub fn enqueue(&mut self, command: Command) -> RequestId {
        self.last_id += 1;
        if let State::Up(live) = &mut self.state {
            live.outbox.push_back(ClientMessage::new(Some(self.last_id.into()), command));
        }
        self.last_id.into()
    }

    /// Fails only once the server has said not to return.
    pub async fn next(&mut self) -> Result<LinkEvent, Error> {
        let cause = match &mut self.state {
            State::Up(live) => match live.receive(self.timing).await {
                Ok(message) => return Ok(LinkEvent::Message(message)),
                Err(closed) if !closed.is_transient() => {
                    self.state = State::Asking(ban_or(closed, self.api.clone(), self.timing).boxed());
                    return Box::pin(self.next()).await;
                }
                Err(cause) => cause,
            },
            State::Asking(answer) => answer.await,
            State::Down(attempt) => match attempt.await {
                Ok((connection, welcome)) => {
                    self.state = State::Up(LiveConnection::new(connection));
                    return Ok(LinkEvent::Reconnected(welcome));
                }
                Err(cause) => cause,
            },
            State::Rejected(reason) => return Err(Error::Closed { code: close::POLICY, reason: reason.clone() }),
            State::Banned(fault) => return Err(fault.clone().into()),
        };
        if !cause.is_transient() {
            self.state = match &cause {
                Error::Refused(fault) if cause.ban().is_some() => State::Banned(fault.clone()),
                Error::Closed { reason, .. } => State::Rejected(reason.clone()),
                other => State::Rejected(other.to_string()),
            };
            return Err(cause);
        }
        Ok(LinkEvent::Lost { retry_in: self.reconnect(&cause), cause })
    }

    /// Drops the connection, and gives the wait before the next attempt.
    pub fn reconnect(&mut self, cause: &Error) -> Duration {
        // A server that welcomes and then hangs up is backed off from too.
        if matches!(&self.state, State::Up(live) if live.opened.elapsed() > self.timing.longest_retry) {
            self.failures = 0;
        }
        let wait = self.timing.wait_after(cause, self.failures);
        self.failures = self.failures.saturating_add(1);
        self.state = State::Down(connect(self.api.clone(), self.timing, self.parked, wait).boxed());
        wait
    }

    pub async fn close(self) {
        if let State::Up(live) = self.state {
            let _timed_out = timeout(self.timing.answer, live.connection.close()).await;
        }
    }
}

async fn connect(api: Api, timing: Timing, parked: bool, wait: Duration) -> Result<(Connection, Welcome), Error> {
    sleep(wait).await;
    timeout(timing.answer, Connection::greet(&api, parked)).await.unwrap_or(Err(Error::Silent))
}

/// A ban closes a socket as a revoked token does. Only the refusal of a request has its reason and end.
async fn ban_or(closed: Error, api: Api, timing: Timing) -> Error {
    match timeout(timing.answer, api.me()).await {
        Ok(Err(refusal)) if refusal.ban().is_some() => refusal,
        _ => closed,
    }
}

/// One connection, watched for silence.
struct LiveConnection {
    connection: Connection,
    outbox: VecDeque<ClientMessage>,
    opened: Instant,
    last_received: Instant,
    /// When the first command was written that no frame has followed.
    unanswered_since: Option<Instant>,
}

impl LiveConnection {
    fn new(connection: Connection) -> Box<LiveConnection> {
        let now = Instant::now();
        Box::new(LiveConnection {
            connection,
            outbox: VecDeque::new(),
            opened: now,
            last_received: now,
            unanswered_since: None,
        })
    }

    async fn receive(&mut self, timing: Timing) -> Result<ServerMessage, Error> {
        loop {
            if !self.outbox.is_empty() {
                self.unanswered_since.get_or_insert_with(Instant::now);
            }
            let deadline = self
                .unanswered_since
                .map_or(self.last_received + timing.quiet, |unanswered_since| unanswered_since + timing.answer);
            match timeout_at(deadline, self.exchange()).await {
                Ok(frame) => {
                    self.last_received = Instant::now();
                    self.unanswered_since = None;
                    if let Some(message) = frame? {
                        return Ok(message);
                    }
                }
                Err(_) if self.unanswered_since.is_some() => return Err(Error::Silent),
                Err(_) => self.outbox.push_back(ClientMessage::new(None, Ping::new().into())),
            }
        }
    }

    /// A failed write is left for the read to explain: a close code may be waiting there.
    async fn exchange(&mut self) -> Result<Option<ServerMessage>, Error> {
        while let Some(message) = self.outbox.front() {
            let _failed = self.connection.feed(message).await;
            self.outbox.pop_front();
        }
        let _failed = self.connection.flush().await;
        self.connection.receive_frame().await
    }
}
