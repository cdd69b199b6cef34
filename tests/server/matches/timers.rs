//! Clocks and deadlines, on virtual time.

use crate::support::*;

on_every_backend!(
    the_third_time_out_in_a_row_loses,
    a_round_resolves_at_its_deadline_and_two_absent_sides_abort,
    a_side_that_is_not_ready_in_time_aborts_the_match,
    an_untimed_battle_can_be_claimed_after_ten_minutes_of_the_server_running,
    a_day_without_an_event_aborts_a_match_that_has_left_memory,
    a_restart_gives_a_fresh_clock_and_loses_nothing,
    a_long_battle_resumes_from_all_of_its_rows,
    a_resumed_battle_is_aborted_only_if_neither_person_returns,
);
on!([sqlite, postgres]: no_clock_runs_until_the_server_is_ready);

fn ending(event: &Value) -> Value {
    json!([event["winner"], event["reason"], event["cause"]])
}

async fn the_third_time_out_in_a_row_loses(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"timer": 10, "shots": "one_shot"})).await.started().await;
    assert_eq!(duel.latest().await["next"]["deadline"], world.now() + 10_000);
    // The shot in the third turn starts the count again.
    for turn in 1..=5 {
        if turn == 3 {
            world.advance_ms(9_999);
            duel.fire(0, false).await;
        } else {
            world.advance(10);
            let timed_out = duel.next_event().await;
            assert_eq!((&timed_out["kind"], &timed_out["seats"]), (&json!("timed_out"), &json!([0])));
        }
        let next = duel.latest().await["next"].take();
        assert_eq!((&next["deadline"], &next["seats"][0]["step"]), (&json!(world.now() + 10_000), &json!(turn)));
        duel.fire(1, false).await;
    }
    world.advance(10);
    assert_eq!(duel.next_event().await["next"], Value::Null);
    assert_eq!(ending(&duel.next_event().await), json!([1, "timeout", null]));
}

async fn a_round_resolves_at_its_deadline_and_two_absent_sides_abort(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::queued([world.account("Ada").await, world.account("Bo").await], "salvo").await.started().await;
    for seat in 0..2 {
        duel.fire(seat, false).await;
    }
    for round in 1..=3 {
        world.advance(30);
        assert_eq!(duel.next_event().await["seats"], json!([0, 1]));
        let next = duel.next_event().await;
        assert_eq!(next.get("strikes"), (round < 3).then_some(&json!([])));
    }
    let ended = duel.latest().await;
    assert_eq!((ending(&ended), &ended["ratings"]), (json!([null, "aborted", "timeout"]), &Value::Null));

    let mut duel = Duel::queued(duel.seats, "salvo").await.started().await;
    let deadline = world.now() + 30_000;
    world.advance(29);
    duel.fire(1, true).await;
    assert_eq!(duel.latest().await["next"]["deadline"], deadline);
    world.advance(1);
    assert_eq!(duel.next_event().await["seats"], json!([0]));
    let strikes = duel.next_event().await["strikes"].take();
    assert_eq!((strikes.as_array().unwrap().len(), &strikes[0]["seat"]), (1, &json!(1)));
}

async fn a_side_that_is_not_ready_in_time_aborts_the_match(backend: Backend) {
    let world = World::start(backend).await;
    let mut players = [world.guest().await, world.guest().await];
    for seconds in [90, 600] {
        let mut duel = match seconds {
            90 => Duel::queued(players, "classic").await,
            _ => Duel::hosted(players, json!({"timer": 10})).await,
        };
        world.advance(seconds - 1);
        duel.act(0, json!({"type": "ready"})).await;
        world.advance(1);
        let ended = duel.next_event().await;
        assert_eq!((ending(&ended), &ended["reveal"]), (json!([null, "aborted", "not_ready"]), &json!([null, null])));
        assert_eq!(verify(world.http().get(&format!("/matches/{}", duel.id)).await.to_string()).await.0, 0);
        players = duel.seats;
    }
}

async fn an_untimed_battle_can_be_claimed_after_ten_minutes_of_the_server_running(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await.started().await;
    let claim = duel.command("claim");
    world.advance(590);
    let refusal = duel.seats[1].call(claim.clone()).await;
    assert_eq!((&refusal["code"], &refusal["retry_after_ms"]), (&json!("too_early"), &json!(10_000)));

    world.stop().await;
    world.advance(3_600);
    world.resume().await;
    duel.reconnect(&world).await;
    assert_eq!(duel.seats[1].call(claim.clone()).await["retry_after_ms"], 600_000);
    world.advance(600);
    let refusal = duel.seats[0].call(claim.clone()).await;
    assert_eq!((&refusal["code"], refusal.get("retry_after_ms")), (&json!("too_early"), None));
    duel.act(1, claim).await;
    assert_eq!(ending(&duel.latest().await), json!([1, "abandoned", null]));
    assert_eq!(verify(world.http().get(&format!("/matches/{}", duel.id)).await.to_string()).await.0, 0);
}

async fn a_day_without_an_event_aborts_a_match_that_has_left_memory(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await.started().await;
    world.advance(86_399);
    duel.fire(0, false).await;
    world.restart().await;
    duel.reconnect(&world).await;
    world.advance(86_400);
    let ended = duel.next_event().await;
    assert_eq!(
        (ending(&ended), &ended["reveal"][1]["layout"]),
        (json!([null, "aborted", "idle"]), &json!(duel.layout(1).await))
    );
}

async fn a_restart_gives_a_fresh_clock_and_loses_nothing(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut waiting = Duel::queued([world.guest().await, world.guest().await], "classic").await;
    let mut duel = Duel::queued([world.account("Ada").await, world.account("Bo").await], "salvo").await.started().await;
    duel.fire(0, true).await;
    let before = duel.latest().await;
    let event_log = duel.seats[0].events(&duel.id).to_vec();

    world.stop().await;
    assert_eq!(duel.seats[0].closed().await, 1012);
    // In a cluster, a node that stops second has resumed the first one's matches.
    let stored = async |duel: &Duel| {
        let query = format!("SELECT seq FROM live_matches WHERE id = {}", world.database.id(&duel.id));
        world.database.count(&query).await as u64
    };
    duel.seq = stored(&duel).await;
    waiting.seq = stored(&waiting).await;
    world.advance(3_600);
    world.resume().await;
    waiting.reconnect(&world).await;
    let resumed = waiting.next_event().await;
    assert_eq!((&resumed["deadline"], resumed.get("next")), (&json!(world.now() + 110_000), Some(&Value::Null)));

    duel.reconnect(&world).await;
    let resumed = duel.next_event().await;
    assert_eq!((&resumed["kind"], &resumed["deadline"]), (&json!("resumed"), &json!(world.now() + 50_000)));
    assert_eq!(resumed["next"]["seats"], before["next"]["seats"]);
    assert!(duel.seats[0].events(&duel.id).starts_with(&event_log));
    assert_eq!(duel.finish(0).await["ratings"][0]["after"], 1662.31);
    assert_eq!(verify(world.http().get(&format!("/matches/{}", duel.id)).await.to_string()).await.0, 0);
}

async fn no_clock_runs_until_the_server_is_ready(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"timer": 10})).await.started().await;
    duel.latest().await;
    world.stop().await;
    world.resume_slowly(20).await;
    duel.reconnect(&world).await;
    let resumed = duel.next_event().await;
    assert_eq!((&resumed["kind"], &resumed["deadline"]), (&json!("resumed"), &json!(world.now() + 30_000)));
}

async fn a_long_battle_resumes_from_all_of_its_rows(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"shots": "one_shot"})).await.started().await;
    for turn in 0..40 {
        duel.fire(turn % 2, false).await;
    }
    duel.latest().await;
    let event_log = duel.seats[0].events(&duel.id).to_vec();
    assert!((2..10).contains(&world.database.count("SELECT count(*) FROM events").await));
    world.restart().await;
    duel.reconnect(&world).await;
    assert_eq!(duel.finish(0).await["reason"], "sunk");
    assert!(duel.seats[0].events(&duel.id).starts_with(&event_log));
    assert_eq!(world.database.count("SELECT count(*) FROM events").await, 0);
    assert_eq!(verify(world.http().get(&format!("/matches/{}", duel.id)).await.to_string()).await.0, 0);
}

async fn a_resumed_battle_is_aborted_only_if_neither_person_returns(backend: Backend) {
    let mut world = World::start(backend).await;
    let deserted =
        Duel::queued([world.account("Ada").await, world.account("Bo").await], "classic").await.started().await;
    let attended = Duel::in_room(&world, json!({"timer": 30})).await.started().await;
    let mut alone = world.guest().await;
    let solo = alone.start(json!({"type": "local_start", "rules": {"timer": 30}, "first": 0})).await;
    for (kind, seat) in [("ready", 0), ("ready", 1), ("take_seat", 0)] {
        alone.ok(json!({"type": kind, "match": solo, "seat": seat})).await;
    }
    world.stop().await;
    world.advance(1);
    world.resume().await;
    let _waiting = world.connect(&attended.seats[1].user).await;

    let last_event = async |id: &str| {
        world.http().get(&format!("/matches/{id}")).await["events"].as_array_mut().unwrap().pop().unwrap()
    };
    for id in [&deserted.id, &attended.id, &solo] {
        eventually("its clock to restart", async || last_event(id).await["time"] == world.now()).await;
    }
    world.advance(50);
    for id in [&deserted.id, &attended.id, &solo] {
        eventually("its deadline", async || last_event(id).await["time"] == world.now()).await;
    }
    let ended = last_event(&deserted.id).await;
    assert_eq!((ending(&ended), &ended["ratings"]), (json!([null, "aborted", "server"]), &Value::Null));
    assert_eq!(last_event(&attended.id).await["kind"], "timed_out");
    assert_eq!(last_event(&solo).await["kind"], "timed_out");
}
