//! How many sockets and spectators there may be.

use tokio_tungstenite::tungstenite::Error;

use super::{limited, most};
use crate::support::*;

on!([sqlite]:
    sockets_are_capped_by_player_by_address_and_in_all,
    watching_is_capped_by_socket_and_by_match,
);

async fn sockets_are_capped_by_player_by_address_and_in_all(backend: Backend) {
    let world = limited(backend, |settings| {
        let limits = &mut settings.limits;
        limits.sockets_per_player = most(1);
        limits.sockets_per_address = most(2);
        limits.sockets = most(3);
    })
    .await;
    let open = async |host: u8| Socket::forwarded_for(world.address(), &format!("192.0.2.{host}")).await;
    let status = |opened: Result<Socket, Error>| match opened {
        Err(Error::Http(response)) => response.status().as_u16(),
        other => other.map(|_| 101).unwrap(),
    };
    let user = world.http().guest().await;
    let _first = open(1).await.unwrap().hello(&user).await;
    let mut second = open(1).await.unwrap();
    assert_eq!(status(open(1).await), 429);
    let _third = open(2).await.unwrap();
    assert_eq!(status(open(3).await), 503);

    second.write(json!({"type": "hello", "token": user.token}).to_string()).await;
    assert_eq!((second.pushed("error").await["code"].take(), second.closed().await), (json!("rate_limited"), 1013));
    drop(second);
    eventually("the place to be freed", async || status(open(1).await) == 101).await;
}

async fn watching_is_capped_by_socket_and_by_match(backend: Backend) {
    let world = limited(backend, |settings| {
        settings.limits.watches_per_socket = most(1);
        settings.limits.spectators_per_match = most(1);
    })
    .await;
    let mut one = Duel::in_room(&world, json!({})).await;
    let other = Duel::in_room(&world, json!({})).await;
    let mut first = world.guest().await;
    let mut second = world.guest().await;
    first.ok(one.command("watch")).await;
    assert_eq!(first.outcome(other.command("watch")).await, "rate_limited");
    assert_eq!(second.outcome(one.command("watch")).await, "rate_limited");
    one.act(0, json!({"type": "watch"})).await;
    first.ok(one.command("unwatch")).await;
    first.ok(other.command("watch")).await;
    second.ok(one.command("watch")).await;
}
