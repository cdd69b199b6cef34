//! A Deepsix client that comes from a chosen loopback address, and can skip events without parsing them.

use std::{
    collections::VecDeque,
    net::{IpAddr, Ipv4Addr},
    time::Duration,
};

use anyhow::{Result, bail, ensure};
use deepsix_client::protocol::{
    API_PREFIX, ClientMessage, Command, Event, Fault, MatchId, Reply, ServerMessage, command::Hello, http::Session,
};
use futures_util::SinkExt;
use tokio::net::TcpSocket;
use tokio_tungstenite::{
    MaybeTlsStream, client_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

use crate::wire::{Socket, http_client, receive};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
/// tungstenite zeroes all of it before every read.
const READ_BUFFER_BYTES: usize = 16 * 1024;

/// The server on 127.0.0.1, as reached from one address.
pub struct Origin {
    port: u16,
    address: Ipv4Addr,
    http: reqwest::Client,
}

impl Origin {
    pub fn new(port: u16, address: Ipv4Addr) -> Result<Origin> {
        ensure!(address.is_loopback(), "{address} is not a loopback address");
        let http = http_client().local_address(IpAddr::from(address)).timeout(REQUEST_TIMEOUT).build()?;
        Ok(Origin { port, address, http })
    }

    /// Reads the whole answer, and keeps only its status.
    pub async fn get(&self, route: &str) -> reqwest::Result<u16> {
        status_of(self.http.get(self.url("http", route))).await
    }

    /// Likewise, for a route that needs a token.
    pub async fn get_as(&self, token: &str, route: &str) -> reqwest::Result<u16> {
        status_of(self.http.get(self.url("http", route)).bearer_auth(token)).await
    }

    /// A new guest's token.
    pub async fn sign_up(&self) -> Result<String> {
        let response = self.http.post(self.url("http", "guests")).send().await?;
        Ok(response.error_for_status()?.json::<Session>().await?.token)
    }

    pub async fn connect(&self, token: &str) -> Result<Guest> {
        let tcp = TcpSocket::new_v4()?;
        tcp.bind((self.address, 0).into())?;
        let stream = tcp.connect((Ipv4Addr::LOCALHOST, self.port).into()).await?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let (socket, _) =
            client_async_with_config(self.url("ws", "ws"), MaybeTlsStream::Plain(stream), Some(config)).await?;
        let mut guest = Guest { socket, unread: VecDeque::new() };
        let mut hello = Hello::new(token.into());
        hello.parked = Some(true);
        guest.send(hello).await?;
        match serde_json::from_slice(&receive(&mut guest.socket).await?)? {
            ServerMessage::Welcome(_) => Ok(guest),
            other => bail!("hello was answered with {other:?}"),
        }
    }

    pub async fn new_guest(&self) -> Result<Guest> {
        self.connect(&self.sign_up().await?).await
    }

    fn url(&self, scheme: &str, route: &str) -> String {
        format!("{scheme}://127.0.0.1:{}{API_PREFIX}/{route}", self.port)
    }
}

async fn status_of(request: reqwest::RequestBuilder) -> reqwest::Result<u16> {
    let mut response = request.send().await?;
    while response.chunk().await?.is_some() {}
    Ok(response.status().as_u16())
}

/// Read either its replies, with `ask`, or its events, with `send` and `next_event`. Each drops the other.
pub struct Guest {
    socket: Socket,
    unread: VecDeque<(MatchId, Event)>,
}

impl Guest {
    pub async fn send(&mut self, command: impl Into<Command>) -> Result<()> {
        let text = serde_json::to_string(&ClientMessage::new(None, command.into()))?;
        Ok(self.socket.send(Message::text(text)).await?)
    }

    /// The outer error is the socket's, and the inner one the server's refusal.
    pub async fn ask(&mut self, command: impl Into<Command>) -> Result<Result<Reply, Fault>> {
        self.send(command).await?;
        loop {
            let frame = receive(&mut self.socket).await?;
            if frame.starts_with(br#"{"type":"events""#) {
                continue;
            }
            match serde_json::from_slice(&frame)? {
                ServerMessage::Ok { reply, .. } => return Ok(Ok(reply)),
                ServerMessage::Error { fault, .. } => return Ok(Err(fault)),
                _ => {}
            }
        }
    }

    /// Answers pings, and drops all else. It returns only if the socket closes.
    pub async fn idle(&mut self) {
        while receive(&mut self.socket).await.is_ok() {}
    }

    /// Fails at any refusal.
    pub async fn next_event(&mut self) -> Result<(MatchId, Event)> {
        loop {
            if let Some(event) = self.unread.pop_front() {
                return Ok(event);
            }
            match serde_json::from_slice(&receive(&mut self.socket).await?)? {
                ServerMessage::Events { match_id, events, .. } => {
                    self.unread.extend(events.into_iter().map(|event| (match_id, event)));
                }
                ServerMessage::Error { fault, .. } => return Err(fault.into()),
                _ => {}
            }
        }
    }
}
