//! Blocks, reports, cooldowns and the cap on rated meetings.

use crate::support::*;

on!([sqlite, postgres]:
    a_block_keeps_two_players_apart_until_it_is_lifted,
    a_report_is_stored_once,
    whoever_aborts_waits_longer_each_time,
    the_eleventh_meeting_in_a_day_is_casual,
    one_who_only_abandons_matches_cannot_keep_others_from_playing,
    walking_out_of_unrated_battles_makes_a_suspect_but_no_cooldown,
    a_block_withdraws_an_offer_of_a_rematch,
);

pub async fn guarded_world(backend: Backend) -> World {
    World::with(backend, |settings| {
        settings.no_rate_limits = false;
        settings.trusted_proxies = vec!["127.0.0.1".parse().unwrap()];
    })
    .await
}

pub fn ticket() -> Value {
    json!({"type": "queue_join", "ruleset": "classic", "rated": false})
}

/// Waits for a whole wave, by having two others paired in another queue.
pub async fn let_a_wave_pass(world: &World) {
    for _ in 0..2 {
        Duel::queued([world.guest().await, world.guest().await], "salvo").await;
    }
}

pub async fn is_waiting(world: &World, socket: &Socket) -> bool {
    world.http().by(&socket.user).get("/me").await["activity"]["kind"] == "queue"
}

async fn a_block_keeps_two_players_apart_until_it_is_lifted(backend: Backend) {
    let world = World::with(backend, |settings| settings.limits.blocks_per_player = 1.try_into().unwrap()).await;
    let mut duel = Duel::in_room(&world, json!({})).await;
    let http = world.http().by(&duel.seats[0].user);
    let block = |user: &User| format!("/me/blocks/{}", user.id);
    for _ in 0..2 {
        assert_eq!(http.call("PUT", &block(&duel.seats[1].user), Value::Null).await.0, 204);
    }
    assert_eq!(http.error("PUT", &block(&world.http().guest().await), Value::Null).await, "409 limit_reached");
    assert_eq!(http.error("PUT", &block(&duel.seats[0].user), Value::Null).await, "400 bad_request");
    assert_eq!(http.get("/me/blocks").await["players"], json!([duel.seats[1].welcome["player"]]));

    duel.act(1, json!({"type": "say", "phrase": "oops"})).await;
    // The phrase went out, to its speaker alone.
    duel.seats[1].pushed("said").await;
    duel.resign(1).await;
    assert!(duel.seats[0].transcript.iter().all(|message| message["type"] != "said"));
    for seat in 0..2 {
        assert_eq!(duel.outcome(seat, json!({"type": "rematch"})).await, "blocked");
        let code = duel.seats[seat].ok(json!({"type": "room_create"})).await["code"].take();
        assert_eq!(duel.seats[1 - seat].outcome(json!({"type": "room_join", "code": code})).await, "blocked");
        duel.seats[seat].ok(json!({"type": "room_cancel"})).await;
    }
    for socket in &mut duel.seats {
        socket.ok(ticket()).await;
    }
    world.advance(60);
    let_a_wave_pass(&world).await;
    assert!(is_waiting(&world, &duel.seats[0]).await);
    http.ok("DELETE", &block(&duel.seats[1].user), Value::Null).await;
    Duel::once_paired(duel.seats).await;
}

async fn a_report_is_stored_once(backend: Backend) {
    let world = World::start(backend).await;
    let duel = Duel::in_room(&world, json!({})).await;
    let http = world.http().by(&duel.seats[0].user);
    let other = &duel.seats[1].user.id;
    let cases = [
        (json!({"player": other, "reason": "stalling", "match": duel.id}), "204 "),
        (json!({"player": other, "reason": "stalling", "match": duel.id}), "204 "),
        (json!({"player": other, "reason": "free text"}), "400 bad_request"),
        (json!({"player": duel.id, "reason": "spam"}), "404 not_found"),
        (json!({"player": world.http().guest().await.id, "reason": "spam", "match": duel.id}), "400 bad_request"),
    ];
    for (report, answer) in cases {
        assert_eq!(http.error("POST", "/reports", report).await, answer);
    }
    assert_eq!(world.database.count("SELECT COUNT(*) FROM reports").await, 1);
}

async fn whoever_aborts_waits_longer_each_time(backend: Backend) {
    let world = guarded_world(backend).await;
    let mut players = [world.account("Ada").await, world.account("Bo").await];
    for (by_resigning, wait_seconds, rest_seconds) in [(true, 30, 0), (false, 60, 86_400), (true, 30, 0)] {
        let mut duel = Duel::queued(players, "classic").await;
        let ada = duel.seat_of("Ada");
        duel.act(1 - ada, json!({"type": "ready"})).await;
        if by_resigning {
            duel.resign(ada).await;
        } else {
            world.advance(1);
            duel.seats[ada].ok(json!({"type": "ping"})).await;
            world.advance(89);
            duel.next_event().await;
        }
        duel.seats[1 - ada].ok(ticket()).await;
        duel.seats[1 - ada].ok(json!({"type": "queue_leave"})).await;
        let refusal = duel.seats[ada].call(ticket()).await;
        assert_eq!((&refusal["code"], &refusal["retry_after_ms"]), (&json!("cooldown"), &json!(wait_seconds * 1000)));
        world.advance(wait_seconds + rest_seconds);
        players = duel.seats;
    }
    // A room is not a queue.
    let mut duel = Duel::hosted(players, json!({})).await;
    duel.resign(0).await;
    duel.seats[0].ok(ticket()).await;
}

async fn the_eleventh_meeting_in_a_day_is_casual(backend: Backend) {
    let world = guarded_world(backend).await;
    let mut players = [world.account("Ada").await, world.account("Bo").await];
    let mut modes = Vec::new();
    for meeting in 0..12 {
        world.advance(if meeting == 11 { 86_400 } else { 10 });
        let mut duel = Duel::queued(players, ["classic", "salvo"][meeting / 2 % 2]).await.started().await;
        let ended = duel.resign(duel.seat_of(["Ada", "Bo"][meeting % 2])).await;
        let mut created = duel.seats[0].event(&duel.id, 1).await;
        modes.push((created["mode"].take(), created["unrated"].take(), ended["ratings"].is_array()));
        players = duel.seats;
    }
    let mut expected = vec![(json!("ranked"), Value::Null, true); 12];
    expected[10] = (json!("casual"), json!("meetings_cap"), false);
    assert_eq!(modes, expected);

    // A casual match that was asked for needs no excuse.
    for socket in &mut players {
        socket.ok(ticket()).await;
    }
    assert_eq!(Duel::once_paired(players).await.latest().await.get("unrated"), None);
}

async fn one_who_only_abandons_matches_cannot_keep_others_from_playing(backend: Backend) {
    let world = guarded_world(backend).await;
    let guest_at = async |address: &str| {
        let socket = Socket::forwarded_for(world.address(), address).await.unwrap();
        socket.hello(&world.http().guest().await).await
    };
    // A fresh guest each time dodges the cooldown.
    let mut victim = guest_at("192.0.2.1").await;
    for _ in 0..9 {
        let spoiler = guest_at("192.0.2.66").await;
        let name = spoiler.user.name.clone();
        let mut duel = Duel::queued([victim, spoiler], "classic").await;
        duel.resign(duel.seat_of(&name)).await;
        victim = duel.seats.into_iter().find(|socket| socket.user.name != name).unwrap();
    }
    let mut spoiler = guest_at("192.0.2.66").await;
    // Nor does a past match clear the next guest.
    let id = spoiler.start(json!({"type": "bot_start", "level": "easy"})).await;
    spoiler.ok(json!({"type": "resign", "match": id})).await;
    spoiler.ok(ticket()).await;
    world.advance(120);
    victim.ok(ticket()).await;
    let_a_wave_pass(&world).await;
    assert!(is_waiting(&world, &victim).await);

    let mut friend = guest_at("192.0.2.2").await;
    friend.ok(ticket()).await;
    Duel::once_paired([victim, friend]).await;
    assert!(is_waiting(&world, &spoiler).await);
}

async fn walking_out_of_unrated_battles_makes_a_suspect_but_no_cooldown(backend: Backend) {
    let world = guarded_world(backend).await;
    let mut players = [world.guest().await, world.guest().await];
    let spoiler = players[0].user.name.clone();
    // The first is a battle fought and then resigned, which is no walk-out.
    for moves in [20, 0, 2, 0] {
        let mut duel = Duel::queued(players, "classic").await.started().await;
        for _ in 0..moves {
            let seat = usize::from(duel.latest().await["next"]["seats"][0]["shots"] == 0);
            duel.fire(seat, false).await;
        }
        duel.resign(duel.seat_of(&spoiler)).await;
        world.advance(5);
        players = duel.seats;
    }
    for socket in &mut players {
        socket.ok(ticket()).await;
    }
    let_a_wave_pass(&world).await;
    assert!(is_waiting(&world, &players[0]).await);
    world.advance(60);
    Duel::once_paired(players).await;
}

async fn a_block_withdraws_an_offer_of_a_rematch(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await;
    duel.resign(0).await;
    duel.act(1, json!({"type": "rematch"})).await;
    let block = format!("/me/blocks/{}", duel.seats[1].user.id);
    world.http().by(&duel.seats[0].user).ok("PUT", &block, Value::Null).await;
    assert_eq!(duel.seats[0].pushed("rematch_withdrawn").await["seat"], 1);
}
