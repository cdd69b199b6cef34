//! Postgres over TLS.

use std::process::Stdio;

use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
};

use super::*;

#[tokio::test]
#[ignore = "needs Postgres: run scripts/test"]
async fn postgres_is_reached_over_tls_and_its_certificate_is_checked() {
    // It stops when its input closes.
    let script = r#"set -e; . "$0"; trap stop_services EXIT; start_tls_postgres -c fsync=off; echo "$postgres_url $postgres_ca"; cat"#;
    let mut command = Command::new("bash");
    command.args(["-c", script]).arg(repository_file("scripts/lib/services.sh"));
    let mut postgres = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(postgres.stdout.take().unwrap()).lines();
    let line = within("Postgres to start", lines.next_line()).await.unwrap().unwrap();
    let (url, authority) = line.split_once(' ').unwrap();
    let checked = format!("{url}?sslmode=verify-full&sslrootcert={authority}");

    for (url, cause) in [
        (format!("{url}?sslmode=disable"), "no encryption"),
        (format!("{url}?sslmode=verify-full"), "UnknownIssuer"),
        (checked.replace("localhost", "127.0.0.1"), "not valid for name"),
    ] {
        CommandOutput::of(&mut serve(&url)).await.refused(1, &["can't use the Postgres database", cause]);
    }
    let mut server = Process::spawn(&mut serve(&checked));
    assert_eq!(ranked_duel(server.ready().await, ["Ada", "Bo"]).await.finish(0).await["reason"], "sunk");

    drop((server, postgres.stdin.take()));
    assert!(postgres.wait().await.unwrap().success());
}
