use deepsix_client::{
    Error, Owed, Session, Update,
    protocol::{
        ErrorCode, ServerMessage,
        command::{QueueJoin, Resign},
    },
};
use serde_json::{Value, json};
use tokio::join;

use crate::script::*;

const OLD_MATCH: &str = "22222222-2222-4222-8222-222222222222";

fn timed_out(step: u32, time: i64) -> Value {
    json!({"kind": "timed_out", "seats": [0], "next": next(step), "time": time})
}

/// The rewinds and the events that the session gives, until it has caught up on a new connection.
async fn news(session: &mut Session) -> Vec<String> {
    while !matches!(session.next().await.unwrap(), Update::Reconnected) {}
    let mut news = Vec::new();
    loop {
        match session.next().await.unwrap() {
            Update::Rewound { gone, .. } => news.push(if gone { "gone" } else { "rewound" }.into()),
            Update::NotRestored(fault) => news.push(fault.code.to_string()),
            Update::Pushed(ServerMessage::Events { events, .. }) => {
                news.extend(events.iter().map(|event| event.seq.to_string()));
            }
            Update::Pushed(ServerMessage::Presence { .. }) => return news,
            _ => {}
        }
    }
}

/// Marks the end of what [`news`] reads.
async fn finish(mut socket: Socket) -> Socket {
    socket.write(json!({"type": "presence", "match": MATCH, "online": [true, true]})).await;
    socket
}

/// A session that holds the story with those later events, and has lost its connection.
async fn cut_off_after(later: &[Value]) -> (Session, Server) {
    let (session, server, mut socket) = in_battle().await;
    socket.events(&story(later)[4..]).await;
    socket.close(1012).await;
    (session, server)
}

#[tokio::test]
async fn a_players_match_is_told_again_only_if_its_history_differs() {
    let held = [timed_out(1, 10), timed_out(2, 20)];
    for (later, expected, step_due) in [
        (vec![timed_out(1, 10), timed_out(2, 20), timed_out(3, 30)], "7", 3),
        (vec![timed_out(1, 10)], "rewound 1 2 3 4 5", 1),
        (vec![timed_out(1, 10), timed_out(2, 21)], "rewound 1 2 3 4 5 6", 2),
        (vec![timed_out(1, 11), timed_out(2, 21), timed_out(3, 31)], "rewound 1 2 3 4 5 6 7", 3),
    ] {
        let (mut session, server) = cut_off_after(&held).await;
        let events = story(&later);
        let (news, _socket) = join!(news(&mut session), async {
            let activity = json!({"kind": "match", "match": MATCH});
            let mut socket = server.welcome(json!({"activity": activity, "seq": events.len()})).await;
            for few in events.chunks(2) {
                socket.events(few).await;
            }
            finish(socket).await
        });
        assert_eq!(news.join(" "), expected);
        assert!(matches!(session.owed(match_id()), Some(Owed::Shots { step, .. }) if step == step_due));
    }
}

#[tokio::test]
async fn a_match_that_had_ended_may_be_live_again() {
    let (mut session, server) = cut_off_after(&[ended()]).await;
    let (news, _socket) = join!(news(&mut session), async { finish(server.resume(&story(&[])).await).await });
    assert_eq!(news.join(" "), "rewound 1 2 3 4");
    assert!(session.owed(match_id()).is_some());
}

#[tokio::test]
async fn a_match_that_is_not_the_activity_is_checked_by_its_last_event() {
    for later in [vec![ended()], vec![timed_out(1, 11), timed_out(2, 21), ended()]] {
        let (mut session, server) = cut_off_after(&[timed_out(1, 10), timed_out(2, 20)]).await;
        let events = story(&later);
        let (news, _socket) = join!(news(&mut session), async {
            let mut socket = server.welcome(json!({"last_match": MATCH})).await;
            for after in [5, 0] {
                assert_eq!(socket.answer("watch", json!({"seq": events.len()})).await["after"], after);
                socket.events(&events[after..]).await;
            }
            finish(socket).await
        });
        assert_eq!((&*news[0], news.len()), ("rewound", 1 + events.len()));
        assert_eq!(session.view(match_id()).unwrap().events().len(), events.len());
        assert!(session.is_caught_up());
    }
}

#[tokio::test]
async fn a_match_that_is_not_found_is_gone() {
    let (mut session, server) = cut_off_after(&[timed_out(1, 10)]).await;
    let (news, _socket) = join!(news(&mut session), async {
        let mut socket = server.welcome(json!({})).await;
        socket.refuse("watch", "not_found").await;
        finish(socket).await
    });
    assert_eq!(news, ["gone", "not_found"]);
    assert_eq!(session.next_move(match_id()).await.unwrap_err().code(), Some(ErrorCode::NotFound));
}

#[tokio::test]
async fn an_unanswered_move_is_not_sent_into_another_history() {
    let (mut session, server, mut socket) = in_battle().await;
    let mut events = story(&[]);
    events[3]["time"] = json!(2);
    let (reply, _socket) = join!(session.send(Resign::new(match_id())), async {
        socket.read().await;
        drop(socket);
        server.resume(&events).await
    });
    assert!(matches!(reply, Err(Error::Rewound)), "{reply:?}");
}

#[tokio::test]
async fn an_old_match_that_a_restore_makes_the_last_one_does_not_cost_the_place_in_a_queue() {
    let (mut session, server, mut socket) = connected().await;
    let (reply, _) = join!(session.send(QueueJoin::new("salvo")), socket.answer("queue_join", json!({})));
    reply.unwrap();
    socket.close(1012).await;
    let mut events = story(&[ended()]);
    events.iter_mut().for_each(|event| event["time"] = json!(-86_400_000));
    let (found, _socket) = join!(session.next_match(), async {
        let mut socket = server.welcome(json!({"last_match": OLD_MATCH})).await;
        socket.answer("watch", json!({"seq": 5})).await;
        socket.write(json!({"type": "events", "match": OLD_MATCH, "events": events})).await;
        socket.answer("queue_join", json!({})).await;
        socket.events(&story(&[])).await;
        socket
    });
    assert_eq!(found.unwrap(), match_id());
}
