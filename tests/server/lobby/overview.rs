//! `GET /lobby`.

use super::{casual_in, untimed_computer};
use crate::support::*;

on_every_backend!(
    players_are_counted_once_wherever_their_sockets_are,
    a_ticket_counts_in_each_queue_where_it_can_be_met,
    only_listed_rooms_with_a_host_online_are_shown,
    only_ranked_matches_are_listed_and_the_best_come_first,
);
on!([sqlite]: a_room_is_not_crowded_out_by_other_hosts_rooms);
on!([postgres]: all_who_ask_within_a_second_share_one_read);

/// Waits for a part of the lobby to be as expected. Other nodes' counts come a heartbeat late.
async fn expect(world: &World, part: impl Fn(Value) -> Value, expected: Value) {
    eventually(&format!("the lobby to show {expected}"), async || {
        world.advance(1);
        part(world.http().get("/lobby").await) == expected
    })
    .await;
}

async fn players_are_counted_once_wherever_their_sockets_are(backend: Backend) {
    let world = World::start(backend).await;
    let counts = |lobby: Value| json!([lobby["online"], lobby["playing"]]);
    expect(&world, counts, json!([0, 0])).await;
    let mut duel = Duel::in_room(&world, json!({"timer": null})).await;
    let idle = world.guest().await;
    let second_tab = world.connect(&duel.seats[0].user).await;
    let mut solo = world.guest().await;
    solo.start(untimed_computer()).await;
    expect(&world, counts, json!([4, 3])).await;

    duel.act(1, json!({"type": "park"})).await;
    drop((solo, second_tab));
    expect(&world, counts, json!([3, 1])).await;
    drop((duel, idle));
    expect(&world, counts, json!([0, 0])).await;
}

async fn a_ticket_counts_in_each_queue_where_it_can_be_met(backend: Backend) {
    let world = World::start(backend).await;
    let mut searchers = [world.account("Ada").await, world.guest().await, world.bot("Robot").await];
    searchers[0].ok(json!({"type": "queue_join", "rulesets": ["classic", "salvo"], "or_casual": true})).await;
    searchers[1].ok(casual_in(&["advanced", "weekly"])).await;
    searchers[2].ok(json!({"type": "queue_join", "ruleset": "ten_ships"})).await;
    let waiting = async || -> Value {
        let queues = world.http().get("/lobby").await["queues"].take();
        assert_eq!(queues.as_array().unwrap().len(), 9);
        let occupied = queues.as_array().unwrap().iter().filter(|queue| queue["waiting"] != 0);
        occupied
            .map(|queue| format!("{} {} {}", queue["ruleset"].as_str().unwrap(), queue["rated"], queue["waiting"]))
            .collect()
    };
    assert_eq!(waiting().await, json!(["classic true 1", "salvo true 1", "advanced false 1", "weekly false 1"]));
    searchers[1].ok(json!({"type": "queue_leave"})).await;
    world.advance(20);
    assert_eq!(waiting().await, json!(["classic true 1", "classic false 1", "salvo true 1", "salvo false 1"]));
}

async fn only_listed_rooms_with_a_host_online_are_shown(backend: Backend) {
    let world = World::start(backend).await;
    let codes = |lobby: Value| each(&lobby["rooms"], "code");
    let mut private = world.guest().await;
    private.ok(json!({"type": "room_create", "listed": false})).await;
    let mut host = world.guest().await;
    let code = host.ok(json!({"type": "room_create", "listed": true, "rules": {"grid": 8}})).await["code"].take();
    let room = world.http().get(&format!("/rooms/{}", code.as_str().unwrap())).await;
    expect(&world, |lobby| lobby["rooms"].clone(), json!([room])).await;

    let user = host.user.clone();
    drop(host);
    expect(&world, codes, json!([])).await;
    let _host = world.connect(&user).await;
    expect(&world, codes, json!([code])).await;
    world.guest().await.ok(json!({"type": "room_join", "code": code})).await;
    expect(&world, codes, json!([])).await;
}

async fn a_room_is_not_crowded_out_by_other_hosts_rooms(backend: Backend) {
    let world = World::with(backend, |settings| settings.limits.rooms_per_player = 300.try_into().unwrap()).await;
    let listed = json!({"type": "room_create", "listed": true, "days": 1});
    let mut hosts = [world.guest().await, world.guest().await];
    let oldest = hosts[0].ok(listed.clone()).await["code"].take();
    world.advance(1);
    for _ in 0..210 {
        hosts[1].ok(listed.clone()).await;
    }
    let rooms = world.http().get("/lobby").await["rooms"].take();
    assert_eq!((rooms.as_array().unwrap().len(), &rooms[1]["code"]), (50, &oldest));
    let [_stays, leaves] = hosts;
    drop(leaves);
    expect(&world, |lobby| each(&lobby["rooms"], "code"), json!([oldest])).await;

    // With more online than a sample holds, the newest rooms are still found.
    let mut crowd = Vec::new();
    for _ in 0..210 {
        crowd.push(world.guest().await);
    }
    let unsampled = crowd.iter_mut().max_by_key(|socket| socket.user.id.clone()).unwrap();
    let newest = unsampled.ok(listed).await["code"].take();
    expect(&world, |lobby| lobby["rooms"][0]["code"].clone(), newest).await;
}

async fn only_ranked_matches_are_listed_and_the_best_come_first(backend: Backend) {
    let world = World::start(backend).await;
    let http = world.http();
    let [ada, bob] = [http.account("Ada").await, http.account("Bob").await];
    world.beat(&ada, &bob, "classic").await;
    let mut best = world.meet([world.connect(&ada).await, world.account("Cy").await], "classic").await;
    let lower = Duel::queued([world.connect(&bob).await, world.account("Dee").await], "salvo").await;
    let bots = Duel::queued([world.bot("Robot").await, world.bot("Android").await], "classic").await;
    let _private = [
        Duel::in_room(&world, json!({})).await,
        Duel::queued([world.guest().await, world.guest().await], "classic").await,
        Duel::of_days([world.guest().await, world.guest().await], 1).await,
    ];
    let listed = world.http().get("/lobby").await["matches"].take();
    assert_eq!(each(&listed, "id"), json!([best.id, lower.id, bots.id]));
    assert_eq!(listed[0], http.get(&format!("/matches/{}", best.id)).await["match"]);

    best.resign(0).await;
    world.advance(1);
    assert_eq!(each(&world.http().get("/lobby").await["matches"], "id"), json!([lower.id, bots.id]));
}

async fn all_who_ask_within_a_second_share_one_read(backend: Backend) {
    let world = World::start(backend).await;
    let http = world.http();
    let first = http.get("/lobby").await;
    let mut guest = world.guest().await;
    guest.ok(casual_in(&["classic"])).await;
    world.advance_ms(999);
    let ask_again = async {
        for answer in futures_util::future::join_all((0..20).map(|_| http.get("/lobby"))).await {
            assert_eq!(answer, first);
        }
    };
    world.database.while_unreadable("seeks", ask_again).await;
    world.advance_ms(1);
    assert_eq!(http.get("/lobby").await["online"], 1);
}
