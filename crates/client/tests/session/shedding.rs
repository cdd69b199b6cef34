use deepsix_client::protocol::{FaultReason, command::Watch};
use serde_json::{Value, json};
use tokio::join;

use crate::script::*;

fn limited(reason: &str) -> Value {
    json!({"type": "error", "code": "rate_limited", "reason": reason, "message": "no", "retry_after_ms": 1})
}

#[tokio::test]
async fn a_watch_that_is_shed_is_sent_again() {
    let (mut session, _server, mut socket) = connected().await;
    let (reply, _) = join!(session.send(Watch::new(match_id())), async {
        socket.answer("watch", limited("workers_busy")).await;
        socket.answer("watch", limited("too_often")).await;
        socket.answer("watch", json!({"seq": 4})).await
    });
    assert_eq!(reply.unwrap().seq, Some(4));
}

#[tokio::test]
async fn a_watch_at_a_cap_is_left_to_the_caller() {
    let (mut session, _server, mut socket) = connected().await;
    let (reply, _) = join!(session.send(Watch::new(match_id())), socket.answer("watch", limited("too_many_watches")));
    assert_eq!(reply.unwrap_err().reason(), Some(FaultReason::TooManyWatches));
}

#[tokio::test]
async fn catching_up_outlasts_a_shed_hello_and_a_shed_watch() {
    let (mut session, server, socket) = in_battle().await;
    drop(socket);
    let events = story(&[ended()]);
    let script = async {
        server.accept().await.close(1013).await;
        let mut socket = server.welcome(json!({"last_match": MATCH})).await;
        socket.answer("watch", limited("workers_busy")).await;
        socket.answer("watch", json!({"seq": 5})).await;
        socket.events(&events[3..]).await;
        socket
    };
    let ending = async {
        while session.view(match_id()).unwrap().ending().is_none() {
            session.next().await.unwrap();
        }
    };
    let ((), _socket) = join!(ending, script);
    assert!(session.is_caught_up());
}
