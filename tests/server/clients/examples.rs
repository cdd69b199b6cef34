//! The example bots, set on each other.

use std::net::SocketAddr;

use tokio::process::{Child, Command};

use super::relay::{Fault, Relay};
use crate::support::*;

pub const NAMES: [&str; 2] = ["py_bot", "js_bot"];

fn start_both(address: SocketAddr, ruleset: &str, password: &str) -> [Child; 2] {
    let mut python = Command::new(repository_file(".venv/bin/python"));
    let mut node = Command::new("node");
    python.arg(repository_file("examples/bot.py"));
    node.arg("--experimental-websocket").arg(repository_file("examples/bot.js"));
    [(python, NAMES[0]), (node, NAMES[1])].map(|(mut command, name)| {
        command.args([&format!("http://{address}"), name, ruleset]);
        spawn(command.env("DEEPSIX_PASSWORD", password).env("no_proxy", "*"))
    })
}

/// Checks that each bot's report agrees with the server's record of its latest match, and returns that.
pub async fn reported_match(world: &World, bots: [Child; 2]) -> Value {
    let mut latest = Value::Null;
    for (bot, name) in bots.into_iter().zip(NAMES) {
        let (succeeded, printed) = finished(bot).await;
        assert!(succeeded && printed.contains("The opponent's seal holds."), "{name}: {printed}");
        latest = world.http().get(&format!("/players/{name}/matches")).await["matches"][0].take();
        let winner = latest["winner"].as_u64().map(|seat| &latest["players"][seat as usize]["name"]);
        let result = winner.map_or("Nobody won", |winner| if winner == name { "Won" } else { "Lost" });
        assert!(printed.contains(&format!("{result} match {}", latest["id"].as_str().unwrap())), "{name}: {printed}");
    }
    latest
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Python and Node: run scripts/test"]
async fn they_register_and_play_every_ranked_set() {
    let world = World::start(Backend::Sqlite).await;
    for ruleset in ["classic", "ten_ships", "salvo", "advanced"] {
        let played = reported_match(&world, start_both(world.address(), ruleset, PASSWORD)).await;
        assert_eq!((&played["ruleset"], &played["players"][0]["bot"]), (&json!(ruleset), &json!(true)));
        world.advance(1);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Python and Node: run scripts/test"]
async fn they_carry_on_with_a_match_under_way() {
    let world = World::start(Backend::Sqlite).await;
    let players = [world.bot(NAMES[0]).await, world.bot(NAMES[1]).await];
    let mut duel = Duel::queued(players, "salvo").await.started().await;
    for _ in 0..3 {
        duel.step(0).await;
    }
    assert_eq!(reported_match(&world, start_both(world.address(), "salvo", PASSWORD)).await["id"], duel.id);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Python and Node: run scripts/test"]
async fn they_report_a_broken_seal_and_a_refusal() {
    let world = World::start(Backend::Sqlite).await;
    let relay = Relay::to(world.address()).await;
    relay.inject(Fault::ForgeSeals);
    for (ruleset, password, cause) in [
        ("salvo", PASSWORD, "seal is broken"),
        ("salvo", "a wrong password", "password"),
        ("boxed", PASSWORD, "ruleset"),
    ] {
        for bot in start_both(relay.address, ruleset, password) {
            let (succeeded, printed) = finished(bot).await;
            assert!(!succeeded && printed.contains(cause), "{printed}");
        }
    }
}
