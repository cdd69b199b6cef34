//! Opponents who have gone, and searchers whose links have died.

use super::fair_play::{guarded_world, is_waiting, let_a_wave_pass, ticket};
use crate::support::*;

on_every_backend!(
    leaving_is_free_once_the_other_has_been_offline_for_10_seconds,
    leaving_is_free_once_the_other_has_been_unready_for_45,
    a_silent_searcher_is_not_paired_until_heard_again,
    silence_from_the_start_spares_one_cooldown_a_day_and_still_makes_a_suspect,
);
on!([sqlite, postgres]: both_spans_start_afresh_at_resumed, a_link_that_breaks_or_is_closed_for_its_silence_is_spared_too);

/// A casual match between new guests, in which seat 0 has sealed.
async fn waiting(world: &World) -> Duel {
    let mut duel = Duel::queued([world.guest().await, world.guest().await], "classic").await;
    duel.act(0, json!({"type": "ready"})).await;
    duel
}

async fn has_cooldown(world: &World, user: &User) -> bool {
    let mut socket = world.connect(user).await;
    let outcome = socket.outcome(ticket()).await;
    socket.ok(json!({"type": "queue_leave"})).await;
    outcome == "cooldown"
}

/// Leaves, and gives the abort's cause and who has a cooldown: the one who left, and the other.
async fn leave(world: &World, socket: &mut Socket, id: &str, other: &User) -> Value {
    socket.ok(json!({"type": "resign", "match": id, "abort_only": true})).await;
    let cause = socket.event_of(id, "ended").await["cause"].take();
    json!([cause, has_cooldown(world, &socket.user).await, has_cooldown(world, other).await])
}

fn outcome(is_free: bool) -> Value {
    if is_free { json!(["not_ready", false, true]) } else { json!(["resigned", true, false]) }
}

async fn hang_up(mut gone: Socket, witness: &mut Socket) -> User {
    witness.unread.clear();
    let user = gone.user.clone();
    gone.stream.close(None).await.unwrap();
    witness.take("presence", |push| push["online"] == json!([true, false])).await;
    user
}

async fn leaving_is_free_once_the_other_has_been_offline_for_10_seconds(backend: Backend) {
    let world = guarded_world(backend).await;
    for (offline_ms, has_returned, is_free) in [(9_999, false, false), (10_000, false, true), (10_000, true, false)] {
        let Duel { id, seats: [mut ready, gone], .. } = waiting(&world).await;
        world.advance(20);
        let gone = hang_up(gone, &mut ready).await;
        world.advance_ms(offline_ms);
        let _back = if has_returned { Some(world.connect(&gone).await) } else { None };
        // A new tab has seen none of it.
        let mut tab = world.connect(&ready.user).await;
        assert_eq!(leave(&world, &mut tab, &id, &gone).await, outcome(is_free), "{offline_ms} {has_returned}");
    }
}

async fn leaving_is_free_once_the_other_has_been_unready_for_45(backend: Backend) {
    let world = guarded_world(backend).await;
    for (unready_ms, leaver, is_free) in [(44_999, 0, false), (45_000, 0, true), (45_000, 1, false)] {
        let mut duel = waiting(&world).await;
        world.advance_ms(unready_ms);
        duel.seats[1].ok(json!({"type": "ping"})).await;
        let other = duel.seats[1 - leaver].user.clone();
        assert_eq!(leave(&world, &mut duel.seats[leaver], &duel.id, &other).await, outcome(is_free));
        assert_eq!(verify(world.http().get(&format!("/matches/{}", duel.id)).await.to_string()).await.0, 0);
    }
    // One who has not sealed either has nothing to complain of.
    let mut duel = Duel::queued([world.guest().await, world.guest().await], "classic").await;
    world.advance(60);
    let other = duel.seats[1].user.clone();
    assert_eq!(leave(&world, &mut duel.seats[0], &duel.id, &other).await, outcome(false));
}

async fn both_spans_start_afresh_at_resumed(backend: Backend) {
    let mut world = guarded_world(backend).await;
    for (waited_seconds, cause) in [(9, "resigned"), (10, "not_ready")] {
        let Duel { id, seats: [mut ready, gone], .. } = waiting(&world).await;
        let gone = hang_up(gone, &mut ready).await;
        world.advance(60);
        world.restart().await;
        let mut ready = world.connect(&ready.user).await;
        ready.event_of(&id, "resumed").await;
        world.advance(waited_seconds);
        assert_eq!(leave(&world, &mut ready, &id, &gone).await[0], cause);
    }
}

async fn a_silent_searcher_is_not_paired_until_heard_again(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.limits.searcher_silence = "10s".parse().unwrap();
        settings.limits.ping_interval = "1year".parse().unwrap();
    })
    .await;
    let mut silent = world.guest().await;
    let mut other_tab = world.connect(&silent.user).await;
    silent.ok(ticket()).await;
    other_tab.activity(Some("queue")).await;
    world.advance(10);
    let mut rival = world.guest().await;
    rival.ok(ticket()).await;
    let_a_wave_pass(&world).await;
    assert!(is_waiting(&world, &silent).await && is_waiting(&world, &rival).await);
    // Nor does it keep the others from each other.
    Duel::once_paired([rival, joined(&world).await]).await;

    let rival = joined(&world).await;
    // One tab's pong is enough, and only a searcher is pinged so soon.
    other_tab.until("a ping", |socket| (socket.pings > 0).then_some(())).await;
    Duel::once_paired([other_tab, rival]).await;
}

async fn joined(world: &World) -> Socket {
    let mut socket = world.guest().await;
    socket.ok(ticket()).await;
    socket
}

/// Pairs the player, who then says nothing, with one who waits for the deadline.
async fn fail_to_show(world: &World, user: &User) {
    let mut silent = world.connect(user).await;
    silent.ok(ticket()).await;
    let mut rival = joined(world).await;
    let id = rival.paired().await;
    rival.ok(json!({"type": "ready", "match": id})).await;
    world.advance(90);
    assert_eq!(rival.event_of(&id, "ended").await["cause"], "not_ready");
}

async fn silence_from_the_start_spares_one_cooldown_a_day_and_still_makes_a_suspect(backend: Backend) {
    let world = guarded_world(backend).await;
    let user = world.http().guest().await;
    for (rest_seconds, is_spared) in [(0, true), (86_400 - 100, false), (0, true)] {
        world.advance(rest_seconds);
        fail_to_show(&world, &user).await;
        assert_eq!(has_cooldown(&world, &user).await, !is_spared);
        world.advance(if is_spared { 0 } else { 30 });
    }
    // The spared ones have doubled no cooldown, and two of these three make a suspect with the next.
    fail_to_show(&world, &user).await;
    world.advance(60);
    let mut suspect = world.connect(&user).await;
    suspect.ok(ticket()).await;
    let stranger = joined(&world).await;
    let_a_wave_pass(&world).await;
    assert!(is_waiting(&world, &suspect).await && is_waiting(&world, &stranger).await);
}

async fn a_link_that_breaks_or_is_closed_for_its_silence_is_spared_too(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.no_rate_limits = false;
        settings.limits.silence_timeout = "45s".parse().unwrap();
    })
    .await;
    let Duel { id, seats: [mut ready, silent], .. } = waiting(&world).await;
    world.advance(30);
    ready.ok(json!({"type": "ping"})).await;
    ready.unread.clear();
    world.advance(15);
    ready.take("presence", |push| push["online"] == json!([true, false])).await;
    assert_eq!(leave(&world, &mut ready, &id, &silent.user).await, json!(["not_ready", false, false]));

    let Duel { id, seats: [mut ready, broken], .. } = waiting(&world).await;
    world.advance(1);
    ready.unread.clear();
    let user = broken.user.clone();
    drop(broken);
    ready.take("presence", |push| push["online"] == json!([true, false])).await;
    world.advance(10);
    assert_eq!(leave(&world, &mut ready, &id, &user).await, json!(["not_ready", false, false]));
}
