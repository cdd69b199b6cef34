//! A server without NATS: signals, rivals and its disk.

use nix::sys::signal::Signal::{SIGINT, SIGKILL, SIGTERM};

use super::rig::{ServerConfig, duel_across};
use crate::support::*;

on!([sqlite, postgres]: a_battle_outlives_sigterm_ctrl_c_and_sigkill);

async fn a_battle_outlives_sigterm_ctrl_c_and_sigkill(backend: Backend) {
    let database = Database::new(backend).await;
    let mut server = ServerConfig::to(&database.url).with_long_timeouts().start().await;
    let mut duel = duel_across([&server; 2]).await;
    for (signal, close_code) in [(SIGTERM, 1012), (SIGINT, 1012), (SIGKILL, 1006)] {
        duel.fire(0, true).await;
        let last_move = duel.latest().await;
        server.stop(signal).await;
        assert_eq!(duel.seats[0].closed().await, close_code);
        if backend == Backend::Postgres && (signal == SIGKILL || server.log().contains("could not release")) {
            // Stands in for the lease's lapse, which would take ten minutes.
            database.run("DELETE FROM nodes").await;
        }

        server.respawn();
        server.ready().await;
        for seat in &mut duel.seats {
            *seat = Socket::sign_in(server.address(), &seat.user).await;
        }
        assert_eq!(duel.latest().await, last_move);
        let resumed = duel.next_event().await;
        assert_eq!((&resumed["kind"], &resumed["next"]["seats"]), (&json!("resumed"), &last_move["next"]["seats"]));
        assert_eq!(resumed["deadline"], resumed["time"].as_i64().unwrap() + 80_000);
    }
    assert_eq!(duel.finish(0).await["winner"], 0);
}

#[tokio::test]
async fn a_second_server_on_a_sqlite_file_refuses_to_start() {
    let database = Database::new(Backend::Sqlite).await;
    let config = ServerConfig::to(&database.url).with_long_timeouts();
    let first = config.start().await;
    let mut duel = duel_across([&first; 2]).await;

    let mut second = config.spawn();
    assert_eq!(second.exit_code().await, Some(1));
    assert!(second.log().contains("another Deepsix server is running on it"), "{}", second.log());
    assert_eq!(duel.finish(0).await["winner"], 0);
}

#[tokio::test]
#[ignore = "needs Postgres and NATS: run scripts/test"]
async fn a_second_server_on_postgres_waits_until_the_first_has_gone() {
    let database = Database::new(Backend::Postgres).await;
    let config = ServerConfig::to(&database.url).with_long_timeouts();
    let mut first = config.start().await;
    let mut duel = duel_across([&first; 2]).await;

    let mut second = config.spawn();
    let mut clustered = config.set("nats.url", &service("DEEPSIX_TEST_NATS")).spawn();
    for rival in [&second, &clustered] {
        rival.logs("another server holds this database").await;
    }
    duel.fire(0, true).await;
    assert_eq!(database.count("SELECT max(fence) FROM live_matches").await, 0, "a rival loaded the match");

    clustered.stop(SIGTERM).await;
    first.stop(SIGTERM).await;
    if first.log().contains("could not release") {
        database.run("DELETE FROM nodes").await;
    }
    second.ready().await;
    Socket::sign_in(second.address(), &duel.seats[0].user).await.event_of(&duel.id, "resumed").await;
}

/// A limit on file size fails every write as a full disk does, and needs no privilege.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_under_sqlite_is_an_outage_like_any_other() {
    use super::rig::{is_kind, retry_until_event};

    let database = Database::new(Backend::Sqlite).await;
    let mut first = ServerConfig::to(&database.url).with_long_timeouts().start().await;
    let mut duel = duel_across([&first; 2]).await;
    let fire = duel.aim(0, true).await;
    let user = duel.seats[0].user.clone();
    first.stop(SIGTERM).await;

    let mut shell = tokio::process::Command::new("sh");
    shell.env_clear().kill_on_drop(true).args(["-c", r#"trap "" XFSZ; exec "$0" "$@""#]).arg(binary());
    let mut server = Process::spawn(shell.args(["--listen", "127.0.0.1:0", "--database-url", &database.url]));
    let address = server.ready().await;
    let pid = server.child.id().unwrap() as i32;
    let (_, hard) = rlimit::Resource::FSIZE.get().unwrap();
    let allow = |bytes| rlimit::prlimit(pid, rlimit::Resource::FSIZE, Some((bytes, hard)), None).unwrap();
    let (first_resumed, mut socket) = retry_until_event(address, &user, &[], is_kind("resumed")).await;

    allow(0);
    socket.send(fire.clone()).await;
    assert_eq!(socket.closed().await, 1012);
    assert!(socket.transcript.iter().all(|message| message["id"].is_null() || message["code"] == "unavailable"));
    server.logged("closing all sockets to recover").await;
    let readiness = async || Http::new(address).request("GET", "/readyz").send().await.unwrap().status();
    eventually("/readyz to fail", async || readiness().await == 503).await;

    allow(hard);
    let (next, _) =
        retry_until_event(address, &user, &[], |event| event["seq"].as_u64() > first_resumed["seq"].as_u64()).await;
    assert_eq!(next["kind"], "resumed");
    retry_until_event(address, &user, &[fire], is_kind("fired")).await;
}
