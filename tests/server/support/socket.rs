use std::{collections::HashMap, net::SocketAddr};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    WebSocketStream, client_async,
    tungstenite::{Error, Message, client::IntoClientRequest},
};

use super::{User, within};

/// A WebSocket that speaks plain JSON, and keeps all that it has been sent.
pub struct Socket {
    pub user: User,
    pub welcome: Value,
    /// Every text frame received.
    pub transcript: Vec<Value>,
    pub pings: usize,
    pub stream: WebSocketStream<TcpStream>,
    pub unread: Vec<Value>,
    events: HashMap<String, Vec<Value>>,
    close_code: Option<u16>,
    last_id: u64,
}

impl Socket {
    pub async fn open(address: SocketAddr) -> Socket {
        Socket::over(TcpStream::connect(address).await.unwrap()).await.unwrap()
    }

    pub async fn over(stream: TcpStream) -> Result<Socket, Error> {
        Socket::upgrade(stream, None).await
    }

    /// As a proxy would open it for that client.
    pub async fn forwarded_for(address: SocketAddr, client: &str) -> Result<Socket, Error> {
        Socket::upgrade(TcpStream::connect(address).await.unwrap(), Some(client)).await
    }

    async fn upgrade(stream: TcpStream, client: Option<&str>) -> Result<Socket, Error> {
        stream.set_nodelay(true).unwrap();
        let mut request = format!("ws://{}/api/v1/ws", stream.peer_addr().unwrap()).into_client_request()?;
        if let Some(client) = client {
            request.headers_mut().insert("x-forwarded-for", client.parse().unwrap());
        }
        let (stream, _) = client_async(request, stream).await?;
        Ok(Socket {
            user: User::default(),
            welcome: Value::Null,
            transcript: Vec::new(),
            pings: 0,
            stream,
            unread: Vec::new(),
            events: HashMap::new(),
            close_code: None,
            last_id: 0,
        })
    }

    pub async fn sign_in(address: SocketAddr, user: &User) -> Socket {
        Socket::open(address).await.hello(user).await
    }

    pub async fn hello(self, user: &User) -> Socket {
        self.hello_with(user, json!({})).await
    }

    pub async fn hello_with(mut self, user: &User, mut fields: Value) -> Socket {
        fields["type"] = json!("hello");
        fields["token"] = json!(user.token);
        self.write(fields.to_string()).await;
        self.user = user.clone();
        self.welcome = self.pushed("welcome").await;
        self
    }

    pub async fn write(&mut self, message: impl Into<Message>) {
        self.stream.send(message.into()).await.unwrap();
    }

    /// Sends a command, and returns its id for [`reply`](Self::reply).
    pub async fn send(&mut self, mut command: Value) -> u64 {
        self.last_id += 1;
        command["id"] = self.last_id.into();
        self.write(command.to_string()).await;
        self.last_id
    }

    pub async fn reply(&mut self, id: u64) -> Value {
        self.take("a reply", |message| message["id"] == id).await
    }

    pub async fn call(&mut self, command: Value) -> Value {
        let id = self.send(command).await;
        self.reply(id).await
    }

    pub async fn ok(&mut self, command: Value) -> Value {
        let reply = self.call(command.clone()).await;
        assert_eq!(reply["type"], "ok", "{command} got {reply}");
        reply
    }

    /// The reply's error code, or `ok`.
    pub async fn outcome(&mut self, command: Value) -> String {
        let reply = self.call(command).await;
        if reply["type"] == "ok" { "ok" } else { reply["code"].as_str().unwrap() }.into()
    }

    /// Sends a command that starts a match, and returns the match.
    pub async fn start(&mut self, command: Value) -> String {
        self.ok(command).await["match"].as_str().unwrap().into()
    }

    /// Challenges that player on these terms, and returns the challenge's id.
    pub async fn challenge(&mut self, other: &User, mut terms: Value) -> Value {
        terms["type"] = json!("challenge");
        terms["player"] = json!(other.id);
        self.ok(terms).await["challenge"].take()
    }

    /// The next message of that type.
    pub async fn pushed(&mut self, kind: &str) -> Value {
        self.take(kind, |message| message["type"] == kind).await
    }

    /// The first unread message that fits.
    pub async fn take(&mut self, what: &str, fits: impl Fn(&Value) -> bool) -> Value {
        self.until(what, |socket| socket.unread.iter().position(&fits).map(|place| socket.unread.remove(place))).await
    }

    /// Waits until the activity is of that kind, or with `None` until there is none.
    pub async fn activity(&mut self, kind: Option<&str>) -> Value {
        loop {
            let activity = self.pushed("activity").await["activity"].take();
            if activity["kind"].as_str() == kind {
                return activity;
            }
        }
    }

    /// Waits to be told of a new match.
    pub async fn paired(&mut self) -> String {
        self.activity(Some("match")).await["match"].as_str().unwrap().into()
    }

    pub fn events(&self, id: &str) -> &[Value] {
        self.events.get(id).map_or(&[], Vec::as_slice)
    }

    pub async fn event(&mut self, id: &str, seq: u64) -> Value {
        self.first_event(id, |event| event["seq"] == seq).await
    }

    pub async fn event_of(&mut self, id: &str, kind: &str) -> Value {
        self.first_event(id, |event| event["kind"] == kind).await
    }

    pub async fn first_event(&mut self, id: &str, fits: impl Fn(&Value) -> bool) -> Value {
        self.until("an event", |socket| socket.events(id).iter().find(|event| fits(event)).cloned()).await
    }

    /// Reads to the end, and returns the close code; 1006 if there was none.
    pub async fn closed(&mut self) -> u16 {
        self.until("the socket to close", |socket| socket.close_code).await
    }

    pub async fn until<T>(&mut self, what: &str, mut found: impl FnMut(&mut Socket) -> Option<T>) -> T {
        loop {
            if let Some(found) = found(self) {
                return found;
            }
            assert_eq!(self.close_code, None, "closed while waiting for {what}, after {:?}", self.transcript.last());
            match within(what, self.stream.next()).await {
                Some(Ok(Message::Text(text))) => self.file(serde_json::from_str(&text).unwrap()),
                Some(Ok(Message::Ping(_))) => self.pings += 1,
                Some(Ok(Message::Close(frame))) => {
                    self.close_code = Some(frame.map_or(1005, |frame| frame.code.into()))
                }
                Some(Ok(_)) => {}
                None | Some(Err(_)) => self.close_code = Some(1006),
            }
        }
    }

    fn file(&mut self, message: Value) {
        self.transcript.push(message.clone());
        let Some(events) = message["events"].as_array() else {
            return self.unread.push(message);
        };
        let event_log = self.events.entry(message["match"].as_str().unwrap().into()).or_default();
        for event in events {
            let seq = event["seq"].as_u64().unwrap();
            let last = event_log.last().map(|last| last["seq"].as_u64().unwrap());
            assert!(last.is_none_or(|last| seq <= last + 1), "a gap before {event}");
            if last < Some(seq) {
                event_log.push(event.clone());
            }
        }
    }
}
