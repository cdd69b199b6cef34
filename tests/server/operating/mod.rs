//! What an operator does: starting, watching, moderating, backing up and sweeping.

mod backup;
mod image;
mod moderation;
mod observing;
mod packaging;
mod postgres;
mod proxies;
mod retention;
mod scale;
mod startup;
mod tls;

use std::net::SocketAddr;

use crate::support::*;

/// A rated battle between two new accounts, just started.
async fn ranked_duel(address: SocketAddr, names: [&str; 2]) -> Duel {
    let player = async |name| Socket::sign_in(address, &Http::new(address).account(name).await).await;
    Duel::queued([player(names[0]).await, player(names[1]).await], "classic").await.started().await
}

async fn assert_replay_verifies(http: &Http, id: &str) {
    let (code, printed) = verify(http.get(&format!("/matches/{id}")).await.to_string()).await;
    assert_eq!(code, 0, "{printed}");
}

/// Brings the sockets back on the server at `address`, and waits for the match's clock to restart.
async fn rejoin(duel: &mut Duel, address: SocketAddr) {
    for seat in &mut duel.seats {
        *seat = Socket::sign_in(address, &seat.user).await;
    }
    assert_eq!(duel.next_event().await["kind"], "resumed");
}
