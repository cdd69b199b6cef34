//! Battles in which a move may take days.

use super::{DAY, casual_in, own_matches, untimed_computer};
use crate::support::*;

on_every_backend!(
    a_battle_of_days_is_parked_for_both_whatever_they_are_doing,
    a_room_of_days_is_an_ordinary_activity_for_a_guest_who_knows_nothing_of_parking,
    a_room_of_days_makes_nobody_busy_and_lasts_a_week,
    a_claim_waits_for_the_days_and_for_an_hour_of_uptime,
    an_unclaimed_battle_is_aborted_a_week_later,
    a_rematch_keeps_the_days,
);
on!([sqlite]: a_battle_of_days_leaves_memory_between_moves);

async fn started(world: &World, days: u8) -> Duel {
    Duel::of_days([world.parking_guest().await, world.parking_guest().await], days).await.started().await
}

/// The seat that may not fire.
async fn waiting_seat(duel: &mut Duel) -> usize {
    usize::from(duel.latest().await["next"]["seats"][0]["shots"] != 0)
}

async fn a_battle_of_days_is_parked_for_both_whatever_they_are_doing(backend: Backend) {
    let world = World::start(backend).await;
    let mut players = [world.parking_guest().await, world.parking_guest().await];
    players[0].ok(casual_in(&["classic"])).await;
    players[1].ok(json!({"type": "bot_start", "level": "easy", "rules": {"timer": 30}})).await;
    let before = [world.activity_of(&players[0]).await, world.activity_of(&players[1]).await];

    let mut duel = Duel::of_days(players, 3).await;
    let created = duel.latest().await;
    assert_eq!(json!([created["days"], created["rules"]["timer"], created["deadline"]]), json!([3, null, null]));
    assert_eq!(world.http().get(&format!("/matches/{}", duel.id)).await["match"]["days"], 3);
    assert_eq!(duel.seats[1].pushed("challenged").await["challenge"]["rules"], created["rules"]);
    duel = duel.started().await;
    assert_eq!(duel.finish(0).await["winner"], 0);
    assert_eq!([world.activity_of(&duel.seats[0]).await, world.activity_of(&duel.seats[1]).await], before);
}

async fn a_room_of_days_is_an_ordinary_activity_for_a_guest_who_knows_nothing_of_parking(backend: Backend) {
    let world = World::start(backend).await;
    let mut host = world.parking_guest().await;
    for knows_of_parking in [true, false] {
        let code = host.ok(json!({"type": "room_create", "days": 7, "rules": {"timer": 10}})).await["code"].take();
        assert_eq!(host.activity(Some("room")).await, json!({"kind": "room", "code": code, "days": 7}));
        let room = world.http().get(&format!("/rooms/{}", code.as_str().unwrap())).await;
        assert_eq!([&room["days"], &room["rules"]["timer"]], [&json!(7), &Value::Null]);

        let mut guest = if knows_of_parking { world.parking_guest().await } else { world.guest().await };
        let join = json!({"type": "room_join", "code": code});
        let other = guest.start(untimed_computer()).await;
        if !knows_of_parking {
            assert_eq!(guest.outcome(join.clone()).await, "busy");
            guest.ok(json!({"type": "resign", "match": other})).await;
        }
        let id = guest.start(join).await;
        assert_eq!(&world.activity_of(&guest).await["match"], if knows_of_parking { &other } else { &id });
        host.activity(None).await;
        for socket in [&mut host, &mut guest] {
            let created = socket.event(&id, 1).await;
            assert_eq!([&created["mode"], &created["days"]], [&json!("room"), &json!(7)]);
        }
    }
}

async fn a_room_of_days_makes_nobody_busy_and_lasts_a_week(backend: Backend) {
    let world = World::with(backend, |settings| settings.limits.rooms_per_player = 3.try_into().unwrap()).await;
    let mut host = world.parking_guest().await;
    let create = json!({"type": "room_create", "days": 1});
    let mut codes = vec![host.ok(create.clone()).await["code"].take()];
    host.ok(casual_in(&["classic"])).await;
    for _ in 0..2 {
        codes.push(host.ok(create.clone()).await["code"].take());
    }
    assert_eq!(host.outcome(create).await, "limit_reached");
    let http = world.http().by(&host.user);
    let open = async || http.get("/me/matches").await["rooms"].as_array().unwrap().len();
    assert_eq!(open().await, 3);

    let mut guest = world.parking_guest().await;
    for (socket, left) in [(&mut guest, 3), (&mut host, 2)] {
        socket.ok(json!({"type": "room_cancel", "code": codes[1]})).await;
        assert_eq!(open().await, left);
    }
    world.advance(7 * DAY - 1);
    guest.ok(json!({"type": "room_join", "code": codes[0]})).await;
    assert_eq!(world.activity_of(&host).await["kind"], "queue");
    world.advance(1);
    assert_eq!(guest.outcome(json!({"type": "room_join", "code": codes[2]})).await, "not_found");
    eventually("the room to go", async || world.database.count("SELECT count(code) FROM seeks").await == 0).await;
}

async fn a_claim_waits_for_the_days_and_for_an_hour_of_uptime(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = started(&world, 3).await;
    let seat = waiting_seat(&mut duel).await;
    let wait_s = async |world: &World, duel: &Duel| {
        let mut socket = world.connect(&duel.seats[seat].user).await;
        let refusal = socket.call(duel.command("claim")).await;
        assert_eq!([&refusal["code"], &refusal["params"]["minutes"]], [&json!("too_early"), &json!(3 * 24 * 60)]);
        refusal["retry_after_ms"].as_i64().unwrap() / 1000
    };
    world.advance(DAY);
    world.restart().await;
    assert_eq!(wait_s(&world, &duel).await, 2 * DAY, "a restart doesn't begin the days again");

    world.stop().await;
    world.advance(3 * DAY);
    world.resume().await;
    assert_eq!(wait_s(&world, &duel).await, 3600);
    world.advance(3600);
    let mut claimant = world.connect_for_parked(&duel.seats[seat].user).await;
    claimant.ok(duel.command("claim")).await;
    let ended = claimant.event_of(&duel.id, "ended").await;
    assert_eq!([&ended["reason"], &ended["winner"]], [&json!("abandoned"), &json!(seat)]);
}

async fn an_unclaimed_battle_is_aborted_a_week_later(backend: Backend) {
    let world = World::start(backend).await;
    let mut older = started(&world, 1).await;
    world.advance(1);
    let mut newer = started(&world, 1).await;
    world.advance(8 * DAY - 1);
    assert_eq!(older.next_event().await["cause"], "idle");
    assert_eq!(own_matches(&world, &newer.seats[0]).await.len(), 1);
    world.advance(1);
    assert_eq!(newer.next_event().await["cause"], "idle");
}

async fn a_rematch_keeps_the_days(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = started(&world, 7).await;
    duel.resign(0).await;
    duel.seats[0].start(untimed_computer()).await;
    duel.act(0, json!({"type": "rematch"})).await;
    let rematch = duel.seats[1].start(duel.command("rematch")).await;
    assert_eq!(duel.seats[0].event(&rematch, 1).await["days"], 7);
    assert_eq!(own_matches(&world, &duel.seats[1]).await[0]["parked"], true);
}

async fn a_battle_of_days_leaves_memory_between_moves(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = started(&world, 1).await;
    let mut stranger = world.guest().await;
    for loads in 1..=3 {
        world.advance(1);
        // The actor may not have seen its alarm yet. Any message makes it look, and this one is no use of the match.
        assert_eq!(stranger.outcome(duel.command("claim")).await, "not_a_player");
        duel.step(0).await;
        // Each load raises the fence.
        assert_eq!(world.database.count("SELECT fence FROM live_matches").await, loads);
    }
}
