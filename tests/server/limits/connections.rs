//! Sockets that are silent or slow.

use deepsix_server::settings::Settings;
use futures_util::{FutureExt, SinkExt};
use tokio::{net::TcpSocket, task::unconstrained};

use super::limited;
use crate::support::*;

on!([sqlite]:
    a_silent_socket_is_pinged_and_then_closed,
    a_reader_that_stops_reading_is_closed,
    a_reader_that_stops_reading_delays_nobody,
);

async fn a_silent_socket_is_pinged_and_then_closed(backend: Backend) {
    let world =
        limited(backend, |settings| settings.limits.silence_timeout = Settings::default().limits.silence_timeout).await;
    let mut silent = world.guest().await;
    let mut lively = world.guest().await;
    for beat in 1..=3 {
        lively.ok(json!({"type": "ping"})).await;
        world.advance(15);
        lively.until("a ping", |socket| (socket.pings == beat).then_some(())).await;
    }
    // Reading would answer the pings, so it waits until the server has hung up.
    let mut unread = [0; 256];
    let is_close_frame = |bytes: &[u8]| bytes.contains(&0x88);
    eventually("a close frame", async || {
        let count = silent.stream.get_ref().peek(&mut unread).await.unwrap();
        is_close_frame(&unread[..count])
    })
    .await;
    assert!(unread.windows(2).any(|code| code == 1001u16.to_be_bytes()));
    assert_ne!(silent.closed().await, 1008);
    lively.ok(json!({"type": "ping"})).await;
}

/// Small buffers soon fill, and show at once whether the server still reads.
async fn connect_with_small_buffers(world: &World, user: &User) -> Socket {
    let tcp = TcpSocket::new_v4().unwrap();
    tcp.set_recv_buffer_size(1024).unwrap();
    tcp.set_send_buffer_size(128 * 1024).unwrap();
    Socket::over(tcp.connect(world.address()).await.unwrap()).await.unwrap().hello(user).await
}

/// A reply echoes its id, so these fill the buffers in both directions.
fn large_ping() -> String {
    json!({"type": "ping", "id": "x".repeat(16_000)}).to_string()
}

/// Writes until the kernel takes no more, and returns how many pings it took. The socket must still be open.
fn fill_buffers(socket: &mut Socket) -> usize {
    let send = || unconstrained(socket.stream.send(large_ping().into())).now_or_never();
    std::iter::from_fn(send).map(|sent| sent.expect("the server hung up")).count()
}

async fn a_reader_that_stops_reading_is_closed(backend: Backend) {
    let world = World::with(backend, |settings| settings.limits.write_timeout = "2s".parse().unwrap()).await;
    let mut duel = Duel::in_room(&world, json!({})).await.started().await;
    let mut stalled = connect_with_small_buffers(&world, &duel.seats[0].user).await;

    let stall = async { while stalled.stream.send(large_ping().into()).await.is_ok() {} };
    let ((), ended) = tokio::join!(within("the server to hang up", stall), duel.finish(1));
    assert_eq!(ended["winner"], 1);
}

async fn a_reader_that_stops_reading_delays_nobody(backend: Backend) {
    // The server never gives up on the reader, so anything that waited for it would wait for good.
    let world = World::with(backend, |settings| settings.limits.write_timeout = "1h".parse().unwrap()).await;
    let mut players = [world.guest().await, world.guest().await];
    let mut stalled = connect_with_small_buffers(&world, &players[0].user).await;

    // A server that is stuck writing to a socket reads nothing from it, so the buffers stay full.
    let mut battles_while_stuck = 0;
    for _ in 0..500 {
        let mut duel = Duel::hosted(players, json!({})).await.started().await;
        assert_eq!(duel.finish(1).await["winner"], 1);
        players = duel.seats;
        battles_while_stuck = if fill_buffers(&mut stalled) == 0 { battles_while_stuck + 1 } else { 0 };
        if battles_while_stuck == 3 {
            return;
        }
    }
    panic!("the server never stopped reading from a client that reads nothing");
}
