//! A connection that comes back. All progress is kept in the struct, so that `next` may be cancelled.

use std::{collections::VecDeque, time::Duration};

use deepsix_protocol::{ClientMessage, Command, RequestId, ServerMessage, Welcome, close, command::Ping};
use futures_util::{FutureExt, future::BoxFuture};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::Timing;
use crate::{Api, Connection, Error};

pub(super) struct Link {
    api: Api,
    timing: Timing,
    state: State,
    last_id: u64,
    failures: u32,
}

enum State {
    Up(Box<Wire>),
    Down(BoxFuture<'static, Result<(Connection, Welcome), Error>>),
    /// The server has said not to return, for this reason.
    Dismissed(String),
}

pub(super) enum Signal {
    Message(ServerMessage),
    Lost { cause: Error, retry_in: Duration },
    Back(Welcome),
}

impl Link {
    pub async fn open(api: &Api, timing: Timing) -> Result<(Link, Welcome), Error> {
        let (connection, welcome) = connect(api.clone(), timing, Duration::ZERO).await?;
        let state = State::Up(Wire::new(connection));
        Ok((Link { api: api.clone(), timing, state, last_id: 0, failures: 0 }, welcome))
    }

    pub fn is_up(&self) -> bool {
        matches!(self.state, State::Up(_))
    }

    /// Queues a command for the present connection. It is lost if that is.
    pub fn post(&mut self, command: Command) -> RequestId {
        self.last_id += 1;
        if let State::Up(wire) = &mut self.state {
            wire.outbox.push_back(ClientMessage::new(Some(self.last_id.into()), command));
        }
        self.last_id.into()
    }

    /// Fails only once the server has said not to return.
    pub async fn next(&mut self) -> Result<Signal, Error> {
        let cause = match &mut self.state {
            State::Up(wire) => match wire.receive(self.timing).await {
                Ok(message) => return Ok(Signal::Message(message)),
                Err(cause) => cause,
            },
            State::Down(attempt) => match attempt.await {
                Ok((connection, welcome)) => {
                    self.state = State::Up(Wire::new(connection));
                    return Ok(Signal::Back(welcome));
                }
                Err(cause) => cause,
            },
            State::Dismissed(reason) => return Err(Error::Closed { code: close::POLICY, reason: reason.clone() }),
        };
        if !cause.is_passing() {
            self.state = State::Dismissed(match &cause {
                Error::Closed { reason, .. } => reason.clone(),
                other => other.to_string(),
            });
            return Err(cause);
        }
        Ok(Signal::Lost { cause, retry_in: self.start_over() })
    }

    /// Drops the connection, and gives the wait before the next attempt.
    pub fn start_over(&mut self) -> Duration {
        // A server that welcomes and then hangs up is backed off from too.
        if matches!(&self.state, State::Up(wire) if wire.opened.elapsed() > self.timing.longest_retry) {
            self.failures = 0;
        }
        let wait = self.timing.back_off(self.failures);
        self.failures = self.failures.saturating_add(1);
        self.state = State::Down(connect(self.api.clone(), self.timing, wait).boxed());
        wait
    }

    pub async fn close(self) {
        if let State::Up(wire) = self.state {
            let _unheard = timeout(self.timing.answer, wire.connection.close()).await;
        }
    }
}

async fn connect(api: Api, timing: Timing, wait: Duration) -> Result<(Connection, Welcome), Error> {
    sleep(wait).await;
    timeout(timing.answer, Connection::open(&api)).await.unwrap_or(Err(Error::Silent))
}

/// One connection, watched for silence.
struct Wire {
    connection: Connection,
    outbox: VecDeque<ClientMessage>,
    opened: Instant,
    heard: Instant,
    /// When the first command was written that no frame has followed.
    asked: Option<Instant>,
}

impl Wire {
    fn new(connection: Connection) -> Box<Wire> {
        let now = Instant::now();
        Box::new(Wire { connection, outbox: VecDeque::new(), opened: now, heard: now, asked: None })
    }

    async fn receive(&mut self, timing: Timing) -> Result<ServerMessage, Error> {
        loop {
            if !self.outbox.is_empty() {
                self.asked.get_or_insert_with(Instant::now);
            }
            let deadline = self.asked.map_or(self.heard + timing.quiet, |asked| asked + timing.answer);
            match timeout_at(deadline, self.exchange()).await {
                Ok(frame) => {
                    self.heard = Instant::now();
                    self.asked = None;
                    if let Some(message) = frame? {
                        return Ok(message);
                    }
                }
                Err(_) if self.asked.is_some() => return Err(Error::Silent),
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
