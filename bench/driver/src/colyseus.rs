//! Colyseus 0.18's wire: a seat reserved over HTTP, then frames of one code byte and MessagePack.

use anyhow::{Result, bail, ensure};
use deepsix_load::{Action, Lobby, Player, Received};
use futures_util::SinkExt;
use serde::Deserialize;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use crate::wire::{Peer, Socket, as_move, receive};

const JOIN_ROOM: u8 = 10;
const ERROR: u8 = 11;
const LEAVE_ROOM: u8 = 12;
const ROOM_DATA: u8 = 13;
const ROOM_REQUEST: u8 = 21;
const ROOM_RESPONSE: u8 = 22;
const STATUS_OK: u8 = 0;
/// A player has one request in flight, so one id serves.
const REQUEST_ID: u8 = 1;
/// The bits that hold a short MessagePack string's length.
const SHORT_LENGTH: u8 = 0x1f;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reservation {
    process_id: String,
    room_id: String,
    session_id: String,
}

#[derive(Deserialize)]
struct Announcement {
    turn: Option<u8>,
}

pub struct Matchmaker(pub Peer);

impl Matchmaker {
    async fn enter(&self, route: &str, seat: u8) -> Result<(Client, String)> {
        let Reservation { process_id, room_id, session_id } = self.0.post(route, &json!({})).await?;
        let mut socket = self.0.connect(&format!("{process_id}/{room_id}?sessionId={session_id}")).await?;
        ensure!(receive(&mut socket).await?.first() == Some(&JOIN_ROOM), "the room refused a player");
        socket.send(Message::binary(vec![JOIN_ROOM])).await?;
        Ok((Client { socket, seat }, room_id))
    }
}

impl Lobby for Matchmaker {
    type Player = Client;

    /// A Colyseus socket belongs to one room, so each match takes new ones.
    async fn pair(&self, _: usize, last: Option<[Client; 2]>) -> Result<[Client; 2]> {
        for mut client in last.into_iter().flatten() {
            client.socket.send(Message::binary(vec![LEAVE_ROOM])).await?;
            while receive(&mut client.socket).await.is_ok() {}
        }
        let (host, room) = self.enter("matchmake/create/battleship", 0).await?;
        let (guest, _) = self.enter(&format!("matchmake/joinById/{room}"), 1).await?;
        Ok([host, guest])
    }
}

pub struct Client {
    socket: Socket,
    seat: u8,
}

impl Player for Client {
    async fn send(&mut self, action: Action) -> Result<()> {
        let (name, argument) = as_move(action);
        let mut frame = vec![ROOM_REQUEST, REQUEST_ID];
        rmp_serde::encode::write(&mut frame, name)?;
        rmp_serde::encode::write(&mut frame, &argument)?;
        Ok(self.socket.send(Message::binary(frame)).await?)
    }

    async fn receive(&mut self) -> Result<Received> {
        Ok(match &receive(&mut self.socket).await?[..] {
            [ROOM_RESPONSE, REQUEST_ID, STATUS_OK, ..] => Received::Reply,
            [ROOM_RESPONSE | ERROR, ..] => bail!("the room refused a move"),
            [ROOM_DATA, name_header, rest @ ..] => {
                let body = rest.get(usize::from(name_header & SHORT_LENGTH)..).unwrap_or_default();
                let Announcement { turn } = rmp_serde::from_slice(body)?;
                turn.map_or(Received::Over, |seat| Received::Turn { mine: seat == self.seat })
            }
            _ => Received::Other,
        })
    }
}
