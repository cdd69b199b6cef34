//! `deepsix play`, with its input scripted.

use std::{ffi::OsStr, io::Write};

use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::relay::{Fault, Relay};
use crate::support::*;

const SEAL_HOLDS: &str = "The opponent's seal holds";

fn typing(lines: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(lines.as_bytes()).unwrap();
    let mut command = deepsix();
    command.arg("play").args(arguments).stdin(file.reopen().unwrap());
    command
}

fn at_random() -> String {
    format!("\n{}", "random\n".repeat(150))
}

pub fn play_on(address: impl ToString, lines: &str, arguments: &str) -> Child {
    let mut command = typing(lines, arguments.split(' '));
    spawn(command.env("DEEPSIX_SERVER", address.to_string()).env("DEEPSIX_PASSWORD", PASSWORD))
}

pub async fn says(child: Child, should_succeed: bool, expected: &[&str]) -> String {
    let (succeeded, printed) = finished(child).await;
    assert_eq!(succeeded, should_succeed, "{printed}");
    for words in expected {
        assert!(printed.contains(words), "no {words:?} in {printed}");
    }
    printed
}

#[tokio::test]
async fn with_no_server_it_plays_the_computer_and_leaves_nothing_behind() {
    let folder = TempDir::new().unwrap();
    let mut command = typing(&at_random(), ["--level", "hard", "--rules", "quick_7"]);
    let child = spawn(command.current_dir(&folder).env("TMPDIR", folder.path()));
    let printed = says(child, true, &["You face Computer (hard) in", "sinks a", SEAL_HOLDS]).await;
    assert!(!printed.contains('\x1b'), "a pipe gets no colours");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn squares_are_typed_freely_and_a_mistake_costs_nothing() {
    let world = World::start(Backend::Sqlite).await;
    let mut host = world.guest().await;
    let room = host.ok(json!({"type": "room_create", "rules": {"grid": 7, "fleet": [3]}, "first": 1})).await;
    let lines = "g7 across\nb 2 down\n\nz9\nnonsense\na1 a2\na1\nA-1\nб 1\nв1\n";
    let child = play_on(world.address(), lines, &format!("--join {}", room["code"].as_str().unwrap().to_lowercase()));
    let id = host.paired().await;
    host.ok(json!({"type": "ready", "match": id, "layout": {"ships": [{"at": "A1", "len": 3, "dir": "across"}]}}))
        .await;

    let mistakes = ["the fleet stays as it was", "Z9", "\"nonsense\" is not a square", "name 1 square, not 2"];
    let printed =
        says(child, true, &[&mistakes[..], &["C1 sinks a cruiser", "You win (sunk).", SEAL_HOLDS]].concat()).await;
    assert!(printed.contains(" 1 · · · · · · ·                        1 X X · · · · ·"), "{printed}");
    let ended = host.event_of(&id, "ended").await;
    assert_eq!(ended["reveal"][1]["layout"]["ships"], json!([{"at": "B2", "len": 3, "dir": "down"}]));
}

#[tokio::test]
async fn two_accounts_play_a_ranked_match() {
    let world = World::start(Backend::Sqlite).await;
    world.http().account("Ada").await;
    let players = ["--name ada", "--name Bo --register"]
        .map(|who| play_on(world.address(), &at_random(), &format!("--ranked --rules salvo {who}")));
    for (child, opponent) in players.into_iter().zip(["You face Bo (1500)", "You face Ada (1500)"]) {
        says(child, true, &[opponent, "Your rating: 1500 →", SEAL_HOLDS]).await;
    }
    assert_eq!(world.database.count("SELECT count(*) FROM tokens").await, 1, "it signs out");
}

#[tokio::test]
async fn a_match_past_the_cap_on_meetings_is_said_to_be_unrated() {
    let world = World::with(Backend::Sqlite, |settings| {
        settings.no_rate_limits = false;
        settings.fair_play.rated_meetings = 1.try_into().unwrap();
    })
    .await;
    let mut duel =
        Duel::queued([world.account("Ada").await, world.account("Bo").await], "classic").await.started().await;
    duel.resign(0).await;
    let bo = duel.seat_of("Bo");
    duel.seats[bo].ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
    says(play_on(world.address(), "quit\n", "--ranked --name Ada"), true, &["unrated: you two have met too often"])
        .await;
}

#[tokio::test]
async fn a_host_is_told_the_code_and_a_guest_who_quits_resigns() {
    let world = World::start(Backend::Sqlite).await;
    let mut host = Process::spawn(&mut typing("quit\n", ["--host", "--server", &world.address().to_string()]));
    let code = loop {
        if let Some(rest) = host.printed().await.unwrap().strip_prefix("Your room's code is ") {
            break rest[..6].to_owned();
        }
    };
    let mut friend = world.guest().await;
    let id = friend.start(json!({"type": "room_join", "code": code})).await;
    assert_eq!(friend.event_of(&id, "ended").await["cause"], "resigned");
    assert_eq!(host.exited().await.0, Some(0));
}

#[tokio::test]
async fn an_account_returns_to_its_match() {
    let world = World::start(Backend::Sqlite).await;
    let first = play_on(world.address(), "\na1\nquit\n", "--name Ada --register --rules quick_7");
    says(first, true, &["The match goes on."]).await;
    let second = play_on(world.address(), &at_random(), "--name Ada");
    says(second, true, &["Carrying on", "You: A1", SEAL_HOLDS]).await;
}

#[tokio::test]
async fn a_broken_seal_is_a_failure() {
    let world = World::start(Backend::Sqlite).await;
    let relay = Relay::to(world.address()).await;
    relay.inject(Fault::ForgeSeals);
    let printed =
        says(play_on(relay.address, "\nresign\n", "--level easy"), false, &["does not agree with its seals"]).await;
    assert!(!printed.contains(SEAL_HOLDS));
}

#[tokio::test]
async fn what_keeps_it_from_starting_is_named() {
    let world = World::start(Backend::Sqlite).await;
    for (arguments, cause) in [
        ("--name Nobody", "could not sign in"),
        ("--join ZZZZZZ", "no open room has that code"),
        ("--casual --rules boxed", "classic, ten_ships, salvo, advanced"),
        ("--ranked", "--name"),
        ("--casual --or-casual", "--or-casual"),
        ("--host --rules classic,salvo", "only a queue takes several"),
        ("--host --days 3", "--name"),
        ("--host --days 2 --name Ada", "1, 3 or 7"),
        ("--casual --days 3 --name Ada", "--host"),
        ("--casual --listed", "--listed"),
        ("--lobby --meanwhile", "--casual"),
        ("--challenge Nemo", "no player is named Nemo"),
    ] {
        says(play_on(world.address(), "", arguments), false, &[cause]).await;
    }
    says(spawn(&mut typing("", ["--host"])), false, &["--server"]).await;
}

#[tokio::test]
async fn a_refund_is_told() {
    let world = World::start(Backend::Sqlite).await;
    let cheat = world.http().account("Cheat").await;
    world.beat(&cheat, &world.http().account("Ada").await, "classic").await;
    world.moderation().await.refund_opponents_of(cheat.id.parse().unwrap(), None).await.unwrap();
    let child = play_on(world.address(), &at_random(), "--name Ada --level easy --rules quick_7");
    says(child, true, &["have got 162 points back. Your classic rating became 1500."]).await;
    assert_eq!(world.database.count("SELECT count(*) FROM refunds WHERE seen").await, 1);
}

#[tokio::test]
async fn it_reviews_the_last_battle() {
    let world = World::start(Backend::Sqlite).await;
    let players = [world.account("Ada").await, world.account("Bo").await];
    says(play_on(world.address(), "review\n", "--name Ada --lobby"), true, &["you have no ended battle"]).await;
    Duel::hosted(players, json!({"shots": "one_shot"})).await.started().await.finish(0).await;
    says(play_on(world.address(), "review\n", "--name Ada --lobby"), true, &["| accuracy |", "| Bo ", "Best was"])
        .await;
}
