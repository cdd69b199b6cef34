//! Asks a released node to write.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::{net::TcpStream, time::timeout};

use crate::{faults::chaos::site::Site, support::*};

/// Longer than a server takes to answer `unavailable`.
const REPLY_TIMEOUT: Duration = Duration::from_secs(12);

pub struct Probe {
    node: usize,
    http: Http,
    /// An untimed battle that the node runs, with sockets opened before the upgrade.
    duel: Duel,
    next_move: Value,
    sign_ups: usize,
}

impl Probe {
    /// Has the node accept each request once, so that a later refusal is not the request's fault.
    pub async fn of(site: &Site, node: usize) -> Probe {
        let http = site.members[node].http();
        let host = Socket::sign_in(http.address, &site.account(&format!("host{node}")).await).await;
        let guest = Socket::sign_in(http.address, &site.account(&format!("guest{node}")).await).await;
        let mut duel = Duel::hosted([host, guest], json!({"timer": null})).await.started().await;
        let next_move = duel.aim(0, true).await;
        let mut probe = Probe { node, http, duel, next_move, sign_ups: 0 };
        assert_eq!(probe.acknowledged().await, ["a guest", "a sign-up", "a sign-in", "a move"]);
        // The probe's reading took that move's event from under the socket.
        probe.duel.seats[0] = Socket::sign_in(probe.http.address, &probe.duel.seats[0].user).await;
        probe.duel.seq += 1;
        probe.next_move = probe.duel.aim(0, true).await;
        probe
    }

    pub async fn writes(&mut self) -> Vec<String> {
        let node = self.node;
        self.acknowledged().await.iter().map(|what| format!("node {node} acknowledged {what}")).collect()
    }

    /// A move may be stored without being acknowledged.
    pub async fn stored_move(&self, site: &Site) -> Option<String> {
        let (_, story) = site.call("GET", &format!("/matches/{}", self.duel.id), Value::Null).await;
        let has_grown = story["events"].as_array().unwrap().len() as u64 != self.duel.seq;
        has_grown.then(|| format!("node {} stored a move", self.node))
    }

    pub fn into_players(self) -> [User; 2] {
        self.duel.seats.map(|seat| seat.user)
    }

    async fn acknowledged(&mut self) -> Vec<&'static str> {
        self.sign_ups += 1;
        let socket = &mut self.duel.seats[0];
        let newcomer = json!({"name": format!("late{}_{}", self.node, self.sign_ups), "password": PASSWORD});
        let known = json!({"name": socket.user.name, "password": PASSWORD});
        let post = async |path, body| self.http.call("POST", path, body).await.0 < 300;
        let fire = async {
            is_ok(socket, std::slice::from_ref(&self.next_move)).await
                || is_ok_on_a_new_socket(&self.http, &socket.user, &self.next_move).await
        };
        let (guest, sign_up, sign_in, fired) =
            tokio::join!(post("/guests", Value::Null), post("/accounts", newcomer), post("/tokens", known), fire);
        let outcomes = [("a guest", guest), ("a sign-up", sign_up), ("a sign-in", sign_in), ("a move", fired)];
        outcomes.into_iter().filter(|(_, accepted)| *accepted).map(|(what, _)| what).collect()
    }
}

async fn is_ok_on_a_new_socket(http: &Http, user: &User, command: &Value) -> bool {
    let Ok(mut socket) = Socket::over(TcpStream::connect(http.address).await.unwrap()).await else {
        return false;
    };
    is_ok(&mut socket, &[json!({"type": "hello", "token": user.token}), command.clone()]).await
}

/// Whether the first reply is `ok`. A close or silence is a refusal too.
async fn is_ok(socket: &mut Socket, messages: &[Value]) -> bool {
    let exchange = async {
        for message in messages {
            socket.stream.send(message.to_string().into()).await.ok()?;
        }
        loop {
            let frame = socket.stream.next().await?.ok()?;
            let message: Value = serde_json::from_slice(&frame.into_data()).unwrap_or_default();
            if message["type"] == "ok" || message["type"] == "error" {
                return Some(message["type"] == "ok");
            }
        }
    };
    timeout(REPLY_TIMEOUT, exchange).await == Ok(Some(true))
}
