use deepsix_client::{
    Error, Owed,
    protocol::{
        ErrorCode, Level, Phrase,
        command::{BotStart, Fire, RoomCreate, Say},
    },
    rules::Shot,
};
use serde_json::{Value, json};
use tokio::join;

use crate::script::*;

fn fire() -> Fire {
    Fire::new(match_id(), 0, vec![Shot::cannon("A1".parse().unwrap())])
}

fn fired() -> Value {
    let shot = json!({"weapon": "cannon", "at": "A1", "impacts": [{"at": "A1", "result": "hit"}]});
    json!({"kind": "fired", "strikes": [{"seat": 0, "shots": [shot], "marked": []}], "next": next(1)})
}

#[tokio::test]
async fn a_shot_that_landed_is_not_sent_again() {
    let (mut session, server, mut socket) = in_battle().await;
    let (reply, _socket) = join!(session.send(fire()), async {
        socket.read().await;
        drop(socket);
        server.resume(&story(&[fired()])).await
    });
    assert_eq!(reply.unwrap().seq, Some(5));
}

#[tokio::test]
async fn a_shot_that_was_not_stored_is_sent_again() {
    let (mut session, server, mut socket) = in_battle().await;
    let (reply, (copy, mut socket)) = join!(session.send(fire()), async {
        socket.refuse("fire", "unavailable").await;
        let mut socket = server.resume(&story(&[])).await;
        (socket.answer("fire", json!({"seq": 5})).await, socket)
    });
    assert_eq!((reply.unwrap().seq, &copy["step"]), (Some(5), &json!(0)));

    assert_eq!(session.owed(match_id()), None, "the reply has overtaken its event");
    socket.events(&story(&[fired()])[4..]).await;
    assert!(matches!(session.next_move(match_id()).await, Ok(Some(Owed::Shots { step: 1, .. }))));
}

#[tokio::test]
async fn the_events_decide_what_a_stale_step_means() {
    let timed_out = json!({"kind": "timed_out", "seats": [0], "next": next(1)});
    for (event, expected) in [(fired(), Ok(Some(5))), (timed_out, Err(Some(ErrorCode::StaleStep)))] {
        let (mut session, server, mut socket) = in_battle().await;
        let (reply, _socket) = join!(session.send(fire()), async {
            socket.read().await;
            drop(socket);
            let mut second = server.resume(&story(&[])).await;
            second.refuse("fire", "stale_step").await;
            server.resume(&story(&[event])).await
        });
        assert_eq!(reply.map(|reply| reply.seq).map_err(|error| error.code()), expected);
    }
}

#[tokio::test]
async fn a_lost_reply_is_made_up_from_the_activity() {
    let (mut session, server, mut socket) = connected().await;
    let (reply, mut socket) = join!(session.send(RoomCreate::new()), async {
        socket.read().await;
        drop(socket);
        server.welcome(json!({"activity": {"kind": "room", "code": "ABC123"}})).await
    });
    assert_eq!(reply.unwrap().code.as_deref(), Some("ABC123"));

    let (reply, _socket) = join!(session.send(BotStart::new(Level::Easy)), async {
        socket.read().await;
        drop(socket);
        server.resume(&story(&[])).await
    });
    assert_eq!(reply.unwrap().match_id, Some(match_id()));
}

#[tokio::test]
async fn a_command_can_be_sent_from_a_task_of_its_own() {
    let (mut session, _server, mut socket) = in_battle().await;
    let sending = tokio::spawn(async move { session.send(fire()).await });
    socket.answer("fire", json!({"seq": 5})).await;
    assert_eq!(sending.await.unwrap().unwrap().seq, Some(5));
}

#[tokio::test]
async fn a_phrase_is_never_said_twice() {
    let (mut session, _server, mut socket) = in_battle().await;
    let (reply, _) = join!(session.send(Say::new(match_id(), Phrase::Oops)), async move { socket.read().await });
    assert!(matches!(reply, Err(Error::Interrupted)));
}
