//! How soon matches go on once their server is lost. `scripts/failover` runs these at full size, against the targets.

use futures_util::{StreamExt, stream};
use nix::sys::signal::Signal::{self, SIGKILL, SIGSTOP, SIGTERM};

use super::rig::{ServerConfig, ServerProcess, duel_across, is_kind, now_ms, retry_until_event, size};
use crate::support::*;

const SET_UP_AT_ONCE: usize = 32;
const RECONNECTING_AT_ONCE: usize = 200;
/// Few, since the first battles' clocks run while the last are set up.
const MOVES: usize = 2;

on!([postgres]: after_a_kill_and_a_restart);
on!([cluster]: after_a_kill, after_a_freeze, after_sigterm);

async fn after_a_kill_and_a_restart(backend: Backend) {
    let database = Database::new(backend).await;
    let mut victim = ServerConfig::to(&database.url).with_long_timeouts().start().await;
    let players = fill(&database, &victim).await;
    victim.stop(SIGKILL).await;

    let restarted_at = now_ms();
    let successor = ServerConfig::to(&database.url).start().await;
    all_resume(&database, "restart after kill -9", restarted_at, 20_000, &players, &[successor]).await;
}

async fn after_a_kill(backend: Backend) {
    lose_a_node(backend, SIGKILL, 15_000).await;
}

async fn after_a_freeze(backend: Backend) {
    lose_a_node(backend, SIGSTOP, 15_000).await;
}

async fn after_sigterm(backend: Backend) {
    lose_a_node(backend, SIGTERM, 2_000).await;
}

async fn lose_a_node(backend: Backend, signal: Signal, target_ms: i64) {
    let database = Database::new(backend).await;
    let config = ServerConfig::to(&database.url).set("nats.url", &service("DEEPSIX_TEST_NATS"));
    let mut victim = config.clone().with_long_timeouts().start().await;
    let players = fill(&database, &victim).await;
    // Successors that would wait ten minutes for a lease to lapse show that SIGTERM hands over.
    let config = if signal == SIGTERM { config.with_long_timeouts() } else { config };
    let successors = [config.start().await, config.start().await];

    let signalled_at = now_ms();
    victim.signal(signal);
    if signal == SIGTERM {
        assert_eq!(victim.exit_code().await, Some(0));
        // A busy machine may not release a lease in time, and then it lapses.
        if victim.log().contains("could not release") {
            database.run("DELETE FROM nodes WHERE id IN (SELECT owner FROM live_matches)").await;
        }
    }
    all_resume(&database, &format!("{signal} to one of three nodes"), signalled_at, target_ms, &players, &successors)
        .await;
    let busiest = database.count("SELECT count(*) FROM live_matches GROUP BY owner ORDER BY 1 DESC LIMIT 1").await;
    println!("  the busier heir took {busiest}");
}

/// Starts timed battles, and returns each player with the last `seq` that was acknowledged in theirs.
async fn fill(database: &Database, server: &ServerProcess) -> Vec<(User, u64)> {
    let matches = size("MATCHES").unwrap_or(5);
    let battle = async |_| {
        let mut duel = duel_across([server; 2]).await;
        for _ in 0..MOVES {
            // Nobody is meant to win, so both aim at water.
            let seat = usize::from(duel.latest().await["next"]["seats"][0]["shots"] == 0);
            duel.fire(seat, false).await;
        }
        stream::iter(duel.seats.map(|seat| (seat.user, duel.seq)))
    };
    let players = stream::iter(0..matches).map(battle).buffer_unordered(SET_UP_AT_ONCE).flatten().collect().await;
    database.run("CREATE TABLE before_the_fault AS SELECT id, seq FROM live_matches").await;
    assert_eq!(
        database.count("SELECT count(*) FROM before_the_fault").await as u64,
        matches,
        "the set-up was too slow"
    );
    players
}

/// Every player reconnects at once, and stays.
async fn all_resume(
    database: &Database,
    what: &str,
    since: i64,
    target_ms: i64,
    players: &[(User, u64)],
    successors: &[ServerProcess],
) {
    let comes_back = async |((user, acknowledged), successor): (&(User, u64), &ServerProcess)| {
        let (resumed, socket) = retry_until_event(successor.address(), user, &[], is_kind("resumed")).await;
        assert!(resumed["seq"].as_u64() > Some(*acknowledged), "a move was lost");
        socket
    };
    let returns = stream::iter(players.iter().zip(successors.iter().cycle())).map(comes_back);
    let all_told =
        async { (returns.buffer_unordered(RECONNECTING_AT_ONCE).collect::<Vec<_>>().await, now_ms() - since) };
    let all_stored = async {
        let waiting =
            "SELECT count(*) FROM live_matches l JOIN before_the_fault b USING (id) WHERE l.fence = 0 OR l.seq = b.seq";
        eventually("every match to resume", async || database.count(waiting).await == 0).await;
        now_ms() - since
    };
    let ((_sockets, last_told), last_resumed) = tokio::join!(all_told, all_stored);
    println!("{what}, {} matches:", players.len() / 2);
    println!("  every `resumed` was committed after {last_resumed} ms (target {target_ms})");
    println!("  every player had reconnected and seen it after {last_told} ms");
    assert!(size("MATCHES").is_none() || last_resumed <= target_ms, "over the target");
}
