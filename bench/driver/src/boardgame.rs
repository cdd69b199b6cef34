//! boardgame.io 0.50's wire: a lobby over HTTP, then Socket.IO events.

use anyhow::Result;
use deepsix_load::{Action, Lobby, Player, Received};
use futures_util::SinkExt;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{Bytes, Message};

use crate::wire::{Peer, Socket, as_move, receive};

const OPEN: &str = "0";
const PING: &str = "2";
const PONG: &str = "3";
const CONNECT: &str = "40/battleship,";
const EVENT: &str = "42/battleship,";

#[derive(Deserialize)]
struct State {
    ctx: Context,
    #[serde(rename = "_stateID")]
    id: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Context {
    phase: Option<String>,
    current_player: String,
    gameover: Option<IgnoredAny>,
}

pub struct LobbyApi(pub Peer);

impl LobbyApi {
    async fn connect(&self, seat: &'static str) -> Result<Client> {
        let socket = self.0.connect("socket.io/?EIO=4&transport=websocket").await?;
        let mut client = Client { socket, seat, match_id: Value::Null, credentials: Value::Null, state_id: 0 };
        client.wait_for(OPEN).await?;
        client.socket.send(Message::text(CONNECT)).await?;
        client.wait_for(CONNECT).await?;
        Ok(client)
    }
}

impl Lobby for LobbyApi {
    type Player = Client;

    async fn pair(&self, _: usize, last: Option<[Client; 2]>) -> Result<[Client; 2]> {
        let mut clients = match last {
            Some(clients) => clients,
            None => [self.connect("0").await?, self.connect("1").await?],
        };
        let created: Value = self.0.post("games/battleship/create", &json!({ "numPlayers": 2 })).await?;
        let match_id = &created["matchID"];
        let route = format!("games/battleship/{}/join", match_id.as_str().unwrap_or_default());
        for client in &mut clients {
            let mut joined: Value =
                self.0.post(&route, &json!({ "playerID": client.seat, "playerName": "load" })).await?;
            client.match_id = match_id.clone();
            client.credentials = joined["playerCredentials"].take();
            client.emit(json!(["sync", match_id, client.seat, client.credentials, 2])).await?;
            client.wait_for(&format!("{EVENT}[\"sync\"")).await?;
        }
        Ok(clients)
    }
}

pub struct Client {
    socket: Socket,
    seat: &'static str,
    match_id: Value,
    credentials: Value,
    state_id: u64,
}

impl Client {
    async fn emit(&mut self, event: Value) -> Result<()> {
        Ok(self.socket.send(Message::text(format!("{EVENT}{event}"))).await?)
    }

    async fn packet(&mut self) -> Result<Bytes> {
        let packet = receive(&mut self.socket).await?;
        if packet == PING {
            self.socket.send(Message::text(PONG)).await?;
        }
        Ok(packet)
    }

    async fn wait_for(&mut self, start: &str) -> Result<()> {
        while !self.packet().await?.starts_with(start.as_bytes()) {}
        Ok(())
    }
}

impl Player for Client {
    const GETS_REPLIES: bool = false;

    async fn send(&mut self, action: Action) -> Result<()> {
        let (name, argument) = as_move(action);
        let payload =
            json!({ "type": name, "args": [argument], "playerID": self.seat, "credentials": self.credentials });
        let action = json!({ "type": "MAKE_MOVE", "payload": payload });
        self.emit(json!(["update", action, self.state_id, self.match_id, self.seat])).await
    }

    async fn receive(&mut self) -> Result<Received> {
        let packet = self.packet().await?;
        let Some(update) = packet.strip_prefix(EVENT.as_bytes()).filter(|event| event.starts_with(b"[\"update\""))
        else {
            return Ok(Received::Other);
        };
        let (_, _, State { ctx, id }, _): (IgnoredAny, IgnoredAny, State, IgnoredAny) = serde_json::from_slice(update)?;
        self.state_id = id;
        Ok(match ctx.phase.as_deref() {
            _ if ctx.gameover.is_some() => Received::Over,
            Some("battle") => Received::Turn { mine: ctx.current_player == self.seat },
            _ => Received::Other,
        })
    }
}
