//! The battle that `scripts/check-image` plays in a container. Run without one, it tries the binary itself.

use nix::sys::signal::Signal;
use tokio::process::Command;

use super::*;

async fn play_across_a_restart(address: SocketAddr, restart: impl AsyncFnOnce() -> SocketAddr) {
    assert!(Http::new(address).request("GET", "/").send().await.unwrap().text().await.unwrap().contains("<title>"));
    let mut duel = ranked_duel(address, ["Ada", "Bo"]).await;
    for _ in 0..6 {
        duel.step(0).await;
    }
    duel.latest().await;
    let (address, close_code) = tokio::join!(restart(), duel.seats[0].closed());
    assert_eq!(close_code, 1012);

    rejoin(&mut duel, address).await;
    let ended = duel.finish(0).await;
    assert_eq!((&ended["reason"], &ended["ratings"][0]["after"]), (&json!("sunk"), &json!(1662.31)));
    assert_replay_verifies(&Http::new(address), &duel.id).await;
}

#[tokio::test]
async fn a_ranked_match_outlasts_a_restart() {
    if let (Ok(address), Ok(restart)) = (std::env::var("DEEPSIX_TEST_ADDRESS"), std::env::var("DEEPSIX_TEST_RESTART")) {
        let ready = async || {
            eventually("the server", async || CommandOutput::of(deepsix().args(["health", &address])).await.code == 0)
                .await;
            address.parse().unwrap()
        };
        let restart = async || {
            let output = CommandOutput::of(Command::new("sh").args(["-c", &restart])).await;
            assert_eq!(output.code, 0, "{output:?}");
            ready().await
        };
        return play_across_a_restart(ready().await, restart).await;
    }
    let database = Database::new(Backend::Sqlite).await;
    let mut server = Process::spawn(&mut serve(&database.url));
    let address = server.ready().await;
    let restart = async || {
        server.signal(Signal::SIGTERM);
        assert_eq!(server.exited().await.0, Some(0));
        server = Process::spawn(&mut serve(&database.url));
        server.ready().await
    };
    play_across_a_restart(address, restart).await;
}
