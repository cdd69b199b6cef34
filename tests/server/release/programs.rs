//! The release's example bots and files of settings work unedited.

use std::{collections::BTreeSet, fs, net::SocketAddr};

use deepsix_protocol::SignUp;
use tokio::process::{Child, Command};

use super::released_file;
use crate::support::*;

const DAY: i64 = 86_400;
const NAMES: [&str; 2] = ["py_bot", "js_bot"];

/// Checks that each bot's report agrees with the server's record of its latest match, and returns that.
async fn reported_match(world: &World, bots: [Child; 2]) -> Value {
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

fn start_bots(address: SocketAddr, ruleset: &str) -> [Child; 2] {
    let mut python = Command::new(repository_file(".venv/bin/python"));
    python.arg(released_file("examples/bot.py"));
    let mut node = Command::new("node");
    node.arg("--experimental-websocket").arg(released_file("examples/bot.js"));
    [(python, NAMES[0]), (node, NAMES[1])].map(|(mut command, name)| {
        command.args([&format!("http://{address}"), name, ruleset]);
        spawn(command.env("DEEPSIX_PASSWORD", PASSWORD).env("no_proxy", "*"))
    })
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Python and Node: run scripts/test"]
async fn the_bots_register_and_play_every_ranked_set() {
    let world = World::start(Backend::Sqlite).await;
    for ruleset in ["classic", "ten_ships", "salvo", "advanced"] {
        assert_eq!(reported_match(&world, start_bots(world.address(), ruleset)).await["ruleset"], ruleset);
        world.advance(1);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Python and Node: run scripts/test"]
async fn the_bots_carry_on_with_a_match_under_way() {
    let world = World::start(Backend::Sqlite).await;
    let mut duel = Duel::queued([world.bot(NAMES[0]).await, world.bot(NAMES[1]).await], "salvo").await.started().await;
    duel.step(0).await;
    assert_eq!(reported_match(&world, start_bots(world.address(), "salvo")).await["id"], duel.id);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Python and Node: run scripts/test"]
async fn the_bots_sign_in_while_sign_up_is_closed() {
    let mut world = World::start(Backend::Sqlite).await;
    for name in NAMES {
        world.bot(name).await;
    }
    world.settings.accounts.sign_up = SignUp::Closed;
    world.settings.accounts.guests = false;
    world.restart().await;
    let newcomer = json!({"name": "new_bot", "password": PASSWORD, "bot": true});
    assert_eq!(world.http().error("POST", "/accounts", newcomer).await, "403 sign_up_closed");
    reported_match(&world, start_bots(world.address(), "salvo")).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_server_runs_on_the_settings() {
    let database = Database::new(Backend::Sqlite).await;
    let settings = released_file("config/deepsix.toml");
    let checked = CommandOutput::of(deepsix().arg("check-config").arg(&settings).current_dir(&database.folder)).await;
    assert_eq!(checked.code, 0, "{checked:?}");

    let mut server = Process::spawn(serve(&database.url).arg("--config").arg(&settings));
    let address = server.ready().await;
    let player = async |name| Socket::sign_in(address, &Http::new(address).account(name).await).await;
    let mut duel = Duel::queued([player("first").await, player("second").await], "classic").await.started().await;
    assert!(duel.finish(0).await["ratings"].is_array());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn every_stage_is_listed_and_every_twist_starts() {
    let path = released_file("config/modes.toml");
    let text = fs::read_to_string(&path).unwrap();
    let in_the_file: BTreeSet<_> =
        text.lines().filter_map(|line| line.strip_prefix("name = ")).map(String::from).collect();
    let world = World::with(Backend::Sqlite, |settings| settings.modes_file = Some(path)).await;

    let stages = world.http().get("/campaign").await["stages"].take();
    let mut served: BTreeSet<_> = stages.as_array().unwrap().iter().map(|stage| stage["name"].to_string()).collect();
    let mut socket = world.guest().await;
    for _ in text.matches("[[twists]]") {
        let id = socket.start(json!({"type": "daily_start"})).await;
        served.insert(socket.event(&id, 1).await["title"].to_string());
        socket.ok(json!({"type": "resign", "match": id})).await;
        world.advance(DAY);
    }
    assert_eq!(served, in_the_file);
}
