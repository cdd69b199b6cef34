//! How nodes share matches, and keep each other from doing harm.

use nix::sys::signal::Signal::{SIGCONT, SIGSTOP};

use super::rig::{ServerConfig, ServerProcess, duel_across, is_kind, retry_until_event};
use crate::support::*;

on!([cluster]:
    the_queue_spreads_matches_over_the_nodes,
    a_time_out_waits_to_hear_that_every_node_is_sound,
    a_frozen_node_that_wakes_writes_nothing,
    a_frozen_node_that_wakes_refuses_no_good_move,
);

async fn the_queue_spreads_matches_over_the_nodes(backend: Backend) {
    // On a busy machine, shorter waves overlap, and the node that has the sockets always wins.
    let world = World::with(backend, |settings| settings.timing.pairing = "250ms".parse().unwrap()).await;
    // Everyone comes in by one node.
    let http = world.http();
    let mut duels = Vec::new();
    let guest = async || Socket::sign_in(http.address, &http.guest().await).await;
    eventually("both nodes to have matches", async || {
        duels.push(Duel::queued([guest().await, guest().await], "classic").await);
        world.database.count("SELECT count(DISTINCT owner) FROM live_matches").await == 2
    })
    .await;
}

async fn a_time_out_waits_to_hear_that_every_node_is_sound(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"timer": 10})).await.started().await;
    let heartbeats_pass = async || {
        let latest = world.database.count("SELECT max(beat) FROM nodes").await;
        let behind = format!("SELECT count(*) FROM nodes WHERE beat BETWEEN 1 AND {latest} + 3");
        eventually("heartbeats", async || world.database.count(&behind).await == 0).await;
    };
    // A third node, which stalls just before the deadline.
    heartbeats_pass().await;
    world
        .database
        .run("INSERT INTO nodes (id, lone, beat, schema_version) VALUES (gen_random_uuid(), FALSE, -1, 9999)")
        .await;
    heartbeats_pass().await;
    world.advance(10);
    heartbeats_pass().await;

    world.database.run("UPDATE nodes SET beat = 0, troubles = 1 WHERE beat = -1").await;
    assert_eq!(duel.next_event().await["kind"], "resumed");
}

/// The worst case, which wakes with no idea that time has passed. The settings are for its successor.
async fn node_to_freeze(database: &Database) -> (ServerProcess, ServerConfig) {
    let config = ServerConfig::to(&database.url).set("nats.url", &service("DEEPSIX_TEST_NATS"));
    (config.clone().with_long_timeouts().set("timing.heartbeat", "1m").start().await, config)
}

async fn a_frozen_node_that_wakes_writes_nothing(backend: Backend) {
    let database = Database::new(backend).await;
    let (sleeper, config) = node_to_freeze(&database).await;
    let mut duel = duel_across([&sleeper; 2]).await;
    let user = duel.seats[0].user.clone();
    let stale = duel.aim(0, false).await;
    let fresh = duel.aim(0, true).await;
    sleeper.signal(SIGSTOP);
    let asked = duel.seats[0].send(stale).await;

    let successor = config.start().await;
    let (fired, _) = retry_until_event(successor.address(), &user, &[fresh], is_kind("fired")).await;
    successor.logs("took over").await;
    sleeper.signal(SIGCONT);
    // A shot that the successor passed on during the freeze may be refused first. The waker then passes this one back.
    let reply = duel.seats[0].reply(asked).await;
    assert!(reply["code"] == "unavailable" || reply["code"] == "stale_step", "{reply}");
    assert_eq!(duel.seats[1].event_of(&duel.id, "fired").await, fired);
}

async fn a_frozen_node_that_wakes_refuses_no_good_move(backend: Backend) {
    let database = Database::new(backend).await;
    let (sleeper, config) = node_to_freeze(&database).await;
    let mut duel = duel_across([&sleeper; 2]).await;
    let user = duel.seats[0].user.clone();
    let miss = duel.aim(0, false).await;
    sleeper.signal(SIGSTOP);

    let successor = config.start().await;
    successor.logs("took over").await;
    retry_until_event(successor.address(), &user, &[miss], is_kind("fired")).await;
    sleeper.signal(SIGCONT);
    // For all that the waker knows, it is still the first player's turn.
    assert_eq!(duel.outcome(1, json!({"type": "fire", "step": 0, "shots": [{"at": "A1"}]})).await, "ok");
}
