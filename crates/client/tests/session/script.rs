//! A server whose every frame is scripted by the test.

use std::time::Duration;

use deepsix_client::{Api, Session, Timing, protocol::MatchId, rules::Rules};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio_tungstenite::{
    WebSocketStream, accept_async,
    tungstenite::{Message, protocol::CloseFrame},
};

const FOREVER: Duration = Duration::from_secs(3600);
pub const MATCH: &str = "11111111-1111-4111-8111-111111111111";

pub fn match_id() -> MatchId {
    MATCH.parse().unwrap()
}

fn player(digit: u8) -> Value {
    json!({"id": format!("00000000-0000-4000-8000-00000000000{digit}"), "name": "p", "guest": true, "bot": false})
}

/// What may happen when seat 0 is to fire with that step.
pub fn next(step: u32) -> Value {
    let seat = |step, shots| json!({"step": step, "shots": shots, "left": shots, "fuel": 0});
    json!({"seats": [seat(step, 1), seat(0, 0)], "deadline": null})
}

pub fn ended() -> Value {
    json!({"kind": "ended", "winner": 1, "reason": "timeout", "reveal": [null, null]})
}

/// A match up to the client's first shot, followed by `later`.
pub fn story(later: &[Value]) -> Vec<Value> {
    let sealed = |seat| json!({"kind": "sealed", "seat": seat, "commitment": "0".repeat(64)});
    let opening = [
        json!({"kind": "created", "players": [player(0), player(1)], "rules": Rules::default(), "mode": "room"}),
        sealed(0),
        sealed(1),
        json!({"kind": "started", "first": 0, "next": next(0)}),
    ];
    let events = (1..).zip(opening.iter().chain(later));
    events.map(|(seq, event)| merged(json!({"seq": seq, "time": 1}), event.clone())).collect()
}

fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

pub struct Server(TcpListener);

pub struct Socket(WebSocketStream<TcpStream>);

/// A session that has been welcomed with no activity.
pub async fn connected() -> (Session, Server, Socket) {
    let (server, api) = Server::start().await;
    let mut timing = Timing::default();
    timing.first_retry = Duration::from_millis(1);
    timing.quiet = FOREVER;
    timing.answer = FOREVER;
    let (session, socket) = tokio::join!(Session::open_with(&api, timing), server.welcome(json!({})));
    (session.unwrap(), server, socket)
}

/// A session whose player is about to fire the first shot.
pub async fn in_battle() -> (Session, Server, Socket) {
    let (mut session, server, mut socket) = connected().await;
    socket.events(&story(&[])).await;
    assert_eq!(session.next_match().await.unwrap(), match_id());
    (session, server, socket)
}

impl Server {
    pub async fn start() -> (Server, Api) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let api = Api::new(&listener.local_addr().unwrap().to_string()).unwrap().with_token("t");
        (Server(listener), api)
    }

    pub async fn accept(&self) -> Socket {
        let mut socket = Socket(accept_async(self.0.accept().await.unwrap().0).await.unwrap());
        assert_eq!(socket.read().await, json!({"type": "hello", "token": "t"}));
        socket
    }

    pub async fn welcome(&self, fields: Value) -> Socket {
        let mut socket = self.accept().await;
        socket.write(merged(json!({"type": "welcome", "player": player(0), "now": 0}), fields)).await;
        socket
    }

    /// Welcomes the player back into the match, and tells its whole story.
    pub async fn resume(&self, events: &[Value]) -> Socket {
        let mut socket =
            self.welcome(json!({"activity": {"kind": "match", "match": MATCH}, "seq": events.len()})).await;
        socket.events(events).await;
        socket
    }
}

impl Socket {
    pub async fn read(&mut self) -> Value {
        serde_json::from_str(self.0.next().await.unwrap().unwrap().to_text().unwrap()).unwrap()
    }

    pub async fn write(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).await.unwrap();
    }

    pub async fn events(&mut self, events: &[Value]) {
        self.write(json!({"type": "events", "match": MATCH, "events": events})).await;
    }

    /// Reads a command of that type, and replies.
    pub async fn answer(&mut self, kind: &str, reply: Value) -> Value {
        let command = self.read().await;
        assert_eq!(command["type"], kind);
        self.write(merged(json!({"type": "ok", "id": command["id"]}), reply)).await;
        command
    }

    pub async fn refuse(&mut self, kind: &str, code: &str) {
        self.answer(kind, json!({"type": "error", "code": code, "message": "no"})).await;
    }

    pub async fn close(mut self, code: u16) {
        self.0.close(Some(CloseFrame { code: code.into(), reason: "bye".into() })).await.unwrap();
    }
}
