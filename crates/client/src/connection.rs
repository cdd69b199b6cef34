use deepsix_protocol::{ClientMessage, Command, RequestId, ServerMessage, Welcome, command::Hello};
use futures_util::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{self, Message, protocol::WebSocketConfig},
};

use crate::{Api, Error};

/// tungstenite's default of 128 KiB is zeroed before every read, and adds up over many sockets.
const READ_BUFFER_BYTES: usize = 4096;
const NO_CLOSE_CODE: u16 = 1005;

/// One signed-in socket, over `ws` or `wss`. It has no time-outs and doesn't reconnect; a
/// [`Session`](crate::Session) does both. The server's pings are answered while [`receive`](Self::receive) runs.
///
/// ```no_run
/// use deepsix_client::{Api, Connection, protocol::command::Ping};
///
/// # async fn run(api: Api) -> Result<(), deepsix_client::Error> {
/// let (mut connection, welcome) = Connection::open(&api).await?;
/// connection.send(Ping::new()).await?;
/// println!("{} got {:?}", welcome.player.name, connection.receive().await?);
/// # Ok(())
/// # }
/// ```
pub struct Connection {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    last_id: u64,
}

impl Connection {
    /// Connects, and says hello with the [`Api`]'s token.
    pub async fn open(api: &Api) -> Result<(Connection, Welcome), Error> {
        Connection::greet(api, false).await
    }

    /// Like [`open`](Self::open), with `parked: true` in the hello: the pushes of the player's parked matches come too.
    pub async fn open_with_parked(api: &Api) -> Result<(Connection, Welcome), Error> {
        Connection::greet(api, true).await
    }

    pub(crate) async fn greet(api: &Api, parked: bool) -> Result<(Connection, Welcome), Error> {
        let mut hello = Hello::new(api.token().unwrap_or_default().into());
        hello.parked = parked.then_some(true);
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let no_delay = true;
        let (socket, _) = connect_async_with_config(api.socket_url(), Some(config), no_delay).await.map_err(broken)?;
        let mut connection = Connection { socket, last_id: 0 };
        connection.feed(&ClientMessage::new(None, hello.into())).await?;
        connection.flush().await?;
        loop {
            match connection.receive().await? {
                ServerMessage::Welcome(welcome) => return Ok((connection, welcome)),
                ServerMessage::Error { fault, .. } => return Err(fault.into()),
                _ => {}
            }
        }
    }

    /// Sends a command, and gives the id that its reply will echo.
    pub async fn send(&mut self, command: impl Into<Command>) -> Result<RequestId, Error> {
        self.last_id += 1;
        self.feed(&ClientMessage::new(Some(self.last_id.into()), command.into())).await?;
        self.flush().await?;
        Ok(self.last_id.into())
    }

    /// The next reply or push. Dropping this future loses nothing.
    pub async fn receive(&mut self) -> Result<ServerMessage, Error> {
        self.receive_as().await
    }

    /// Like [`receive`](Self::receive), into a type of your own. One with few fields is quicker to read.
    pub async fn receive_as<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        loop {
            if let Some(message) = self.receive_frame().await? {
                return Ok(message);
            }
        }
    }

    /// Says goodbye, if the socket still works.
    pub async fn close(mut self) {
        let _already_closed = self.socket.close(None).await;
    }

    /// `None` for a frame that only shows that the server is alive.
    pub(crate) async fn receive_frame<T: DeserializeOwned>(&mut self) -> Result<Option<T>, Error> {
        match self.socket.next().await.unwrap_or(Err(tungstenite::Error::ConnectionClosed)).map_err(broken)? {
            Message::Text(text) => Ok(Some(serde_json::from_str(&text)?)),
            Message::Close(Some(frame)) => {
                Err(Error::Closed { code: frame.code.into(), reason: frame.reason.to_string() })
            }
            Message::Close(None) => Err(Error::Closed { code: NO_CLOSE_CODE, reason: String::new() }),
            _ => Ok(None),
        }
    }

    pub(crate) async fn feed(&mut self, message: &ClientMessage) -> Result<(), Error> {
        self.socket.feed(Message::text(serde_json::to_string(message)?)).await.map_err(broken)
    }

    pub(crate) async fn flush(&mut self) -> Result<(), Error> {
        self.socket.flush().await.map_err(broken)
    }
}

fn broken(error: tungstenite::Error) -> Error {
    match error {
        tungstenite::Error::Http(response) => Error::Status(response.status().as_u16()),
        tungstenite::Error::Io(cause) => Error::network(cause),
        other => Error::network(other),
    }
}
