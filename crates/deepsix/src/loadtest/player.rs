//! A player's socket. It reads only the fields that it needs, since the driver may share the server's cores.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use deepsix_client::{Api, Connection};
use deepsix_load::{Action, Received};
use deepsix_protocol::{
    Command, EventKind, FaultReason, MatchId, PlayerId, Reply, ServerMessage,
    command::{Fire, Ready, Resign},
};
use deepsix_rules::{SeatState, Shot};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Message {
    #[serde(rename = "type")]
    kind: Kind,
    #[serde(default)]
    pub events: Vec<Event>,
    message: Option<String>,
    reason: Option<FaultReason>,
    retry_after_ms: Option<u64>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Ok,
    Error,
    Ended,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct Event {
    kind: Kind,
    next: Option<Next>,
}

#[derive(Deserialize)]
struct Next {
    seats: [SeatState; 2],
}

impl Message {
    /// How long to wait, if the server was too busy for the command.
    pub fn shed_for(&self) -> Option<Duration> {
        self.retry_after_ms.filter(|_| self.reason == Some(FaultReason::WorkersBusy)).map(Duration::from_millis)
    }

    /// Fails if it is a refusal.
    pub fn is_reply(&self) -> Result<bool> {
        if self.kind == Kind::Error {
            bail!("the server refused a command: {}", self.message.as_deref().unwrap_or_default());
        }
        Ok(self.kind == Kind::Ok)
    }
}

pub struct Player {
    id: PlayerId,
    connection: Connection,
    match_and_seat: Option<(MatchId, usize)>,
    step: u32,
}

impl Player {
    pub async fn connect(api: &Api) -> Result<Player> {
        let (connection, welcome) = Connection::open(api).await?;
        Ok(Player { id: welcome.player.id, connection, match_and_seat: None, step: 0 })
    }

    /// Sends a lobby command, and waits for its reply.
    pub async fn request(&mut self, command: impl Into<Command>) -> Result<Reply> {
        self.match_and_seat = None;
        self.connection.send(command).await?;
        loop {
            if let Some(reply) = self.read_in_lobby().await? {
                return Ok(reply);
            }
        }
    }

    /// Waits for the match that the last [`request`](Self::request) leads to.
    pub async fn next_match(&mut self) -> Result<MatchId> {
        loop {
            if let Some((match_id, _)) = self.match_and_seat {
                return Ok(match_id);
            }
            self.read_in_lobby().await?;
        }
    }

    async fn read_in_lobby(&mut self) -> Result<Option<Reply>> {
        match self.connection.receive().await? {
            ServerMessage::Ok { reply, .. } => return Ok(Some(reply)),
            ServerMessage::Error { fault, .. } => return Err(fault.into()),
            ServerMessage::Events { match_id, events, .. } => {
                if let Some(EventKind::Created { players, .. }) = events.first().map(|event| &event.kind) {
                    self.match_and_seat = Some((match_id, usize::from(players[1].player.id == self.id)));
                }
            }
            _ => {}
        }
        Ok(None)
    }

    fn match_and_seat(&self) -> Result<(MatchId, usize)> {
        self.match_and_seat.context("the player has no match")
    }
}

impl deepsix_load::Player for Player {
    async fn send(&mut self, action: Action) -> Result<()> {
        let (match_id, _) = self.match_and_seat()?;
        let command: Command = match action {
            Action::Ready(layout) => {
                let mut ready = Ready::new(match_id);
                ready.layout = Some(layout);
                ready.into()
            }
            Action::Fire(at) => Fire::new(match_id, self.step, vec![Shot::cannon(at)]).into(),
            Action::Resign => Resign::new(match_id).into(),
        };
        self.connection.send(command).await?;
        Ok(())
    }

    async fn receive(&mut self) -> Result<Received> {
        let message: Message = self.connection.receive_as().await?;
        Ok(match message.events.last() {
            _ if message.is_reply()? => Received::Reply,
            Some(Event { kind: Kind::Ended, .. }) => Received::Over,
            Some(Event { next: Some(next), .. }) => {
                let own = next.seats[self.match_and_seat()?.1];
                self.step = own.step;
                Received::Turn { mine: own.shots > 0 }
            }
            _ => Received::Other,
        })
    }
}
