use std::{net::SocketAddr, time::Duration};

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;

use super::ServerProcess;
use crate::support::{Duel, Socket, User, Value, json, within};

/// A started battle with a 60-second timer, in which seat 0 is to move. The second server runs it.
pub async fn duel_across(servers: [&ServerProcess; 2]) -> Duel {
    let guest = async |server: &ServerProcess| Socket::sign_in(server.address(), &server.http().guest().await).await;
    Duel::hosted([guest(servers[0]).await, guest(servers[1]).await], json!({"timer": 60})).await.started().await
}

pub fn is_kind(kind: &str) -> impl Fn(&Value) -> bool {
    move |event| event["kind"] == kind
}

/// Connects and sends `commands`, as often as it takes, until an event fits. Returns it and the open socket.
pub async fn retry_until_event(
    address: SocketAddr,
    user: &User,
    commands: &[Value],
    fits: impl Fn(&Value) -> bool,
) -> (Value, Socket) {
    let attempt = async || {
        let mut socket = Socket::over(TcpStream::connect(address).await.ok()?).await.ok()?;
        for command in [json!({"type": "hello", "token": user.token})].iter().chain(commands) {
            socket.stream.send(command.to_string().into()).await.ok()?;
        }
        loop {
            let frame = socket.stream.next().await?.ok()?;
            let message: Value = serde_json::from_slice(&frame.into_data()).unwrap_or_default();
            if let Some(event) = message["events"].as_array().and_then(|all| all.iter().find(|event| fits(event))) {
                return Some((event.clone(), socket));
            }
            if message["code"] == "unavailable" {
                return None;
            }
        }
    };
    within("an event", async {
        loop {
            match attempt().await {
                Some(found) => return found,
                None => tokio::time::sleep(Duration::from_millis(250)).await,
            }
        }
    })
    .await
}
