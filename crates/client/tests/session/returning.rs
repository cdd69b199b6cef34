use std::time::Duration;

use deepsix_client::{
    Error, Session, Timing, Update,
    protocol::{EndReason, ErrorCode, ServerMessage, command::QueueJoin},
};
use serde_json::json;
use tokio::join;

use crate::script::*;

async fn next_seqs(session: &mut Session) -> Vec<u32> {
    loop {
        if let Update::Pushed(ServerMessage::Events { events, .. }) = session.next().await.unwrap() {
            return events.iter().map(|event| event.seq).collect();
        }
    }
}

async fn queued() -> (Session, Server) {
    let (mut session, server, mut socket) = connected().await;
    let (reply, _) = join!(session.send(QueueJoin::new("salvo")), socket.answer("queue_join", json!({})));
    reply.unwrap();
    socket.close(1012).await;
    (session, server)
}

#[tokio::test]
async fn each_event_is_given_once() {
    let (mut session, server, socket) = in_battle().await;
    assert_eq!(next_seqs(&mut session).await, [1, 2, 3, 4]);
    socket.close(1012).await;
    let events = story(&[json!({"kind": "from_a_newer_server"})]);
    assert_eq!(join!(next_seqs(&mut session), server.resume(&events)).0, [5]);
}

#[tokio::test]
async fn a_gap_is_filled() {
    let (mut session, server, mut socket) = in_battle().await;
    next_seqs(&mut session).await;
    let events = story(&[json!({"kind": "new"}), json!({"kind": "newer"})]);
    socket.events(&events[5..]).await;
    assert_eq!(join!(next_seqs(&mut session), server.resume(&events)).0, [5, 6]);
}

#[tokio::test]
async fn the_end_of_a_match_is_fetched_after_an_absence() {
    let (mut session, server, socket) = in_battle().await;
    drop(socket);
    let (seqs, _socket) = join!(async { [next_seqs(&mut session).await, next_seqs(&mut session).await] }, async {
        let mut socket = server.welcome(json!({"last_match": MATCH})).await;
        assert_eq!(socket.answer("watch", json!({"seq": 5})).await["after"], 3);
        socket.events(&story(&[ended()])[3..]).await;
        socket
    });
    assert_eq!(seqs[1], [5]);
    assert_eq!(session.view(match_id()).unwrap().ending().unwrap().reason, EndReason::Timeout);
}

#[tokio::test]
async fn a_match_that_came_and_went_is_fetched_instead_of_queueing_again() {
    let (mut session, server) = queued().await;
    let (found, _socket) = join!(session.next_match(), async {
        let mut socket = server.welcome(json!({"last_match": MATCH})).await;
        socket.answer("watch", json!({"seq": 5})).await;
        socket.events(&story(&[ended()])).await;
        socket
    });
    assert_eq!(found.unwrap(), match_id());
    assert!(session.is_caught_up());
}

#[tokio::test]
async fn a_place_in_the_queue_is_taken_again_or_reported_lost() {
    let (mut session, server) = queued().await;
    let (found, _socket) = join!(session.next_match(), async {
        let mut socket = server.welcome(json!({})).await;
        socket.refuse("queue_join", "cooldown").await;
        socket
    });
    assert_eq!(found.unwrap_err().code(), Some(ErrorCode::Cooldown));
}

#[tokio::test]
async fn the_servers_time_is_asked_for_when_a_clock_is_resumed() {
    let (mut session, _server, mut socket) = in_battle().await;
    next_seqs(&mut session).await;
    let events = story(&[json!({"kind": "resumed", "deadline": 3_630_000, "next": next(0)}), ended()]);
    socket.events(&events[4..5]).await;
    join!(async { [next_seqs(&mut session).await, next_seqs(&mut session).await] }, async {
        socket.answer("ping", json!({"now": 3_600_000})).await;
        socket.events(&events[5..]).await;
    });
    assert!(session.now() >= 3_600_000);
}

#[tokio::test]
async fn close_code_1008_is_final() {
    let (mut session, server, socket) = connected().await;
    // The client asks over HTTP whether it was banned, and would wait for an answer.
    drop(server);
    socket.close(1008).await;
    for _ in 0..2 {
        assert!(matches!(session.next().await, Err(Error::Closed { code: 1008, .. })));
    }
}

#[tokio::test]
async fn a_token_revoked_during_an_absence_is_final() {
    let (mut session, server, socket) = connected().await;
    drop(socket);
    let (found, ()) = join!(session.next_match(), async {
        server.accept().await.write(json!({"type": "error", "code": "unauthorized", "message": "no"})).await;
    });
    assert_eq!(found.unwrap_err().code(), Some(ErrorCode::Unauthorized));
}

#[tokio::test]
async fn a_silent_server_is_pinged_and_then_left() {
    // A busy machine may miss so short a limit while connecting, and then a longer one is tried.
    for limit_ms in [50, 500, 5_000, 50_000] {
        let (server, api) = Server::start().await;
        let mut timing = Timing::default();
        timing.quiet = Duration::from_millis(1);
        timing.answer = Duration::from_millis(limit_ms);
        let welcome = tokio::spawn(async move { server.welcome(json!({})).await });
        let Ok(mut session) = Session::open_with(&api, timing).await else { continue };

        assert!(matches!(session.next().await, Ok(Update::Disconnected { cause: Error::Silent, .. })));
        return assert_eq!(welcome.await.unwrap().read().await["type"], "ping");
    }
    panic!("no connection was made");
}
