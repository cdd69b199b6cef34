//! `deepsix loadtest` against a real server. Nothing here depends on how fast the machine is.

use std::net::SocketAddr;

use deepsix_protocol::SignUp;

use crate::support::{Backend, Value, World, by_shell, deepsix, within};

/// Its exit code, standard output and standard error.
async fn loadtest(servers: &[SocketAddr], args: &str) -> (i32, String, String) {
    let servers = servers.iter().map(|address| format!("--server={address}"));
    let output = deepsix().arg("loadtest").args(servers).args(args.split(' ')).output();
    let output = within("the load test", output).await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

on_every_backend!(plays_every_kind_of_match_and_leaves_none_live);

async fn plays_every_kind_of_match_and_leaves_none_live(backend: Backend) {
    let world = World::start(backend).await;
    let mix = "--matches 3 --ranked 10 --casual 20 --churn --spectators 2";
    let args = format!("{mix} --rate 50,max --duration 300ms --warm-up 0s --json");
    let (code, stdout, stderr) = loadtest(&[world.address(), world.address()], &args).await;
    assert_eq!((code, &*stderr), (0, ""));

    let lines: Vec<Value> = stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let events: Vec<_> = lines.iter().map(|line| line["event"].as_str().unwrap()).collect();
    assert_eq!(events, ["measuring", "measured", "measuring", "measured", "watched"]);
    let paced = &lines[1];
    let flat_out = &lines[3];
    assert_eq!([&paced["rate"], &flat_out["rate"]], ["50", "max"]);
    assert!(flat_out["max_ms"].as_f64().unwrap() >= flat_out["p50_ms"].as_f64().unwrap());
    assert!(lines[4]["events"].as_i64().unwrap() >= 2);

    let database = &world.database;
    assert_eq!(database.count("SELECT count(DISTINCT mode) FROM matches").await, 3);
    assert_eq!(database.count("SELECT count(*) FROM ratings").await, 2);
    assert_eq!(database.count("SELECT count(*) FROM live_matches").await, 0);
    // Beside its shots, a match has `created`, two `sealed`, `started` and `ended`.
    let stored = database.count("SELECT CAST(sum(last_seq - 5) AS bigint) FROM matches").await;
    let reported = paced["moves"].as_i64().unwrap() + flat_out["moves"].as_i64().unwrap();
    assert!(reported <= stored, "{reported} moves were reported, but {stored} stored");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn prints_a_row_of_percentiles_for_each_rate() {
    let world = World::start(Backend::Sqlite).await;
    let args = "--matches 1 --ranked 0 --rate 20,max --duration 100ms --warm-up 0s";
    let (code, stdout, _) = loadtest(&[world.address()], args).await;
    let first_cells: Vec<_> = stdout.lines().map(|line| line.split('|').nth(1).unwrap().trim()).collect();
    assert_eq!((code, first_cells[0], &first_cells[2..]), (0, "rate", &["20", "max"][..]));
    assert!(stdout.contains("p99 ms"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn spectators_who_are_shed_try_again() {
    let world = World::with(Backend::Sqlite, |settings| {
        settings.database.read_connections = 1.try_into().unwrap();
        settings.limits.waiting_jobs = 1.try_into().unwrap();
    })
    .await;
    let args = "--matches 1 --ranked 0 --spectators 6 --rate 20 --duration 100ms --warm-up 0s";
    let (code, _, stderr) = loadtest(&[world.address()], args).await;
    assert_eq!((code, &*stderr), (0, ""));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn says_why_it_cannot_run() {
    let world = World::with(Backend::Sqlite, |settings| {
        settings.no_rate_limits = false;
        settings.rates.sign_ups.burst = 1.try_into().unwrap();
    })
    .await;
    for (args, why) in [
        ("--matches 1 --ranked 0", "--no-rate-limits"),
        ("--ranked 60 --casual 60", "more than 100"),
        ("--rate 0", "or `max`"),
        ("--matches 100 --rate 2", "a --rate of at least 7"),
        ("--duration 0s", "more than zero"),
        ("--duration 2days", "the most is 24h"),
    ] {
        let (code, stdout, stderr) = loadtest(&[world.address()], args).await;
        assert!(code != 0 && stdout.is_empty() && stderr.contains(why), "{args}: {stderr}");
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn says_in_one_line_that_the_server_lets_nobody_play() {
    let mut world = World::with(Backend::Sqlite, |settings| {
        settings.accounts.sign_up = SignUp::Invite;
        settings.accounts.guests = false;
    })
    .await;
    let fails = async |world: &World, args: &str, why: &str| {
        let (code, stdout, stderr) = loadtest(&[world.address()], args).await;
        assert!((code, &*stdout, stderr.lines().count()) == (1, "", 1) && stderr.contains(why), "{args}: {stderr}");
    };
    fails(&world, "--matches 1 --ranked 0", "DEEPSIX_ACCOUNTS_GUESTS=true").await;
    fails(&world, "--matches 1 --ranked 100 --spectators 1", "DEEPSIX_ACCOUNTS_GUESTS=true").await;
    fails(&world, "--matches 1 --ranked 100", "DEEPSIX_ACCOUNTS_SIGN_UP=open").await;

    world.settings.accounts.guests = true;
    world.moderation().await.set_paused(&by_shell(), true).await.unwrap();
    world.restart().await;
    fails(&world, "--matches 1 --ranked 0", "deepsix admin resume").await;
}
