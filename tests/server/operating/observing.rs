//! The log, the metrics, the dashboard and the health check.

use std::{collections::BTreeSet, fs};

use deepsix_rules::Square;
use nix::sys::signal::Signal;
use tokio::process::Command;

use super::*;

/// The names in a text that start like a metric's.
fn metrics_in(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| word.starts_with("deepsix_")).collect()
}

/// The squares that a text names, whether in JSON, in escaped JSON or as Rust prints them.
fn squares_in(text: &str) -> BTreeSet<&str> {
    let is_square = |word: &&str| word.parse::<Square>().is_ok_and(|square| square.to_string() == *word);
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(is_square).collect()
}

async fn stop(mut server: Process) -> Vec<String> {
    server.signal(Signal::SIGTERM);
    let (code, log) = server.exited().await;
    assert_eq!(code, Some(0), "{log:?}");
    log
}

/// The metrics page after one battle, with another under way and one player waiting.
async fn scrape_after_play() -> String {
    let database = Database::new(Backend::Sqlite).await;
    let mut server = Process::spawn(serve(&database.url).args(["--metrics-listen", "127.0.0.1:0"]));
    let address = server.ready().await;
    let metrics = server.metrics().await;

    let mut duel = ranked_duel(address, ["Ada", "Bo"]).await;
    duel.resign(0).await;
    assert_eq!(duel.outcome(0, json!({"type": "ready"})).await, "wrong_phase");
    duel.seats[0].ok(json!({"type": "queue_join", "ruleset": "salvo"})).await;
    duel.seats[1].start(json!({"type": "daily_start"})).await;
    assert_eq!(Http::new(address).error("GET", "/me", Value::Null).await, "401 unauthorized");
    assert_eq!(Http::new(address).request("GET", "/metrics").send().await.unwrap().status(), 404);

    let mut page = String::new();
    eventually("the gauges to settle", async || {
        page = metrics.text("/metrics").await;
        page.contains("deepsix_queue_depth{ruleset=\"salvo\"} 1\n") && page.contains("deepsix_live_matches 1\n")
    })
    .await;
    page
}

#[tokio::test]
async fn the_metrics_count_play_and_the_manual_names_each() {
    let page = scrape_after_play().await;
    for line in [
        "deepsix_sockets 2",
        "deepsix_queue_wait_seconds_count 2",
        "deepsix_move_seconds_count 4",
        "deepsix_matches_ended_total{reason=\"resigned\"} 1",
        "deepsix_errors_total{code=\"wrong_phase\"} 1",
        "deepsix_errors_total{code=\"unauthorized\"} 1",
        "deepsix_errors_total{code=\"unavailable\"} 0",
        "deepsix_recoveries_total 0",
    ] {
        assert!(page.lines().any(|each| each == line), "{line} is not in {page}");
    }
    assert!(!page.contains("_count 0\n"), "{page}");

    let manual = fs::read_to_string(repository_file("docs/operating.md")).unwrap();
    let rows: String = manual.lines().filter(|line| line.starts_with("| `deepsix_")).collect();
    let types = page.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next());
    assert_eq!(metrics_in(&rows), types.collect());
}

#[tokio::test]
async fn the_dashboard_uses_only_metrics_and_labels_that_exist() {
    let page = scrape_after_play().await;
    let dashboard = fs::read(repository_file("config/grafana/dashboard.json")).unwrap();
    let dashboard: Value = serde_json::from_slice(&dashboard).unwrap();
    let queries = dashboard["panels"].as_array().unwrap().iter().flat_map(|panel| panel["targets"].as_array().unwrap());
    // Prometheus itself supplies `up` and the label `instance`.
    let queries = queries.map(|target| target["expr"].as_str().unwrap());
    let mut labels_checked = 0;
    for query in queries.filter(|query| !query.starts_with("sum(up{")) {
        let metric = metrics_in(query).pop_first().unwrap_or_else(|| panic!("{query} names no metric"));
        assert!(
            metrics_in(query).iter().all(|name| page.lines().any(|line| line.split([' ', '{']).next() == Some(name))),
            "{query}"
        );
        let label = query.split_once("by (").and_then(|(_, rest)| rest.split(')').next());
        if let Some(label) = label.filter(|label| *label != "instance") {
            assert!(page.contains(&format!("\n{metric}{{{label}=")), "{query}");
            labels_checked += 1;
        }
    }
    assert!(labels_checked > 0, "no query groups by a label");
}

#[tokio::test]
async fn the_default_log_says_nothing_of_ordinary_play() {
    let database = Database::new(Backend::Sqlite).await;
    let mut server = Process::spawn(&mut serve(&database.url));
    let mut duel = ranked_duel(server.ready().await, ["Ada", "Bo"]).await;
    duel.finish(0).await;
    assert_eq!(duel.outcome(0, json!({"type": "ready"})).await, "wrong_phase");
    drop(duel);

    let log = stop(server).await;
    // A busy machine may be slow to stop, and say so.
    assert!(log[0].contains("INFO") && log[0].contains("started") && log.len() <= 3, "{log:?}");
    assert!(log.last().unwrap().ends_with("stopped"), "{log:?}");
}

#[tokio::test]
async fn the_fullest_json_log_has_ids_and_no_secret() {
    let database = Database::new(Backend::Sqlite).await;
    let variables = [("DEEPSIX_LOG_FORMAT", "json"), ("DEEPSIX_LOG_LEVEL", "trace")];
    let mut server = Process::spawn(serve(&database.url).envs(variables));
    let mut duel = ranked_duel(server.ready().await, ["Ada", "Bo"]).await;
    let ended = duel.resign(0).await;
    duel.outcome(0, json!({"type": "ready"})).await;
    let id = duel.id.clone();
    let users = duel.seats.each_ref().map(|seat| seat.user.clone());
    let user = &users[0];
    let layout = duel.layout(0).await;
    drop(duel);

    let log = stop(server).await;
    let lines: Vec<Value> = log.iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    let line = |message: &str| lines.iter().find(|line| line["message"] == message).unwrap();
    assert_eq!([&line("match created")["match_id"], &line("match ended")["match_id"]], [&json!(id); 2]);
    assert!(line("match created").to_string().contains(&user.id));
    assert_eq!(line("refused a command")["player"], user.id);

    let log = log.join("\n");
    let salts = [0, 1].map(|seat| ended["reveal"][seat]["salt"].as_str().unwrap());
    for secret in [PASSWORD, &users[0].token, &users[1].token, salts[0], salts[1]] {
        assert!(!log.contains(secret), "{secret} is in {log}");
    }
    // No shot was fired, so any square would be a layout's.
    assert_eq!(squares_in(&log), BTreeSet::new(), "{log}");
    for leak in [json!(layout).to_string(), format!("{layout:?}")] {
        let line = json!({"message": leak}).to_string();
        assert_eq!(squares_in(&line).len(), layout.ships.len(), "the search must be able to find a layout");
    }
}

#[tokio::test]
async fn the_open_file_limit_is_raised_and_a_shortage_is_named() {
    let database = Database::new(Backend::Sqlite).await;
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -Sn 64 && ulimit -Hn 200 && exec \"$@\"", "sh"]).arg(binary());
    command.args(["--listen", "127.0.0.1:0", "--database-url", &database.url]).kill_on_drop(true);
    let mut server = Process::spawn(&mut command);
    let address = server.ready().await;
    assert!(server.logged("WARN").await.contains("the open-file limit of 200 is too low for 50000 sockets"));

    let mut sockets = Vec::new();
    for _ in 0..100 {
        sockets.push(within("a socket past the soft limit", Socket::open(address)).await);
    }
}

#[tokio::test]
async fn health_tells_a_ready_server_from_one_that_waits() {
    let world = World::start(Backend::Sqlite).await;
    let address = world.address();
    assert_eq!(
        CommandOutput::of(deepsix().args(["health", &address.to_string()])).await.printed(),
        format!("{address} is ready\n")
    );
    let everywhere = format!("0.0.0.0:{}", address.port());
    CommandOutput::of(deepsix().arg("health").env("DEEPSIX_LISTEN", everywhere)).await.printed();

    // This database accepts the connection and never answers.
    let database = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut waiting = Process::spawn(
        serve(&format!("postgres://{}", database.local_addr().unwrap())).env("DEEPSIX_LOG_LEVEL", "debug"),
    );
    let line = waiting.logged("starting").await;
    let address = line.split_once("address=").unwrap().1;
    CommandOutput::of(deepsix().args(["health", address])).await.refused(1, &[address, "is not ready"]);
}
