//! Backups, restores, and the move from SQLite to Postgres.

use std::path::PathBuf;

use tokio::process::Command;

use super::*;

on!([sqlite, postgres]: a_backup_taken_in_mid_battle_restores, restored_aborts_the_rated_matches_that_were_live);
on!([postgres]: a_sqlite_store_moves_whole_into_an_empty_postgres, a_failed_copy_leaves_postgres_empty);

/// What a copy must carry.
struct SampleData {
    ended: Duel,
    live: Duel,
    guest: User,
    pages: Vec<(String, Value)>,
}

impl SampleData {
    async fn make(world: &World) -> SampleData {
        let mut ended = ranked_duel(world.address(), ["Ёжик", "Bo"]).await;
        ended.finish(0).await;
        let mut live = ranked_duel(world.address(), ["Cy", "Di"]).await;
        live.step(0).await;
        let mut guest = world.guest().await;
        let daily = guest.start(json!({"type": "daily_start"})).await;
        guest.ok(json!({"type": "resign", "match": daily})).await;
        let http = world.http().by(&guest.user);
        let bo = &ended.seats[0].user.id;
        http.ok("PUT", &format!("/me/blocks/{bo}"), Value::Null).await;
        http.ok("POST", "/reports", json!({"player": bo, "reason": "spam"})).await;

        let replay = format!("/matches/{}", ended.id);
        let mut pages = Vec::new();
        for path in
            ["/me", "/me/blocks", "/daily", "/players/bo/matches", "/leaderboards/classic?provisional=true", &replay]
        {
            pages.push((path.into(), http.get(path).await));
        }
        SampleData { ended, live, guest: guest.user, pages }
    }

    async fn assert_is_in(mut self, world: &World) {
        let http = world.http().by(&self.guest);
        for (path, page) in &self.pages {
            assert_eq!(&http.get(path).await, page, "{path}");
        }
        assert_replay_verifies(&http, &self.ended.id).await;
        world.http().ok("POST", "/tokens", json!({"name": "ёжик", "password": PASSWORD})).await;
        rejoin(&mut self.live, world.address()).await;
        assert_eq!(self.live.finish(1).await["ratings"][1]["after"], 1662.31);
        assert_replay_verifies(&http, &self.live.id).await;
    }
}

fn file_of(database: &Database) -> &str {
    database.url.strip_prefix("sqlite://").unwrap()
}

fn postgres_tool(name: &str) -> Command {
    Command::new(PathBuf::from(std::env::var("DEEPSIX_TEST_POSTGRES_BIN").unwrap()).join(name))
}

/// A backup of the running server, restored into another database.
async fn back_up_and_restore(world: &World, backend: Backend) -> Database {
    let restored = Database::new(backend).await;
    let backup = world.database.folder.path().join("backup");
    let backup = backup.to_str().unwrap();
    if backend == Backend::Sqlite {
        let answer = admin(&world.database, &["backup", backup]).await;
        try_admin(&world.database, &["backup", backup]).await.refused(1, &["exists"]);
        try_admin(&world.database, &["backup", &format!("{backup}s/new")]).await.refused(1, &["can't write"]);
        assert_eq!(answer["bytes"], std::fs::copy(backup, file_of(&restored)).unwrap());
    } else {
        try_admin(&world.database, &["backup", backup]).await.refused(1, &["use pg_dump"]);
        CommandOutput::of(postgres_tool("pg_dump").args(["-Fc", "-f", backup, &world.database.url])).await.printed();
        CommandOutput::of(postgres_tool("pg_restore").args(["--single-transaction", "-d", &restored.url, backup]))
            .await
            .printed();
    }
    // The dump holds the lease of the server that was running, which must lapse: this world's term is too long to wait for.
    if backend == Backend::Postgres {
        restored.run("DELETE FROM nodes").await;
    }
    restored
}

async fn a_backup_taken_in_mid_battle_restores(backend: Backend) {
    let world = World::start(backend).await;
    let sample = SampleData::make(&world).await;
    let restored = back_up_and_restore(&world, backend).await;
    world.http().account("Latecomer").await;

    let restored = World::on(restored, backend, |_| {}).await;
    assert_eq!(restored.http().error("GET", "/players/Latecomer", Value::Null).await, "404 not_found");
    sample.assert_is_in(&restored).await;
}

async fn restored_aborts_the_rated_matches_that_were_live(backend: Backend) {
    let world = World::start(backend).await;
    let mut rated = ranked_duel(world.address(), ["Ada", "Bo"]).await;
    let mut friendly = Duel::in_room(&world, json!({"timer": 60})).await.started().await;
    let restored = back_up_and_restore(&world, backend).await;
    let backed_up = rated.seq;
    rated.finish(0).await;

    assert_eq!(admin(&restored, &["restored"]).await, json!({"aborted": 1}));
    assert_eq!(admin(&restored, &["restored"]).await, json!({"aborted": 0}));
    let world = World::on(restored, backend, |_| {}).await;
    let ended = world.http().get(&format!("/matches/{}", rated.id)).await["events"][backed_up as usize].take();
    assert_eq!((&ended["reason"], &ended["cause"]), (&json!("aborted"), &json!("server")));
    assert_replay_verifies(&world.http(), &rated.id).await;
    assert_eq!(world.database.count("SELECT count(*) FROM ratings").await, 0);
    rated.reconnect(&world).await;
    Duel::queued(rated.seats, "classic").await;
    rejoin(&mut friendly, world.address()).await;
}

async fn a_sqlite_store_moves_whole_into_an_empty_postgres(backend: Backend) {
    let mut old = World::start(Backend::Sqlite).await;
    let sample = SampleData::make(&old).await;
    // A server that has only started leaves it empty enough.
    let mut started = World::start(backend).await;
    started.stop().await;
    let postgres = started.database;
    old.stop().await;
    // Enough rows for several inserts.
    let weeks = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 1201) INSERT INTO weeks SELECT i, '' FROM n";
    old.database.run(weeks).await;
    let copy = ["copy-from", file_of(&old.database)];
    try_admin(&old.database, &copy).await.refused(1, &["`copy-from` fills Postgres"]);

    let copied = admin(&postgres, &copy).await;
    let tables = "SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('_sqlx_migrations', 'nodes', 'declined_matches', 'revision', 'rating_counts', 'rating_count_changes')";
    assert_eq!(copied.as_array().unwrap().len() as i64, old.database.count(tables).await);
    for table in copied.as_array().unwrap() {
        let count = format!("SELECT count(*) FROM {}", table["table"].as_str().unwrap());
        assert_eq!(
            [old.database.count(&count).await, postgres.count(&count).await],
            [table["rows"].as_i64().unwrap(); 2]
        );
    }
    let listed = postgres.count("SELECT count(*) FROM ratings WHERE listed").await;
    assert!(listed > 0 && postgres.count("SELECT sum(players)::bigint FROM rating_count_changes").await == listed);
    try_admin(&postgres, &copy).await.refused(1, &["is not empty"]);
    sample.assert_is_in(&World::on(postgres, backend, |_| {}).await).await;
}

async fn a_failed_copy_leaves_postgres_empty(backend: Backend) {
    let mut old = World::start(Backend::Sqlite).await;
    let postgres = Database::new(backend).await;
    old.http().account("Ada").await;
    old.stop().await;
    // Postgres stores no NUL in text.
    old.database.run("INSERT INTO weeks VALUES ('1', char(0))").await;
    let copy = ["copy-from", file_of(&old.database)];

    try_admin(&postgres, &copy).await.refused(1, &["the copy failed"]);
    assert_eq!(admin(&postgres, &["totals"]).await["accounts"], 0);
    old.database.run("DELETE FROM weeks").await;
    admin(&postgres, &copy).await;
    assert_eq!(admin(&postgres, &["totals"]).await["accounts"], 1);
}
