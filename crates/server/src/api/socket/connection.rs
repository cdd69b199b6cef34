//! A socket's frames, in and out, and how it ends.

use std::time::Duration;

use deepsix_protocol::{ErrorCode, Fault, RequestId, ServerMessage, close};
use futures_util::{FutureExt, SinkExt, StreamExt, stream::FusedStream};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio::time::timeout;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Error, Message, error::ProtocolError, protocol::CloseFrame},
};

use super::flood::{FLOODED, FloodGuard};
use crate::{api::linger::linger, base::metrics::count_error, bus::Frame};

/// How long the peer gets to answer a close frame. Dropping the connection sooner could reset it first.
const CLOSING_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Disconnect {
    /// The connection broke, or was closed without a word.
    Gone,
    /// The client sent a close frame.
    HungUp,
    Close(u16, &'static str),
}

impl Disconnect {
    pub const RESTART: Disconnect = Disconnect::Close(close::RESTART, "the server is restarting or recovering");
    pub const SILENT: Disconnect = Disconnect::Close(close::SILENT, "nothing was heard from the client");
    pub const REVOKED: Disconnect = Disconnect::Close(close::POLICY, "the token was revoked");
    pub const TOO_SLOW: Disconnect = Disconnect::Close(close::TRY_LATER, "the client reads too slowly");
    const TOO_LARGE: Disconnect = Disconnect::Close(close::TOO_LARGE, "a message is over 16 KiB");
    const FLOODING: Disconnect = Disconnect::Close(close::POLICY, "the client is flooding");

    fn after(error: Error) -> Disconnect {
        match error {
            Error::Capacity(_) => Disconnect::TOO_LARGE,
            Error::Utf8(_) => Disconnect::Close(close::NOT_UTF8, "a text frame is not UTF-8"),
            Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => Disconnect::Gone,
            Error::Protocol(_) => Disconnect::Close(close::BAD_FRAME, "a frame breaks the WebSocket protocol"),
            Error::Io(error) if error.kind() == FLOODED => Disconnect::FLOODING,
            _ => Disconnect::Gone,
        }
    }
}

/// A socket that can't read what it must send would fall behind for good. Reconnecting catches it up.
impl From<Fault> for Disconnect {
    fn from(fault: Fault) -> Disconnect {
        match fault.code {
            ErrorCode::RateLimited => Disconnect::Close(close::TRY_LATER, "the server is busy reading"),
            _ => Disconnect::RESTART,
        }
    }
}

type WebSocket = WebSocketStream<FloodGuard<TokioIo<Upgraded>>>;

pub struct Connection {
    socket: WebSocket,
    write_timeout: Duration,
}

impl Connection {
    pub fn new(socket: WebSocket, write_timeout: Duration) -> Connection {
        Connection { socket, write_timeout }
    }

    pub async fn read(&mut self) -> Result<Message, Disconnect> {
        match self.socket.next().await {
            None => Err(Disconnect::Gone),
            Some(Ok(Message::Close(_))) => Err(Disconnect::HungUp),
            Some(Ok(control @ (Message::Ping(_) | Message::Pong(_)))) => self.check_flood().map(|()| control),
            Some(Ok(message)) => Ok(message),
            Some(Err(error)) => Err(Disconnect::after(error)),
        }
    }

    /// Counts a frame that did no good.
    pub fn check_flood(&self) -> Result<(), Disconnect> {
        self.socket.get_ref().allows_another().then_some(()).ok_or(Disconnect::FLOODING)
    }

    /// Buffers a message. Nothing is sure to go out before [`flush`](Self::flush).
    pub async fn write(&mut self, message: Message) -> Result<(), Disconnect> {
        within(self.write_timeout, self.socket.feed(message)).await
    }

    pub fn write_frame(&mut self, frame: Frame) -> impl Future<Output = Result<(), Disconnect>> {
        self.write(Message::Text(frame.0))
    }

    pub fn push<'a>(&'a mut self, message: &ServerMessage) -> impl Future<Output = Result<(), Disconnect>> + use<'a> {
        self.write_frame(message.into())
    }

    pub fn refuse(&mut self, id: Option<RequestId>, fault: Fault) -> impl Future<Output = Result<(), Disconnect>> {
        count_error(fault.code);
        self.push(&ServerMessage::new_error(id, fault))
    }

    pub async fn flush(&mut self) -> Result<(), Disconnect> {
        within(self.write_timeout, self.socket.flush()).await
    }

    pub async fn close(mut self, end: Disconnect) {
        if let Disconnect::Close(code, reason) = end {
            let frame = Message::Close(Some(CloseFrame { code: code.into(), reason: reason.into() }));
            if self.write(frame).await.is_err() || self.flush().await.is_err() {
                return;
            }
        }
        if !self.socket.is_terminated() {
            let _ = timeout(CLOSING_TIMEOUT, async { while let Some(Ok(_)) = self.socket.next().await {} }).await;
        }
        // Frames can't be told apart after a bad one, so the peer's answer can't be found among them.
        if matches!(end, Disconnect::Close(..)) && self.socket.is_terminated() {
            Box::pin(linger(&mut self.socket.get_mut().stream, CLOSING_TIMEOUT)).await;
        }
    }
}

/// Nearly every write is done at once, and needs no timer.
async fn within(limit: Duration, mut write: impl Future<Output = Result<(), Error>> + Unpin) -> Result<(), Disconnect> {
    let outcome = match (&mut write).now_or_never() {
        Some(outcome) => outcome,
        None => Box::pin(timeout(limit, write)).await.map_err(|_| Disconnect::TOO_SLOW)?,
    };
    outcome.map_err(|_| Disconnect::Gone)
}
