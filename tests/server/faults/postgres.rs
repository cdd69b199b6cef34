//! Postgres comes late, hangs, drops connections, and loses replies.

use deepsix_server::settings::Secret;
use nix::sys::signal::Signal::SIGTERM;

use super::rig::{Loss, Proxy, ServerConfig, Written, duel_across};
use crate::support::*;

on!([postgres, cluster]:
    a_move_whose_reply_is_lost_counts_once,
    a_start_and_a_result_whose_replies_are_lost_count_once,
    a_broken_connection_spares_the_turn_and_later_time_outs_stand,
);
on!([postgres]:
    a_server_waits_for_its_database_and_says_so,
    a_server_lets_go_of_a_standby,
    sigterm_does_not_wait_for_a_hung_database,
    a_node_without_a_lease_writes_nothing,
);

async fn behind_a_proxy(backend: Backend) -> (World, Proxy) {
    let database = Database::new(backend).await;
    let proxy = Proxy::before(&database.url).await;
    (World::on(database, backend, |settings| settings.database.url = Secret::new(&proxy.url)).await, proxy)
}

async fn a_move_whose_reply_is_lost_counts_once(backend: Backend) {
    let (world, proxy) = behind_a_proxy(backend).await;
    let mut duel = Duel::in_room(&world, json!({"timer": 10})).await.started().await;
    let fire = duel.aim(0, true).await;

    let _lost = proxy.lose_reply(Written::Moves, Loss::Reset);
    assert_eq!(duel.outcome(0, fire.clone()).await, "unavailable");
    assert_eq!(duel.next_event().await["kind"], "fired");
    assert_eq!(duel.next_event().await["deadline"], world.now() + 30_000);
    assert_eq!(duel.outcome(0, fire).await, "stale_step");
    let told = async || world.database.count("SELECT max(troubles) FROM nodes").await > 0;
    eventually("the node to tell the others of its trouble", told).await;
    assert_eq!(duel.finish(0).await["winner"], 0);
}

async fn a_start_and_a_result_whose_replies_are_lost_count_once(backend: Backend) {
    let (world, proxy) = behind_a_proxy(backend).await;
    let mut players = [world.account("Ada").await, world.account("Bo").await];
    let room = players[0].ok(json!({"type": "room_create"})).await;
    let join = json!({"type": "room_join", "code": room["code"]});
    let _lost = proxy.lose_reply(Written::Transaction, Loss::Reset);
    assert_eq!(players[1].outcome(join.clone()).await, "unavailable");
    assert_eq!(players[1].outcome(join).await, "not_found");
    let mut duel = Duel::once_paired(players).await.started().await;
    duel.resign(0).await;

    let mut duel = Duel::queued(duel.seats, "classic").await.started().await;
    let _lost = proxy.lose_reply(Written::Transaction, Loss::Reset);
    assert_eq!(duel.outcome(0, json!({"type": "resign"})).await, "unavailable");
    for seat in &mut duel.seats {
        assert_eq!(seat.event_of(&duel.id, "ended").await["ratings"][1]["after"], 1662.31);
        seat.activity(None).await;
    }
    assert_eq!(duel.outcome(0, json!({"type": "resign"})).await, "wrong_phase");
    assert_eq!(world.database.count("SELECT count(*) FROM ratings WHERE games = 1").await, 2);
    assert_eq!(world.database.count("SELECT count(*) FROM matches").await, 2);
}

async fn a_broken_connection_spares_the_turn_and_later_time_outs_stand(backend: Backend) {
    let (world, proxy) = behind_a_proxy(backend).await;
    let mut duel = Duel::in_room(&world, json!({"timer": 10})).await.started().await;
    duel.latest().await;
    within("a heartbeat", proxy.lose_reply(Written::Heartbeat, Loss::Reset)).await.unwrap();

    world.advance(10);
    assert_eq!(duel.next_event().await["kind"], "resumed");
    world.advance(30);
    let mut next = duel.next_event().await;
    // Another node's news of the same trouble may spare one more.
    if next["kind"] == "resumed" && backend == Backend::Cluster {
        world.advance(30);
        next = duel.next_event().await;
    }
    assert_eq!(next["kind"], "timed_out");
}

async fn a_server_waits_for_its_database_and_says_so(backend: Backend) {
    let database = Database::new(backend).await;
    let proxy = Proxy::before(&database.url).await;
    proxy.point_at(None);
    let config = ServerConfig::to(&proxy.url);
    let [mut waiting, mut stopped] = [config.spawn(), config.spawn()];
    let mut hasty = config.set("database.wait", "100ms").spawn();
    assert_eq!(hasty.exit_code().await, Some(1));
    assert!(hasty.log().contains("can't use the Postgres database"), "{}", hasty.log());
    for server in [&waiting, &stopped] {
        server.logs("waiting up to 2m for the Postgres database").await;
    }
    stopped.stop(SIGTERM).await;

    proxy.point_at(Some(&database.url));
    waiting.ready().await;
}

async fn a_server_lets_go_of_a_standby(backend: Backend) {
    let database = Database::new(backend).await;
    let mut server = ServerConfig::to(&database.url).start().await;
    // Only connections opened from then on take the setting, as when a name moves to another host.
    let set_read_only = async |value: &str| {
        let name = database.url.rsplit('/').next().unwrap();
        let sql =
            format!("BEGIN READ WRITE; ALTER DATABASE {name} SET default_transaction_read_only = {value}; COMMIT");
        database.run(&sql).await;
    };
    set_read_only("on").await;
    let others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
    database.run(&format!("SELECT pg_terminate_backend(pid) FROM {others}")).await;
    eventually("the server to give up", async || !server.is_ready().await).await;

    set_read_only("off").await;
    server.ready().await;
    server.http().guest().await;
}

async fn sigterm_does_not_wait_for_a_hung_database(backend: Backend) {
    let database = Database::new(backend).await;
    let proxy = Proxy::before(&database.url).await;
    let mut server = ServerConfig::to(&proxy.url).with_long_timeouts().start().await;
    let mut duel = duel_across([&server; 2]).await;
    proxy.hang();

    let signalled = std::time::Instant::now();
    server.stop(SIGTERM).await;
    println!("stopped {:.1?} after SIGTERM, with the database hung", signalled.elapsed());
    assert_eq!(duel.seats[0].closed().await, 1012);
    assert!(server.log().contains("could not release the lease"));
}

async fn a_node_without_a_lease_writes_nothing(backend: Backend) {
    // It never looks at its lease, so only the store can stop it.
    let world = World::with(backend, |settings| {
        let timing = &mut settings.timing;
        timing.heartbeat = "1h".parse().unwrap();
        timing.outage = "4h".parse().unwrap();
        timing.lease = "5h".parse().unwrap();
    })
    .await;
    let mut duel = Duel::in_room(&world, json!({"timer": 10})).await.started().await;
    eventually("the first heartbeat", async || world.database.count("SELECT beat FROM nodes").await > 0).await;
    world.database.run("DELETE FROM nodes").await;

    let fire = duel.aim(0, true).await;
    assert_eq!(duel.outcome(0, fire).await, "unavailable");
    assert_eq!(world.database.count("SELECT seq FROM live_matches").await as u64, duel.seq);
}
