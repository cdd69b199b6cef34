//! A record of what went over the wire.

use crate::support::*;

#[derive(Default)]
pub struct Traffic {
    pub requests: Vec<Request>,
    /// Each command with its reply.
    pub commands: Vec<(Value, Value)>,
    /// Every frame that the server sent.
    pub frames: Vec<Value>,
    /// The events of each match worth a snapshot, under a title.
    pub event_logs: Vec<(&'static str, Vec<Value>)>,
    /// A push of each type.
    pub pushes: Vec<Value>,
    /// Text that differs from run to run, and what a snapshot shows instead.
    pub aliases: Vec<(String, &'static str)>,
}

pub struct Request {
    pub method: String,
    /// Under the API's prefix.
    pub path: String,
    pub body: Value,
    pub status: u16,
    pub answer: Value,
}

impl Traffic {
    /// `line` is like `GET /me`.
    pub async fn request(&mut self, http: &Http, line: impl AsRef<str>, body: Value) -> Value {
        let (method, path) = line.as_ref().split_once(' ').unwrap();
        let (status, answer) = http.call(method, path, body.clone()).await;
        self.requests.push(Request { method: method.into(), path: path.into(), body, status, answer: answer.clone() });
        answer
    }

    pub async fn get(&mut self, http: &Http, path: impl AsRef<str>) -> Value {
        self.request(http, format!("GET {}", path.as_ref()), Value::Null).await
    }

    pub async fn get_text(&mut self, http: &Http, path: &str) {
        let response = http.request("GET", &format!("/api/v1{path}")).send().await.unwrap();
        let (status, answer) = (response.status().as_u16(), response.text().await.unwrap().into());
        self.requests.push(Request { method: "GET".into(), path: path.into(), body: Value::Null, status, answer });
    }

    pub async fn command(&mut self, socket: &mut Socket, command: Value) -> Value {
        let mut sent = command.clone();
        let reply = socket.call(command).await;
        sent["id"] = reply["id"].clone();
        self.commands.push((sent, reply.clone()));
        reply
    }

    /// Sends a command for a match, given as its type and its other fields.
    pub async fn act(&mut self, socket: &mut Socket, id: &str, kind: &str, mut fields: Value) -> Value {
        fields["type"] = json!(kind);
        fields["match"] = json!(id);
        self.command(socket, fields).await
    }

    pub async fn connect(&mut self, world: &World, user: &User) -> Socket {
        let socket = world.connect(user).await;
        self.commands.push((json!({"type": "hello", "token": user.token}), socket.welcome.clone()));
        socket
    }

    /// Keeps the events of a match that has ended, as this socket saw them.
    pub async fn record_events(&mut self, title: &'static str, socket: &mut Socket, id: &str) {
        socket.event_of(id, "ended").await;
        self.event_logs.push((title, socket.events(id).to_vec()));
    }

    pub fn hang_up(&mut self, sockets: impl IntoIterator<Item = Socket>) {
        self.frames.extend(sockets.into_iter().flat_map(|socket| socket.transcript));
    }
}
