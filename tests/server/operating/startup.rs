//! A server that can't start says why in one line.

use std::{fs, os::unix::fs::PermissionsExt};

use nix::sys::signal::Signal;
use tempfile::TempDir;
use tokio::{
    net::{TcpListener, TcpSocket},
    process::Command,
};

use super::*;

on!([sqlite, postgres]: a_newer_database_is_refused_and_left_alone, admin_neither_makes_nor_migrates_a_database);
on!([postgres]: a_wrong_postgres_name_or_user_is_named_without_the_password);

#[tokio::test]
async fn a_taken_port_is_named() {
    let database = Database::new(Backend::Sqlite).await;
    let taken = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let output = CommandOutput::of(deepsix().args(["--listen", &address, "--database-url", &database.url])).await;
    output.refused(1, &["can't listen on", &address, "in use"]);
    CommandOutput::of(serve(&database.url).args(["--metrics-listen", &address]))
        .await
        .refused(1, &["`metrics_listen`", &address]);
    assert_eq!(fs::read_dir(&database.folder).unwrap().count(), 0);
}

#[tokio::test]
async fn a_data_file_that_cannot_be_used_is_named() {
    let folder = TempDir::new().unwrap();
    let notes = "These are somebody's notes. ".repeat(40);
    fs::write(folder.path().join("notes"), &notes).unwrap();
    fs::create_dir(folder.path().join("folder")).unwrap();
    for (path, cause) in
        [("missing/deepsix.db", "No such file"), ("folder", "Is a directory"), ("notes", "not a database")]
    {
        CommandOutput::of(serve(&format!("sqlite://{path}")).current_dir(&folder))
            .await
            .refused(1, &["the SQLite file /", path, cause]);
    }
    assert_eq!(fs::read_to_string(folder.path().join("notes")).unwrap(), notes);
}

#[tokio::test]
async fn an_unwritable_data_file_is_named() {
    let mut world = World::start(Backend::Sqlite).await;
    world.stop().await;
    let folder = world.database.folder.path();
    let url = &world.database.url;
    let file = folder.join("deepsix.db");
    let allow = |path: &_, mode| fs::set_permissions(path, PermissionsExt::from_mode(mode));
    allow(file.as_path(), 0o400).unwrap();
    let is_root = fs::File::options().append(true).open(&file).is_ok();
    let start = async |url: &str| {
        let mut command = Command::new(if is_root { "setpriv" } else { "env" });
        // Without this capability, root heeds permissions like anyone.
        command.args(is_root.then_some("--bounding-set=-dac_override")).arg(binary());
        CommandOutput::of(command.args(["--listen", "127.0.0.1:0", "--database-url", url]).kill_on_drop(true)).await
    };
    start(url).await.refused(1, &[file.to_str().unwrap(), "readonly"]);

    allow(folder, 0o500).unwrap();
    let output = start(&format!("{url}2")).await;
    allow(folder, 0o700).unwrap();
    output.refused(1, &[file.to_str().unwrap(), "Permission denied"]);
}

#[tokio::test]
async fn a_wrong_database_url_is_named_without_its_password() {
    // Bound, so that it is nobody else's, but not listening.
    let silent = TcpSocket::new_v4().unwrap();
    silent.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = silent.local_addr().unwrap().to_string();
    for (url, cause) in [
        (format!("mysql://deepsix:hunter2@{address}/deepsix"), "must start with postgres:// or sqlite://"),
        ("deepsix.db".into(), "must start with postgres:// or sqlite://"),
        ("sqlite::memory:".into(), "must name a file"),
        ("postgres://deepsix:hunter2@127.0.0.1:port/deepsix".into(), "invalid port"),
        (format!("postgres://deepsix:hunter2@{address}/deepsix?sslmode=sometimes"), "sometimes"),
    ] {
        let output = CommandOutput::of(&mut serve(&url)).await;
        output.refused(2, &["`database.url`", "the flag --database-url", cause]);
        assert!(!output.stderr.contains("hunter2"), "{output:?}");
    }

    let url = format!("postgres://deepsix:hunter2@{address}/deepsix");
    let output = CommandOutput::of(serve(&url).env("DEEPSIX_DATABASE_WAIT", "100ms")).await;
    let last = output.stderr.lines().last().unwrap();
    assert!(last.starts_with(&format!("deepsix: can't use the Postgres database deepsix at {address}")), "{output:?}");
    assert!(output.code == 1 && last.contains("refused") && !output.stderr.contains("hunter2"), "{output:?}");
}

async fn a_wrong_postgres_name_or_user_is_named_without_the_password(backend: Backend) {
    let url = Database::new(backend).await.url;
    for (url, cause) in [
        (format!("{}_typo", url.replace('@', ":hunter2@")), "_typo\" does not exist"),
        (url.replace('@', "_typo:hunter2@"), "role \"deepsix_typo\" does not exist"),
    ] {
        let output = CommandOutput::of(&mut serve(&url)).await;
        output.refused(1, &["can't use the Postgres database", cause]);
        assert!(!output.stderr.contains("hunter2"), "{output:?}");
    }
}

#[tokio::test]
async fn a_bad_modes_file_is_named_by_the_server_and_by_check_config() {
    let database = Database::new(Backend::Sqlite).await;
    let file = database.folder.path().join("modes.toml");
    let modes = repository_file("config/modes.toml");
    let misspelt = fs::read_to_string(modes).unwrap().replace("shots = \"volley\"", "shot = \"volley\"");
    for (text, cause) in [(None, "No such file"), (Some("[[stages"), "line 1"), (Some(&*misspelt), "`shot`")] {
        text.inspect(|text| fs::write(&file, text).unwrap());
        for command in [&mut serve(&database.url), deepsix().arg("check-config")] {
            CommandOutput::of(command.env("DEEPSIX_MODES_FILE", &file))
                .await
                .refused(2, &["`modes_file`", file.to_str().unwrap(), cause]);
        }
    }
}

#[tokio::test]
async fn a_cluster_on_sqlite_is_refused() {
    let database = Database::new(Backend::Sqlite).await;
    let nats = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("nats://{}", nats.local_addr().unwrap());
    CommandOutput::of(serve(&database.url).args(["--nats-url", &url]))
        .await
        .refused(2, &["a cluster needs Postgres", "--nats-url"]);
}

#[tokio::test]
async fn the_server_reads_the_file_then_variables_then_flags() {
    let folder = TempDir::new().unwrap();
    let file = "listen = '127.0.0.1:0'\ndatabase.url = 'sqlite://file.db'\nrates.sign_ups = '1/1h'";
    fs::write(folder.path().join("deepsix.toml"), file).unwrap();
    let variable = [("DEEPSIX_DATABASE_URL", "sqlite://variable.db")];
    let flag = ["--database-url", "sqlite://flag.db"];
    for (variables, flags, winner) in
        [(&[][..], &[][..], "file.db"), (&variable, &[], "variable.db"), (&variable, &flag, "flag.db")]
    {
        let mut command = deepsix();
        command.args(["--config", "deepsix.toml"]).args(flags).envs(variables.iter().copied()).current_dir(&folder);
        let mut server = Process::spawn(command.envs([("DEEPSIX_BIN", "x"), ("DEEPSIX_TEST_NATS", "x")]));
        let http = Http::new(server.ready().await);
        assert!(server.printed().await.unwrap().ends_with(winner) && folder.path().join(winner).exists());
        http.guest().await;
        assert_eq!(http.error("POST", "/guests", Value::Null).await, "429 rate_limited");
        server.signal(Signal::SIGTERM);
        assert_eq!(server.exited().await.0, Some(0));
    }
}

#[tokio::test]
async fn check_config_prints_a_file_that_reads_back_the_same() {
    let folder = TempDir::new().unwrap();
    let variable = ("DEEPSIX_RETENTION_GUESTS", "48h");
    let printed = CommandOutput::of(deepsix().arg("check-config").envs([variable])).await.printed();
    assert!(printed.contains("guests = \"2d\""), "{printed}");
    let file = folder.path().join("deepsix.toml");
    fs::write(&file, &printed).unwrap();
    assert_eq!(CommandOutput::of(deepsix().arg("check-config").arg(&file)).await.printed(), printed);

    fs::write(&file, printed.replace("guests = \"", "gests = \"")).unwrap();
    let parts = ["`retention.gests`", file.to_str().unwrap(), "Did you mean `retention.guests`?"];
    CommandOutput::of(deepsix().arg("check-config").env("DEEPSIX_CONFIG", &file)).await.refused(2, &parts);
}

async fn a_newer_database_is_refused_and_left_alone(backend: Backend) {
    let mut world = World::start(backend).await;
    world.stop().await;
    let database = &world.database;
    let columns = "description, success, checksum, execution_time";
    let newer = format!(
        "INSERT INTO _sqlx_migrations (version, {columns}) SELECT 9999, {columns} FROM _sqlx_migrations LIMIT 1"
    );
    database.run(&newer).await;

    CommandOutput::of(&mut serve(&database.url)).await.refused(1, &["is newer than this program", "9999"]);
    try_admin(database, &["totals"]).await.refused(1, &["is newer than this program"]);
    assert_eq!(database.count("SELECT max(version) FROM _sqlx_migrations").await, 9999);
}

async fn admin_neither_makes_nor_migrates_a_database(backend: Backend) {
    let database = Database::new(backend).await;
    if backend == Backend::Sqlite {
        try_admin(&database, &["totals"]).await.refused(1, &["deepsix.db: it does not exist"]);
        assert_eq!(fs::read_dir(&database.folder).unwrap().count(), 0);
        fs::write(database.folder.path().join("deepsix.db"), "").unwrap();
    }
    try_admin(&database, &["totals"]).await.refused(1, &["it holds no Deepsix data"]);

    database.run("CREATE TABLE _sqlx_migrations (version bigint); INSERT INTO _sqlx_migrations VALUES (0)").await;
    try_admin(&database, &["totals"]).await.refused(1, &["it is older than this program"]);
}
