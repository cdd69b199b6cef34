//! The route between two NATS servers is cut, while every node still has its own NATS and the database.

use nix::sys::signal::Signal::SIGKILL;

use super::rig::{Cut, NatsPair, ServerConfig, ServerProcess, duel_across, is_kind, retry_until_event};
use crate::support::*;

on!([cluster]:
    a_cut_is_logged_and_costs_no_turn,
    the_smaller_side_stays_out_until_the_route_heals,
    one_of_two_equal_sides_plays_on_and_the_other_outlives_it,
    a_node_moves_to_the_nats_server_that_the_others_use,
);

const NOTICED: &str = "renews its lease but can't be reached over NATS";
const GAVE_WAY: &str = "gives way to them";
const WAITING: &str = "waiting: another node can't be reached over NATS";

/// Twice the default timings, so that a busy machine seldom looks like an outage.
fn node(database: &Database, nats_url: &str) -> ServerConfig {
    ServerConfig::to(&database.url).set("nats.url", nats_url).set("timing.outage", "6s").set("timing.lease", "10s")
}

async fn plays_across(servers: [&ServerProcess; 2]) {
    let mut duel = duel_across(servers).await;
    duel.fire(0, false).await;
    assert_eq!(duel.latest().await["kind"], "fired");
}

async fn a_cut_is_logged_and_costs_no_turn(backend: Backend) {
    let (database, nats) = (Database::new(backend).await, NatsPair::new().await);
    // Nobody steps down and no command is sent, so only the cut itself can count as trouble.
    let start = async |side| node(&database, nats.url(side)).with_long_timeouts().start().await;
    let servers = [start(0).await, start(1).await];
    let guest = async |server: &ServerProcess| Socket::sign_in(server.address(), &server.http().guest().await).await;
    let players = [guest(&servers[0]).await, guest(&servers[1]).await];
    let mut duel = Duel::hosted(players, json!({"timer": 10})).await.started().await;
    let fire = duel.aim(0, true).await;

    nats.cut(Cut::Reset);
    for server in &servers {
        server.logs(NOTICED).await;
    }
    assert_eq!(duel.next_event().await["kind"], "resumed");
    nats.heal();
    for server in &servers {
        server.logs("can be reached over NATS again").await;
    }
    assert_eq!(duel.outcome(0, fire).await, "ok");
}

async fn the_smaller_side_stays_out_until_the_route_heals(backend: Backend) {
    let (database, nats) = (Database::new(backend).await, NatsPair::new().await);
    let start = async |side| node(&database, nats.url(side)).start().await;
    let (mut alone, pair) = (start(0).await, [start(1).await, start(1).await]);
    // The node that will be cut off runs the match.
    let mut duel = duel_across([&pair[0], &alone]).await;
    let fire = duel.aim(0, true).await;

    nats.cut(Cut::Silence);
    assert_eq!(duel.seats[1].closed().await, 1012);
    alone.logs(GAVE_WAY).await;
    retry_until_event(pair[1].address(), &duel.seats[0].user, &[fire], is_kind("fired")).await;
    plays_across([&pair[0], &pair[1]]).await;

    // For longer than a lease, in which it asks to join many times.
    let beats = database.count("SELECT min(beat) FROM nodes").await;
    eventually("heartbeats", async || {
        assert!(!alone.is_ready().await);
        database.count("SELECT min(beat) FROM nodes").await > beats + 22
    })
    .await;
    assert!(alone.log().contains(WAITING) && !alone.log().contains("serving again"));
    assert!(pair.iter().all(|server| server.log().contains(NOTICED) && !server.log().contains(GAVE_WAY)));

    nats.heal();
    alone.ready().await;
    plays_across([&alone, &pair[0]]).await;
}

async fn one_of_two_equal_sides_plays_on_and_the_other_outlives_it(backend: Backend) {
    let (database, nats) = (Database::new(backend).await, NatsPair::new().await);
    let mut servers = [node(&database, nats.url(0)).start().await, node(&database, nats.url(1)).start().await];
    nats.cut(Cut::Reset);
    eventually("one to wait", async || servers.iter().any(|server| server.log().contains(WAITING))).await;
    servers.sort_by_key(|server| server.log().contains(GAVE_WAY));
    let [stayed, left] = &mut servers;
    plays_across([&*stayed; 2]).await;
    assert!(!stayed.log().contains(GAVE_WAY) && !left.is_ready().await);

    stayed.stop(SIGKILL).await;
    left.ready().await;
    plays_across([&*left; 2]).await;
}

async fn a_node_moves_to_the_nats_server_that_the_others_use(backend: Backend) {
    let (database, nats) = (Database::new(backend).await, NatsPair::new().await);
    nats.cut(Cut::Reset);
    let first = node(&database, nats.url(1)).start().await;
    // It picks among its URLs at random, so most likely it starts on the wrong side.
    let urls = [0, 0, 0, 1].map(|side| nats.url(side)).join(",");
    plays_across([&first, &node(&database, &urls).start().await]).await;
}
