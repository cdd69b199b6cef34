//! How often a player or an address may ask.

use futures_util::{SinkExt, future::join_all};

use super::{limited, most};
use crate::support::*;

on!([sqlite]:
    commands_come_in_bursts_of_40_and_a_flood_is_closed,
    each_costly_route_has_a_rate_by_address,
    a_forwarding_header_counts_only_from_a_trusted_proxy,
    strangers_guesses_are_limited_and_do_not_lock_the_owner_out,
    a_classroom_of_40_behind_one_address_can_play,
);

async fn commands_come_in_bursts_of_40_and_a_flood_is_closed(backend: Backend) {
    let world = limited(backend, |_| {}).await;
    let mut socket = world.guest().await;
    let ping = json!({"type": "ping"});
    for allowed in [40, 20] {
        for _ in 0..allowed {
            socket.ok(ping.clone()).await;
        }
        let refusal = socket.call(ping.clone()).await;
        assert_eq!(refusal["code"], "rate_limited");
        // At 20 a second, and rounded up.
        assert!(matches!(refusal["retry_after_ms"].as_u64(), Some(50 | 51)), "{refusal}");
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
            rate.burst = most(2);
            rate.refill = "1m".parse().unwrap();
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
    let mut socket = world.guest().await;
    let guess = json!({"type": "room_join", "code": "AAAAAA"});
    for expected in ["not_found", "not_found", "rate_limited"] {
        assert_eq!(socket.outcome(guess.clone()).await, expected);
    }
}

async fn a_forwarding_header_counts_only_from_a_trusted_proxy(backend: Backend) {
    let world = limited(backend, |settings| {
        settings.trusted_proxies = vec![];
        settings.rates.sign_ups.burst = most(1);
    })
    .await;
    world.http().forwarded_for("192.0.2.1").guest().await;
    assert_eq!(world.http().forwarded_for("192.0.2.2").error("POST", "/guests", Value::Null).await, "429 rate_limited");
}

async fn strangers_guesses_are_limited_and_do_not_lock_the_owner_out(backend: Backend) {
    let world = limited(backend, |settings| {
        settings.rates.password_guesses.burst = most(2);
        settings.rates.account_guesses.burst = most(5);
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
        let name = format!("pupil{number}");
        let http = world.http();
        http.by(&http.guest().await).account(&name).await;
        let user = User::of(&http.ok("POST", "/tokens", json!({"name": name, "password": PASSWORD})).await);
        for _ in 0..4 {
            http.ok("POST", "/layouts", json!({})).await;
        }
        (world.connect(&user).await, world.connect(&user).await)
    };
    let lesson = async |desk: usize| {
        let left = pupil(2 * desk).await;
        let right = pupil(2 * desk + 1).await;
        let mut duel = Duel::hosted([left.0, right.0], json!({"preset": "quick_7"})).await.started().await;
        assert_eq!(duel.finish(0).await["winner"], 0);
        (duel, left.1, right.1)
    };
    join_all((0..20).map(lesson)).await;
}
