//! Spectators are led from a match to its rematch.

use crate::support::*;

on_every_backend!(
    spectators_hear_of_a_rematch_once_unless_they_have_left,
    a_watch_names_the_rematch_before_its_reply,
    a_socket_remembers_its_latest_ended_matches_beyond_any_cap,
);

fn ping() -> Value {
    json!({"type": "ping"})
}

fn times_told(socket: &Socket) -> usize {
    socket.transcript.iter().filter(|message| message["type"] == "rematch_started").count()
}

/// Starts the rematch, and returns the push that tells of it.
async fn start_rematch(duel: &mut Duel) -> Value {
    duel.act(0, json!({"type": "rematch"})).await;
    let rematch = duel.act(1, json!({"type": "rematch"})).await["match"].take();
    json!({"type": "rematch_started", "match": duel.id, "rematch": rematch})
}

/// With no periodic pass to make up for a notice that was never sent.
async fn world_of_notices(backend: Backend) -> World {
    World::with(backend, |settings| {
        settings.timing.reconcile = "1h".parse().unwrap();
        settings.limits.watches_per_socket = 1.try_into().unwrap();
    })
    .await
}

async fn spectators_hear_of_a_rematch_once_unless_they_have_left(backend: Backend) {
    let world = world_of_notices(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await.started().await;
    // Two of each kind, so that in a cluster each node has one.
    let mut early = [world.guest().await, world.guest().await];
    let mut late = [world.guest().await, world.guest().await];
    let mut leavers = [world.guest().await, world.guest().await];
    for socket in early.iter_mut().chain(&mut leavers) {
        socket.ok(duel.command("watch")).await;
    }
    duel.resign(0).await;
    for socket in &mut leavers {
        socket.event_of(&duel.id, "ended").await;
        socket.ok(duel.command("unwatch")).await;
    }
    for socket in &mut late {
        // Watching twice is still one watch.
        socket.ok(duel.command("watch")).await;
        socket.ok(duel.command("watch")).await;
    }
    duel.act(0, json!({"type": "watch"})).await;

    let push = start_rematch(&mut duel).await;
    for socket in early.iter_mut().chain(&mut late) {
        assert_eq!(socket.pushed("rematch_started").await, push);
        assert_eq!(socket.events(&duel.id).last().unwrap()["kind"], "ended");
        socket.ok(json!({"type": "watch", "match": push["rematch"]})).await;
        assert_eq!(times_told(socket), 1);
    }
    for socket in leavers.iter_mut().chain(&mut duel.seats) {
        socket.ok(ping()).await;
        assert_eq!(times_told(socket), 0);
    }
}

async fn a_watch_names_the_rematch_before_its_reply(backend: Backend) {
    let world = world_of_notices(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await;
    duel.resign(0).await;
    let push = start_rematch(&mut duel).await;
    let watch = duel.command("watch");
    for socket in [&mut world.guest().await, &mut duel.seats[0]] {
        for times in 1..=2 {
            socket.ok(watch.clone()).await;
            assert_eq!(times_told(socket), times);
            assert_eq!(socket.pushed("rematch_started").await, push);
        }
    }
}

async fn a_socket_remembers_its_latest_ended_matches_beyond_any_cap(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.limits.watches_per_socket = 1.try_into().unwrap();
        settings.limits.spectators_per_match = 1.try_into().unwrap();
    })
    .await;
    let mut spectators = [world.guest().await, world.guest().await, world.guest().await];
    let mut duels = Vec::new();
    for _ in 0..5 {
        let mut duel = Duel::in_room(&world, json!({})).await;
        spectators[0].ok(duel.command("watch")).await;
        duel.resign(0).await;
        spectators[0].event_of(&duel.id, "ended").await;
        for socket in &mut spectators[1..] {
            socket.ok(duel.command("watch")).await;
        }
        duels.push(duel);
    }
    // An ended match can be watched at the cap on live ones.
    let live = Duel::in_room(&world, json!({})).await;
    spectators[0].ok(live.command("watch")).await;
    let mut other = world.guest().await;
    other.ok(Duel::in_room(&world, json!({})).await.command("watch")).await;
    other.ok(duels[0].command("watch")).await;

    let forgotten = start_rematch(&mut duels[0]).await;
    assert_eq!(other.pushed("rematch_started").await, forgotten);
    for duel in &mut duels[1..] {
        let push = start_rematch(duel).await;
        for socket in &mut spectators {
            assert_eq!(socket.pushed("rematch_started").await, push);
        }
    }
}
