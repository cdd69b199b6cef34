//! Malformed requests and frames get the protocol's errors, and change nothing.

use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

on!([sqlite, postgres]: bad_requests_get_problems_that_name_their_cause, odd_text_is_no_fault_of_the_database);
on!([sqlite]: a_bad_frame_gets_one_reply_and_leaves_the_socket_open, a_failed_hello_closes_the_socket, any_origin_may_call);

async fn bad_requests_get_problems_that_name_their_cause(backend: Backend) {
    let world = World::start(backend).await;
    let large = json!({"name": "x".repeat(16 * 1024)}).to_string();
    let deep = "[".repeat(10_000);
    let cases = [
        ("POST /accounts", "{", 400, "bad_request", "JSON"),
        ("POST /accounts", &deep, 400, "bad_request", "JSON"),
        ("POST /accounts", "[]", 400, "bad_request", "object"),
        ("POST /accounts", r#"{"name": "Ada"}"#, 400, "bad_request", "`password`"),
        ("POST /accounts", r#"{"name": 7, "password": "12345678"}"#, 400, "bad_request", "`name`"),
        ("POST /accounts", &large, 413, "too_large", "16 KiB"),
        ("POST /layouts", r#"{"rules": {"gird": 8}}"#, 400, "bad_rules", "gird"),
        ("POST /layouts", r#"{"rules": {"timer": 15}}"#, 400, "bad_rules", "timer"),
        (
            "POST /layouts",
            r#"{"rules": {"grid": 7, "fleet": [6, 6, 6, 6, 6], "touching": false}}"#,
            400,
            "bad_rules",
            "fleet",
        ),
        ("GET /me", "", 401, "unauthorized", "token"),
        ("GET /matches/junk", "", 404, "not_found", "junk"),
        ("GET /rooms/AAAAAA", "", 404, "not_found", "code"),
        ("GET /leaderboards/boxed", "", 404, "not_found", "rule set"),
        ("GET /leaderboards/classic?limit=many", "", 400, "bad_request", "`limit`"),
        ("GET /leaderboards/classic?cursor=zz", "", 400, "bad_request", "`cursor`"),
        ("GET /leaderboards/classic?provisional=maybe", "", 400, "bad_request", "provisional"),
        ("GET /events/1999-W01", "", 404, "not_found", "week"),
        ("GET /nowhere", "", 404, "not_found", ""),
        ("GET /ws", "", 400, "bad_request", "WebSocket"),
        ("PATCH /me", "", 405, "method_not_allowed", "method"),
    ];
    for (route, body, status, code, cause) in cases {
        let (method, path) = route.split_once(' ').unwrap();
        let response =
            world.http().request(method, &format!("/api/v1{path}")).body(body.to_owned()).send().await.unwrap();
        assert_eq!(response.status(), status, "{route}");
        assert_eq!(response.headers()["content-type"], "application/problem+json", "{route}");
        let problem: Value = response.json().await.unwrap();
        assert!(problem["code"] == code && problem["detail"].as_str().unwrap().contains(cause), "{route}: {problem}");
    }
    assert_eq!(world.database.count("SELECT COUNT(*) FROM players").await, 0);
}

async fn odd_text_is_no_fault_of_the_database(backend: Backend) {
    let world = World::start(backend).await;
    let mut socket = world.account("Ada").await;
    for text in ["%00", "%ff", "a'--", "%25", "_da", "2026-W99", "99999999999-W01"] {
        for route in [
            "players/{}",
            "players/{}/matches",
            "players/{}/accuracy",
            "players/Ada/ratings/{}",
            "leaderboards/{}",
            "rooms/{}",
            "events/{}",
        ] {
            let path = format!("/{}", route.replace("{}", text));
            assert_eq!(world.http().error("GET", &path, Value::Null).await, "404 not_found", "{path}");
        }
    }
    // Cursors that decode, to the ends of their numbers' ranges.
    let most = "feffffffffffffffff01";
    let id = format!("10{}", "ff".repeat(16));
    let cursors = [
        "ffffffff0f".into(),
        format!("{most}{id}"),
        format!("ffffffff0f{}{id}", "ff".repeat(8)),
        format!("0101{most}{id}"),
    ];
    for cursor in cursors {
        for list in ["players/Ada/matches", "leaderboards/classic", "daily", "events", "events/2026-W52"] {
            let (status, answer) = world.http().call("GET", &format!("/{list}?cursor={cursor}"), Value::Null).await;
            assert!([200, 400].contains(&status), "{list} {cursor}: {answer}");
        }
    }
    assert_eq!(socket.outcome(json!({"type": "queue_join", "ruleset": "a\0b"})).await, "bad_rules");
    assert_eq!(socket.outcome(json!({"type": "room_join", "code": "a\0b"})).await, "not_found");
}

async fn a_bad_frame_gets_one_reply_and_leaves_the_socket_open(backend: Backend) {
    let world = World::start(backend).await;
    let mut socket = world.guest().await;
    let frames = [
        (Message::text("not json"), json!([null, "bad_request"])),
        (Message::binary(vec![1]), json!([null, "bad_request"])),
        (Message::text(r#"{"type":"dance","id":"a"}"#), json!(["a", "bad_request"])),
        (Message::text(r#"{"type":"hello","id":-2,"token":"x"}"#), json!([-2, "bad_request"])),
        (Message::text(r#"{"type":"radar","id":3,"match":"x","step":0,"at":"A0"}"#), json!([3, "bad_square"])),
        (Message::text(r#"{"type":"ping","id":4,"unknown":[]}"#), json!([4, null])),
    ];
    for (frame, _) in &frames {
        socket.write(frame.clone()).await;
    }
    for (_, expected) in frames {
        let reply = socket.take("a reply", |_| true).await;
        assert_eq!(json!([reply["id"], reply["code"]]), expected);
    }
    socket.write("x".repeat(16 * 1024 + 1)).await;
    assert_eq!(socket.closed().await, 1009);
}

async fn a_failed_hello_closes_the_socket(backend: Backend) {
    let world = World::start(backend).await;
    for first in [Some(r#"{"type":"hello","token":"wrong"}"#), Some(r#"{"type":"ping"}"#), Some("{"), None] {
        let mut socket = Socket::open(world.address()).await;
        match first {
            Some(frame) => socket.write(frame).await,
            None => {
                // The pong shows that the server's wait for a hello has begun.
                socket.write(Message::Ping(vec![].into())).await;
                futures_util::StreamExt::next(&mut socket.stream).await;
                world.advance(10);
            }
        }
        assert_eq!(socket.pushed("error").await["code"], "unauthorized");
        assert_eq!(socket.closed().await, 1008);
    }
}

async fn any_origin_may_call(backend: Backend) {
    let world = World::start(backend).await;
    let preflight = world.http().request("OPTIONS", "/api/v1/me").header("origin", "https://example.org");
    let preflight = preflight.header("access-control-request-method", "DELETE");
    let response = preflight.header("access-control-request-headers", "authorization").send().await.unwrap();
    let allowed =
        ["origin", "methods", "headers"].map(|what| response.headers()[format!("access-control-allow-{what}")].clone());
    assert_eq!(allowed, ["*", "DELETE", "authorization"]);
}
