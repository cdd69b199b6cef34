//! A client that does as docs/protocol.md says, and no more: it reconnects after a close or a long silence, and
//! sends again after `unavailable`. It never polls, so an event that fails to reach it stalls its match.

use std::{
    sync::{Arc, MutexGuard},
    time::Duration,
};

use futures_util::{SinkExt, StreamExt};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use tokio::{
    net::TcpStream,
    time::{Instant, sleep, timeout, timeout_at},
};
use tokio_tungstenite::{WebSocketStream, tungstenite::Message};

use super::{
    ledger::{Acknowledged, Entries, Ledger},
    site::Doors,
    tactics::{Knowledge, Plan, Role},
};
use crate::support::{Socket, TIMEOUT, User};

/// Longer than the server takes to answer `unavailable`.
const REPLY_TIMEOUT: Duration = Duration::from_secs(12);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

struct Connection<'a> {
    stream: WebSocketStream<TcpStream>,
    known: Knowledge,
    ledger: &'a Ledger,
    /// The ledger's count when it was opened.
    rewinds: usize,
}

/// Returns once the run is winding down and the player is free.
pub async fn play(user: User, role: Role, doors: Doors, ledger: Arc<Ledger>, seed: u64) {
    let mut rng = StdRng::seed_from_u64(seed);
    loop {
        let rewinds = ledger.entries().rewinds;
        let door = doors.lock().unwrap().choose(&mut rng).copied().flatten();
        let connect = async { Socket::over(TcpStream::connect(door?).await.ok()?).await.ok() };
        if let Ok(Some(socket)) = timeout(Duration::from_secs(2), connect).await {
            let mut connection =
                Connection { stream: socket.stream, known: Knowledge::default(), ledger: &ledger, rewinds };
            match connection.play(&user, role, &mut rng).await {
                Ok(()) => return,
                Err(error) => ledger.note_error(error),
            }
        }
        sleep(RETRY_PAUSE).await;
    }
}

impl Connection<'_> {
    /// `None` once the store has lost some of what this socket may have been told.
    fn entries(&self) -> Option<MutexGuard<'_, Entries>> {
        Some(self.ledger.entries()).filter(|entries| entries.rewinds == self.rewinds)
    }

    /// The error says how the socket ended.
    async fn play(&mut self, user: &User, role: Role, rng: &mut StdRng) -> Result<(), String> {
        let welcome = self.call(&json!({"type": "hello", "token": user.token})).await?;
        if welcome["type"] != "welcome" {
            return self.listen(REPLY_TIMEOUT).await.and(Err("no close after a failed hello".into()));
        }
        if self.entries().is_none() {
            // Either history may have answered.
            return Err("broken".into());
        }
        self.known.activity = welcome["activity"].clone();
        self.catch_up(&welcome["activity"]["match"], &welcome).await?;
        loop {
            let thinking = if role == Role::Idler { 100 } else { rng.random_range(10..60) };
            self.listen(Duration::from_millis(thinking)).await?;
            let Some(plan) = self.entries().map(|entries| role.plan(&user.id, &self.known, &entries, rng)) else {
                return self.listen(TIMEOUT / 2).await.and(Err("no close after a rewind".into()));
            };
            match plan {
                Plan::Wait => {}
                Plan::Retire => return Ok(()),
                Plan::Send(command) => {
                    self.call(&command).await?;
                    self.watch_another().await?;
                }
                Plan::Move(command, seat) => {
                    let reply = self.call(&command).await?;
                    let id = command["match"].clone();
                    if let Some((seq, mut entries)) = reply["seq"].as_u64().zip(self.entries()) {
                        entries.acknowledged.push(Acknowledged { command, seat, seq: seq as usize });
                    }
                    self.catch_up(&id, &reply).await?;
                }
            }
        }
    }

    /// Spectators are more witnesses, often on other nodes.
    async fn watch_another(&mut self) -> Result<(), String> {
        let newest = self.ledger.entries().newest_match.clone();
        match newest.filter(|id| !self.known.event_logs.contains_key(id)) {
            Some(id) => self.call(&json!({"type": "watch", "match": id})).await.map(drop),
            None => Ok(()),
        }
    }

    /// Waits for the events up to the reply's `seq`, if it has one.
    async fn catch_up(&mut self, id: &Value, reply: &Value) -> Result<(), String> {
        let Some((id, seq)) = id.as_str().zip(reply["seq"].as_u64()) else {
            return Ok(());
        };
        while self.known.event_logs.get(id).map_or(0, Vec::len) < seq as usize {
            self.read().await?;
        }
        Ok(())
    }

    async fn call(&mut self, command: &Value) -> Result<Value, String> {
        self.stream.send(command.to_string().into()).await.map_err(|_| "broken")?;
        let deadline = Instant::now() + REPLY_TIMEOUT;
        loop {
            let message = timeout_at(deadline, self.read()).await.map_err(|_| "silent")??;
            match message["type"].as_str() {
                Some("ok" | "welcome") => return Ok(message),
                Some("error") => {
                    if self.entries().is_some() {
                        self.ledger.note_error(message["code"].as_str().unwrap().into());
                    }
                    return self.listen(RETRY_PAUSE).await.map(|()| message);
                }
                _ => {}
            }
        }
    }

    async fn listen(&mut self, period: Duration) -> Result<(), String> {
        let deadline = Instant::now() + period;
        while let Ok(message) = timeout_at(deadline, self.read()).await {
            message?;
        }
        Ok(())
    }

    async fn read(&mut self) -> Result<Value, String> {
        let message: Value = match self.stream.next().await {
            Some(Ok(Message::Text(text))) => serde_json::from_str(&text).unwrap(),
            Some(Ok(Message::Close(frame))) => return Err(frame.map_or(1005, |frame| frame.code.into()).to_string()),
            Some(Ok(_)) => Value::Null,
            None | Some(Err(_)) => return Err("broken".into()),
        };
        if message["type"] == "activity" {
            self.known.activity = message["activity"].clone();
        }
        for event in message["events"].as_array().into_iter().flatten() {
            let id = message["match"].as_str().unwrap();
            let event_log = self.known.event_logs.entry(id.into()).or_default();
            let seq = event["seq"].as_u64().unwrap();
            assert!(seq as usize <= event_log.len() + 1, "match {id} has a gap before {event}");
            if seq as usize > event_log.len() {
                event_log.push(event.clone());
            }
            if let Some(mut entries) = self.entries() {
                entries.note_shown(id, event.clone());
            }
        }
        Ok(message)
    }
}
