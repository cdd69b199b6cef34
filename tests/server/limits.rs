//! Rates, caps and heartbeats.

use std::num::NonZeroU32;

use deepsix_server::settings::Settings;
use futures_util::{SinkExt, future::join_all};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
};
use tokio_tungstenite::tungstenite::Error;

use crate::support::*;

on!([sqlite]:
    commands_come_in_bursts_of_40_and_a_flood_is_closed,
    each_costly_route_has_a_rate_by_address,
    a_forwarding_header_counts_only_from_a_trusted_proxy,
    strangers_guesses_are_limited_and_do_not_lock_the_owner_out,
    a_classroom_of_40_behind_one_address_can_play,
    sockets_are_capped_by_player_by_address_and_in_all,
    watching_is_capped_by_socket_and_by_match,
    a_connection_that_sends_no_headers_is_closed,
    long_headers_and_old_connections_are_cut_off,
    a_silent_socket_is_pinged_and_then_closed,
    a_reader_that_stops_reading_is_closed_and_delays_nobody,
);

/// The test's own address is a trusted proxy, so that it can speak for others.
async fn limited(backend: Backend, adjust: impl FnOnce(&mut Settings)) -> World {
    World::with(backend, |settings| {
        (settings.no_rate_limits, settings.trusted_proxies) = (false, vec!["127.0.0.1".parse().unwrap()]);
        adjust(settings);
    })
    .await
}

fn most(count: u32) -> NonZeroU32 {
    count.try_into().unwrap()
}

async fn commands_come_in_bursts_of_40_and_a_flood_is_closed(backend: Backend) {
    let world = limited(backend, |_| {}).await;
    let (mut socket, ping) = (world.guest().await, json!({"type": "ping"}));
    for allowed in [40, 20] {
        for _ in 0..allowed {
            socket.ok(ping.clone()).await;
        }
        let refusal = socket.call(ping.clone()).await;
        assert!(refusal["code"] == "rate_limited" && refusal["retry_after_ms"].as_u64() <= Some(51), "{refusal}");
        world.advance(1);
    }
    for _ in 0..400 {
        socket.stream.feed(ping.to_string().into()).await.unwrap();
    }
    socket.stream.flush().await.unwrap();
    assert_eq!(socket.closed().await, 1008);
}

async fn each_costly_route_has_a_rate_by_address(backend: Backend) {
    let world = limited(backend, |settings| {
        let rates = &mut settings.rates;
        for rate in [&mut rates.sign_ups, &mut rates.sign_ins, &mut rates.code_guesses, &mut rates.layouts] {
            (rate.burst, rate.refill) = (most(2), "1m".parse().unwrap());
        }
    })
    .await;
    let sign_in = json!({"name": "Ada", "password": PASSWORD});
    let routes = [
        ("POST", "/guests", json!({})),
        ("POST", "/tokens", sign_in),
        ("GET", "/rooms/AAAAAA", json!({})),
        ("POST", "/layouts", json!({})),
    ];
    for (method, path, body) in routes {
        let call = async |address: &str| {
            let request = world.http().forwarded_for(address).request(method, &format!("/api/v1{path}"));
            request.json(&body).send().await.unwrap().headers().get("retry-after").cloned()
        };
        // One subscriber has a whole /64.
        assert_eq!([call("2001:db8::1").await, call("2001:db8::2").await], [None, None], "{path}");
        assert!(call("2001:db8::3").await.is_some_and(|wait| wait == "30" || wait == "31"), "{path}");
        assert_eq!(call("2001:db8:0:1::1").await, None, "{path}");
        world.advance(30);
        assert_eq!(call("2001:db8::1").await, None, "{path}");
    }
    let (mut socket, guess) = (world.guest().await, json!({"type": "room_join", "code": "AAAAAA"}));
    for expected in ["not_found", "not_found", "rate_limited"] {
        assert_eq!(socket.outcome(guess.clone()).await, expected);
    }
}

async fn a_forwarding_header_counts_only_from_a_trusted_proxy(backend: Backend) {
    let world =
        limited(backend, |settings| (settings.trusted_proxies, settings.rates.sign_ups.burst) = (vec![], most(1)))
            .await;
    world.http().forwarded_for("192.0.2.1").guest().await;
    assert_eq!(world.http().forwarded_for("192.0.2.2").error("POST", "/guests", Value::Null).await, "429 rate_limited");
}

async fn strangers_guesses_are_limited_and_do_not_lock_the_owner_out(backend: Backend) {
    let world = limited(backend, |settings| {
        (settings.rates.password_guesses.burst, settings.rates.account_guesses.burst) = (most(2), most(5));
    })
    .await;
    let sign_in = async |host: u8, password: &str| {
        let http = world.http().forwarded_for(&format!("192.0.2.{host}"));
        http.call("POST", "/tokens", json!({"name": "ada", "password": password})).await.0
    };
    let owner = world.http().forwarded_for("192.0.2.1").account("Ada").await;
    // One stranger is stopped long before the account's allowance is spent.
    for expected in [401, 401, 429, 429, 429, 429] {
        assert_eq!(sign_in(66, "a guess").await, expected);
    }
    assert_eq!(sign_in(2, PASSWORD).await, 201);

    // Many together spend it, which holds back only addresses that the owner has not used.
    for (host, expected) in [(67, 401), (68, 401), (69, 429)] {
        assert_eq!(sign_in(host, "a guess").await, expected);
    }
    assert_eq!([sign_in(1, PASSWORD).await, sign_in(2, PASSWORD).await], [201, 201]);
    let change = json!({"password": PASSWORD, "new_password": "battery staple"});
    world.http().forwarded_for("192.0.2.66").by(&owner).ok("PUT", "/me/password", change).await;
}

async fn a_classroom_of_40_behind_one_address_can_play(backend: Backend) {
    let world = World::with(backend, |settings| settings.no_rate_limits = false).await;
    let pupil = async |number: usize| {
        let (name, http) = (format!("pupil{number}"), world.http());
        http.by(&http.guest().await).account(&name).await;
        let user = User::of(&http.ok("POST", "/tokens", json!({"name": name, "password": PASSWORD})).await);
        for _ in 0..4 {
            http.ok("POST", "/layouts", json!({})).await;
        }
        (world.connect(&user).await, world.connect(&user).await)
    };
    let lesson = async |desk: usize| {
        let (left, right) = (pupil(2 * desk).await, pupil(2 * desk + 1).await);
        let mut duel = Duel::hosted([left.0, right.0], json!({"preset": "quick_7"})).await.started().await;
        assert_eq!(duel.finish(0).await["winner"], 0);
        (duel, left.1, right.1)
    };
    join_all((0..20).map(lesson)).await;
}

async fn sockets_are_capped_by_player_by_address_and_in_all(backend: Backend) {
    let world = limited(backend, |settings| {
        let limits = &mut settings.limits;
        (limits.sockets_per_player, limits.sockets_per_address, limits.sockets) = (most(1), most(2), most(3));
    })
    .await;
    let open = async |host: u8| Socket::forwarded_for(world.address(), &format!("192.0.2.{host}")).await;
    let status = |opened: Result<Socket, Error>| match opened {
        Err(Error::Http(response)) => response.status().as_u16(),
        other => other.map(|_| 101).unwrap(),
    };
    let user = world.http().guest().await;
    let (_first, mut second) = (open(1).await.unwrap().hello(&user).await, open(1).await.unwrap());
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
        (settings.limits.watches_per_socket, settings.limits.spectators_per_match) = (most(1), most(1));
    })
    .await;
    let (mut one, other) = (Duel::in_room(&world, json!({})).await, Duel::in_room(&world, json!({})).await);
    let (mut first, mut second) = (world.guest().await, world.guest().await);
    first.ok(one.command("watch")).await;
    assert_eq!(first.outcome(other.command("watch")).await, "rate_limited");
    assert_eq!(second.outcome(one.command("watch")).await, "rate_limited");
    one.act(0, json!({"type": "watch"})).await;
    first.ok(one.command("unwatch")).await;
    first.ok(other.command("watch")).await;
    second.ok(one.command("watch")).await;
}

/// Sends raw text and reads until the server hangs up. Gives the answer, and how the reading ended.
async fn answer_to(world: &World, sent: &str) -> (String, std::io::Result<usize>) {
    let (mut stream, mut answer) = (TcpStream::connect(world.address()).await.unwrap(), String::new());
    stream.write_all(sent.as_bytes()).await.unwrap();
    let ending = within("the connection to close", stream.read_to_string(&mut answer)).await;
    (answer, ending)
}

async fn a_connection_that_sends_no_headers_is_closed(backend: Backend) {
    let world = limited(backend, |settings| settings.limits.request_timeout = "100ms".parse().unwrap()).await;
    for sent in ["", "GET /healthz HTTP/1.1\r\nHost: ", "POST /api/v1/tokens HTTP/1.1\r\nContent-Length: 9\r\n\r\n{"] {
        let (answer, _) = answer_to(&world, sent).await;
        assert!(answer.is_empty() || answer.starts_with("HTTP/1.1 40"), "{answer}");
    }
}

async fn long_headers_and_old_connections_are_cut_off(backend: Backend) {
    let patient = |settings: &mut Settings| settings.limits.request_timeout = "1h".parse().unwrap();
    let narrow = limited(backend, |settings| {
        patient(settings);
        settings.limits.header_bytes = most(8192);
    });
    let (answer, ending) = answer_to(&narrow.await, &format!("{:x<8192}", "GET /healthz HTTP/1.1\r\nPadding: ")).await;
    ending.unwrap();
    assert!(answer.starts_with("HTTP/1.1 431"), "{answer}");
    let brief = limited(backend, |settings| {
        patient(settings);
        settings.limits.connection_lifetime = "100ms".parse().unwrap();
    });
    let (answer, ending) = answer_to(&brief.await, "").await;
    ending.unwrap();
    assert_eq!(answer, "");
}

async fn a_silent_socket_is_pinged_and_then_closed(backend: Backend) {
    let world =
        limited(backend, |settings| settings.limits.silence_timeout = Settings::default().limits.silence_timeout).await;
    let (mut silent, mut lively) = (world.guest().await, world.guest().await);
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

async fn a_reader_that_stops_reading_is_closed_and_delays_nobody(backend: Backend) {
    let world = World::with(backend, |settings| settings.limits.write_timeout = "2s".parse().unwrap()).await;
    let mut duel = Duel::in_room(&world, json!({})).await.started().await;
    let tcp = TcpSocket::new_v4().unwrap();
    tcp.set_recv_buffer_size(1024).unwrap();
    let stalled = Socket::over(tcp.connect(world.address()).await.unwrap()).await.unwrap();
    let mut stalled = stalled.hello(&duel.seats[0].user).await;

    // A reply echoes its id, so these fill the buffers until the server hangs up.
    let ping = json!({"type": "ping", "id": "x".repeat(16_000)}).to_string();
    let stall = async { while stalled.stream.send(ping.clone().into()).await.is_ok() {} };
    let ((), ended) = tokio::join!(within("the server to hang up", stall), duel.finish(1));
    assert_eq!(ended["winner"], 1);
}
