//! A database URL with several hosts.

use sqlx::{Connection, Executor, PgConnection};

use super::rig::{OwnPostgres, Proxy, ServerConfig};
use crate::support::*;

on!([postgres]: the_host_that_can_write_is_found, every_pool_leaves_a_host_that_is_given_up);

fn host_in(url: &str) -> &str {
    url.split(['@', '/']).nth(3).unwrap()
}

/// The database's URL, with the hosts of these.
fn across(database: &Database, urls: &[&str]) -> String {
    let hosts: Vec<_> = urls.iter().map(|url| host_in(url)).collect();
    database.url.replace(host_in(&database.url), &hosts.join(","))
}

/// A server in recovery that has a database of the same name, and follows nobody.
async fn standby_like(database: &Database) -> OwnPostgres {
    let mut standby = OwnPostgres::new().await;
    let mut connection = PgConnection::connect(standby.url()).await.unwrap();
    let folder: String = sqlx::query_scalar("SHOW data_directory").fetch_one(&mut connection).await.unwrap();
    let create = format!("CREATE DATABASE {}", database.url.rsplit('/').next().unwrap());
    connection.execute(sqlx::AssertSqlSafe(create)).await.unwrap();
    // Under this, a standby fails every query.
    connection.execute("ALTER ROLE deepsix SET default_transaction_isolation = serializable").await.unwrap();
    standby.stop(false).await;
    std::fs::write(format!("{folder}/standby.signal"), "").unwrap();
    standby.start().await;
    standby
}

async fn the_host_that_can_write_is_found(backend: Backend) {
    let database = Database::new(backend).await;
    let standby = standby_like(&database).await;
    let [down, silent] = [Proxy::before(&database.url).await, Proxy::before(&database.url).await];
    down.point_at(None);
    silent.hang();

    let url = across(&database, &[&down.url, standby.url()]);
    let output = CommandOutput::of(serve(&url).env("DEEPSIX_DATABASE_WAIT", "100ms")).await;
    let last = output.stderr.lines().last().unwrap();
    assert!(output.code == 1 && last.contains(&format!(": {}: ", host_in(&down.url))), "{output:?}");
    assert!(last.ends_with(&format!("; {}: it is read-only", host_in(standby.url()))), "{output:?}");

    let url = across(&database, &[&down.url, standby.url(), &silent.url, &database.url]);
    let server = ServerConfig::to(&format!("{url}?target_session_attrs=read-write")).with_long_timeouts().start().await;
    server.http().guest().await;
    assert_eq!(database.count("SELECT count(*) FROM players WHERE name LIKE 'Guest.%'").await, 1);
}

async fn every_pool_leaves_a_host_that_is_given_up(backend: Backend) {
    let database = Database::new(backend).await;
    let [old, new] = [Proxy::before(&database.url).await, Proxy::before(&database.url).await];
    new.point_at(None);
    let server = ServerConfig::to(&across(&database, &[&old.url, &new.url])).with_long_timeouts().start().await;
    let http = server.http();
    let write_and_read = async || {
        http.guest().await;
        http.get("/leaderboards/classic").await;
    };
    write_and_read().await;
    let backends = "pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'";
    let pids: Vec<String> = database.column(&format!("SELECT pid::text FROM {backends}")).await;

    // It takes no new connection, and only the heartbeat's breaks. The rest would go on working.
    old.point_at(None);
    new.point_at(Some(&database.url));
    let heartbeat = format!("{backends} AND pid <> pg_backend_pid() AND query LIKE '%FROM nodes n, %'");
    let end_it = format!("SELECT count(pg_terminate_backend(pid)) FROM {heartbeat}");
    eventually("a heartbeat", async || database.count(&end_it).await > 0).await;
    server.logs(&format!("now using Postgres at {}", host_in(&new.url))).await;

    let left = format!("SELECT count(*) FROM {backends} AND pid IN ({})", pids.join(","));
    eventually("the old host's connections to close", async || {
        write_and_read().await;
        database.count(&left).await == 0
    })
    .await;
}
