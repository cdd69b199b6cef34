//! Databases and roles that are not set up as the compose file's are.

use deepsix_server::settings::Secret;
use futures_util::future::join_all;
use nix::sys::signal::Signal;

use super::*;

on!([postgres]:
    a_strict_default_isolation_does_no_harm,
    a_new_database_must_be_utf8,
    a_database_in_use_that_is_not_utf8_gets_a_warning,
    a_role_needs_create_only_to_migrate,
    no_secret_in_the_url_is_logged_or_shown,
);

fn name_of(database: &Database) -> &str {
    database.url.rsplit('/').next().unwrap()
}

async fn a_strict_default_isolation_does_no_harm(backend: Backend) {
    for level in ["serializable", "repeatable read"] {
        let database = Database::new(backend).await;
        let name = name_of(&database);
        let set = format!("SET default_transaction_isolation = '{level}'");
        database.run(&format!("ALTER DATABASE {name} {set}; ALTER ROLE deepsix IN DATABASE {name} {set}")).await;
        let world = World::on(database, backend, |_| {}).await;
        // A race would show the level only now and then.
        let spy = "CREATE TABLE levels (level text);
            CREATE FUNCTION spy() RETURNS trigger LANGUAGE plpgsql AS
                $$ BEGIN INSERT INTO levels VALUES (current_setting('transaction_isolation')); RETURN NULL; END $$;
            CREATE TRIGGER spy AFTER INSERT ON players EXECUTE FUNCTION spy();
            CREATE TRIGGER spy AFTER UPDATE ON live_matches EXECUTE FUNCTION spy()";
        world.database.run(spy).await;

        let play = async |_| Duel::in_room(&world, json!({})).await.started().await.resign(0).await;
        assert!(join_all((0..4).map(play)).await.iter().all(|ended| ended["winner"] == 1));
        assert_eq!(world.database.column::<String>("SELECT DISTINCT level FROM levels").await, ["read committed"]);
        let anywhere = "SELECT current_setting('transaction_isolation')";
        assert_eq!(world.database.column::<String>(anywhere).await, [level]);
    }
}

async fn encoded_as(backend: Backend, encoding: &str) -> Database {
    let mut database = Database::new(backend).await;
    database.run(&format!("CREATE DATABASE {}_2 ENCODING {encoding} TEMPLATE template0", name_of(&database))).await;
    database.url += "_2";
    database
}

async fn a_new_database_must_be_utf8(backend: Backend) {
    for encoding in ["LATIN1", "SQL_ASCII"] {
        let database = encoded_as(backend, encoding).await;
        let output = CommandOutput::of(&mut serve(&database.url)).await;
        output.refused(1, &[&format!("its encoding is {encoding}, not UTF8"), "createdb --encoding=UTF8"]);
        assert_eq!(database.count("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'").await, 0);
    }
}

async fn a_database_in_use_that_is_not_utf8_gets_a_warning(backend: Backend) {
    let mut world = World::start(backend).await;
    world.http().account("Zoë").await;
    world.stop().await;
    let latin = encoded_as(backend, "LATIN1").await;
    let mut copy = tokio::process::Command::new("bash");
    copy.args(["-ec", r#"set -o pipefail; "$0/pg_dump" "$1" | "$0/psql" -q -v ON_ERROR_STOP=1 "$2""#]);
    CommandOutput::of(copy.args([&service("DEEPSIX_TEST_POSTGRES_BIN"), &world.database.url, &latin.url]))
        .await
        .printed();

    let mut server = Process::spawn(&mut serve(&latin.url));
    let warning = server.logged("the database's encoding is LATIN1, not UTF8").await;
    assert!(warning.contains("WARN") && warning.contains("restore it into a UTF8 one"), "{warning}");
    Http::new(server.ready().await).ok("POST", "/tokens", json!({"name": "Zoë", "password": PASSWORD})).await;
}

async fn a_role_needs_create_only_to_migrate(backend: Backend) {
    let database = Database::new(backend).await;
    let name = name_of(&database).to_owned();
    let url = database.url.replace("deepsix@", &format!("{name}@"));
    // As the manual has it, but for the first two statements, which take away what every role has.
    let grants = format!(
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC; REVOKE TEMPORARY ON DATABASE {name} FROM PUBLIC;
        CREATE ROLE {name} LOGIN;
        ALTER DEFAULT PRIVILEGES GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO {name}"
    );
    database.run(&grants).await;
    let advice = "start this version once as the database's owner";
    CommandOutput::of(&mut serve(&url)).await.refused(1, &["migration 1 is due", "permission denied", advice]);

    let mut world = World::on(database, backend, |_| {}).await;
    world.settings.database.url = Secret::new(&url);
    world.restart().await;
    let mut duel = ranked_duel(world.address(), ["Ada", "Bo"]).await;
    assert_eq!(duel.finish(0).await["reason"], "sunk");
    assert_replay_verifies(&world.http(), &duel.id).await;
    CommandOutput::of(deepsix().env("DATABASE_URL", &url).args(["admin", "ban", "Bo"])).await.printed();
    world.stop().await;

    world.database.run("DELETE FROM _sqlx_migrations WHERE version > 2").await;
    CommandOutput::of(&mut serve(&url)).await.refused(1, &["migration 3 is due", advice]);
}

async fn no_secret_in_the_url_is_logged_or_shown(backend: Backend) {
    let plain = Database::new(backend).await.url.replace('@', ":hunter2@");
    let url = format!("{plain}?sslpassword=hunter2&password=hunter2&oauth_client_secret=hunter2");
    let mut server = Process::spawn(serve(&url).env("DEEPSIX_LOG_LEVEL", "trace,sqlx=trace"));
    server.ready().await;
    server.signal(Signal::SIGTERM);
    let (code, log) = server.exited().await;
    assert!(code == Some(0) && !log.concat().contains("hunter2"), "{log:?}");
    assert!(log.concat().contains("the parameter `sslpassword` in the Postgres URL is ignored"), "{log:?}");

    let passwords = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&passwords, "hunter2\n").unwrap();
    let mut server = serve(&plain.replace(":hunter2@", "@"));
    let mut server = Process::spawn(server.env("PGPASSFILE", passwords.path()));
    server.ready().await;
    server.signal(Signal::SIGTERM);
    assert!(!server.exited().await.1.concat().contains("hunter2"));

    let mistyped = [format!("{plain}&sslpassword=hunter2"), format!("{plain}?sslmode=prefer?sslpassword=hunter2")];
    for (url, code) in [(&url, 0), (&mistyped[0], 2), (&mistyped[1], 2)] {
        for command in [&["check-config"][..], &["admin", "totals"]] {
            let output = CommandOutput::of(deepsix().env("DATABASE_URL", url).args(command)).await;
            assert!(output.code == code && !format!("{output:?}").contains("hunter2"), "{output:?}");
        }
    }
}
