//! The system's clock is set forward or back under a running server.

use crate::support::*;

on_every_backend!(a_step_restarts_a_running_turn_at_its_usual_length, a_step_moves_no_claim);
on!([sqlite, postgres]: a_step_back_stretches_no_offer_and_brings_no_cooldown_back);
on!([sqlite]:
    a_step_neither_stretches_nor_ends_a_cooldown,
    a_step_forward_closes_no_socket_and_no_room,
    a_step_forward_does_not_abort_an_idle_match,
);

const HOUR: i64 = 3_600;
const DAY: i64 = 24 * HOUR;

async fn a_step_restarts_a_running_turn_at_its_usual_length(backend: Backend) {
    for step in [-HOUR, HOUR] {
        let world = World::start(backend).await;
        let mut duel = Duel::in_room(&world, json!({"timer": 10})).await.started().await;
        duel.latest().await;
        world.advance(4);
        world.step_clock(step);
        let resumed = duel.next_event().await;
        assert_eq!((&resumed["kind"], &resumed["deadline"]), (&json!("resumed"), &json!(world.now() + 30_000)));

        world.advance(30);
        let mut next = duel.next_event().await;
        // Another node's news of the same step may spare one more.
        if next["kind"] == "resumed" && backend == Backend::Cluster {
            world.advance(30);
            next = duel.next_event().await;
        }
        assert_eq!(next["kind"], "timed_out");
        duel.finish(0).await;
        assert_eq!(verify(world.http().get(&format!("/matches/{}", duel.id)).await.to_string()).await.0, 0);
    }
}

async fn a_step_moves_no_claim(backend: Backend) {
    for step in [-HOUR, HOUR] {
        let world = World::start(backend).await;
        let mut duel = Duel::in_room(&world, json!({})).await.started().await;
        let claim = duel.command("claim");
        world.advance(20);
        world.step_clock(step);
        let refusal = duel.seats[1].call(claim.clone()).await;
        assert_eq!((&refusal["code"], &refusal["retry_after_ms"]), (&json!("too_early"), &json!(580_000)));
        world.advance(580);
        duel.act(1, claim).await;
        assert_eq!(duel.latest().await["reason"], "abandoned");
    }
}

async fn a_step_neither_stretches_nor_ends_a_cooldown(backend: Backend) {
    for step in [-HOUR, HOUR] {
        let world = World::with(backend, |settings| settings.no_rate_limits = false).await;
        let mut duel = Duel::queued([world.guest().await, world.guest().await], "classic").await;
        duel.resign(0).await;
        world.advance(10);
        world.step_clock(step);
        let ticket = json!({"type": "queue_join", "ruleset": "classic", "rated": false});
        let refusal = duel.seats[0].call(ticket.clone()).await;
        assert_eq!((&refusal["code"], &refusal["retry_after_ms"]), (&json!("cooldown"), &json!(20_000)));
        world.advance(20);
        duel.seats[0].ok(ticket).await;
    }
}

async fn a_step_back_stretches_no_offer_and_brings_no_cooldown_back(backend: Backend) {
    let world = World::with(backend, |settings| settings.no_rate_limits = false).await;
    let mut duel = Duel::queued([world.guest().await, world.guest().await], "classic").await;
    duel.resign(0).await;
    duel.act(1, json!({"type": "rematch"})).await;
    world.step_clock(-HOUR);
    world.advance(120);
    duel.seats[0].pushed("rematch_withdrawn").await;

    world.advance(HOUR - 120);
    duel.seats[0].ok(json!({"type": "queue_join", "ruleset": "classic", "rated": false})).await;
}

async fn a_step_forward_closes_no_socket_and_no_room(backend: Backend) {
    let world = World::with(backend, |settings| settings.limits.silence_timeout = "1m".parse().unwrap()).await;
    let mut host = world.guest().await;
    let room = host.ok(json!({"type": "room_create"})).await;
    world.step_clock(1_000 * DAY);
    // Long enough for the socket to be looked at.
    world.advance(30);
    host.until("a ping", |socket| (socket.pings > 0).then_some(())).await;

    world.guest().await.ok(json!({"type": "room_join", "code": room["code"]})).await;
    host.paired().await;
    assert_eq!(world.http().by(&host.user).get("/me").await["activity"]["kind"], "match");
}

async fn a_step_forward_does_not_abort_an_idle_match(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await.started().await;
    // So that only the store knows of it.
    world.restart().await;
    duel.reconnect(&world).await;
    world.step_clock(2 * DAY);
    let checked_at = format!("SELECT count(*) FROM live_matches WHERE check_at > {}", world.now());
    eventually("the match to be looked at", async || world.database.count(&checked_at).await == 1).await;
    duel.fire(0, false).await;

    world.advance(DAY);
    assert_eq!(duel.next_event().await["cause"], "idle");
}
