//! What both peers' adapters need: HTTP, a socket set up like the Deepsix client's, and bench/peers' shapes.

use anyhow::{Context, Result, bail};
use deepsix_load::Action;
use deepsix_rules::{Direction, Square};
use futures_util::StreamExt;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{Bytes, Message, protocol::WebSocketConfig},
};

pub type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub struct Peer {
    port: u16,
    http: reqwest::Client,
}

impl Peer {
    pub fn new(port: u16) -> Result<Peer> {
        // Node closes a connection after five idle seconds, which a request could race with.
        Ok(Peer { port, http: http_client().pool_idle_timeout(std::time::Duration::from_secs(2)).build()? })
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T> {
        let response = self.http.post(format!("http://127.0.0.1:{}/{path}", self.port)).json(body).send().await?;
        Ok(response.error_for_status()?.json().await?)
    }

    pub async fn connect(&self, path: &str) -> Result<Socket> {
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let no_delay = true;
        Ok(connect_async_with_config(format!("ws://127.0.0.1:{}/{path}", self.port), Some(config), no_delay).await?.0)
    }
}

pub fn http_client() -> reqwest::ClientBuilder {
    #[allow(deprecated, reason = "reqwest wants a TLS provider even for plain HTTP")]
    let _already_installed = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder().no_proxy().tls_certs_only([])
}

/// The next text or binary message. Pings are answered on the way.
pub async fn receive(socket: &mut Socket) -> Result<Bytes> {
    loop {
        match socket.next().await.context("the socket closed")?? {
            Message::Close(frame) => bail!("the server closed the socket: {frame:?}"),
            message @ (Message::Text(_) | Message::Binary(_)) => return Ok(message.into_data()),
            _ => {}
        }
    }
}

/// An order as the name of a move and its argument.
pub fn as_move(action: Action) -> (&'static str, Value) {
    let number = |at: Square| at.row() * 10 + at.column();
    match action {
        Action::Ready(layout) => {
            let ships = layout.ships.iter();
            let ships = ships
                .map(|ship| json!({ "at": number(ship.at), "len": ship.len, "across": ship.dir == Direction::Across }));
            ("ready", ships.collect())
        }
        Action::Fire(at) => ("fire", number(at).into()),
        Action::Resign => ("resign", Value::Null),
    }
}
