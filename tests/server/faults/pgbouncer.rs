//! Postgres behind a stock PgBouncer.

use deepsix_server::settings::Secret;

use super::rig::{OwnPgBouncer, Proxy, ServerConfig};
use crate::support::*;

on!([postgres]:
    a_match_outlasts_a_restart_through_pgbouncer,
    pgbouncers_refusals_end_the_start_at_once,
    a_postgres_that_is_down_behind_pgbouncer_is_waited_for,
);

async fn a_match_outlasts_a_restart_through_pgbouncer(backend: Backend) {
    let database = Database::new(backend).await;
    let pgbouncer = OwnPgBouncer::before(&database.url, "scram-sha-256").await;
    let mut world = World::on(database, backend, |settings| settings.database.url = Secret::new(pgbouncer.url())).await;
    let players = [world.account("Ёжик").await, world.account("Bo").await];
    let mut duel = Duel::queued(players, "classic").await.started().await;
    // The second server is lent the backends on which the first took its lock and prepared its statements.
    world.restart().await;
    duel.reconnect(&world).await;
    assert_eq!(duel.next_event().await["kind"], "resumed");
    assert_eq!(duel.finish(0).await["ratings"][0]["after"], 1662.31);
    assert_eq!(verify(world.http().get(&format!("/matches/{}", duel.id)).await.to_string()).await.0, 0);
    let totals = CommandOutput::of(deepsix().env("DATABASE_URL", pgbouncer.url()).args(["admin", "totals"])).await;
    assert!(totals.printed().contains("matches"));
}

async fn pgbouncers_refusals_end_the_start_at_once(backend: Backend) {
    let database = Database::new(backend).await;
    for auth_type in ["scram-sha-256", "md5", "plain"] {
        let pgbouncer = OwnPgBouncer::before(&database.url, auth_type).await;
        let url = pgbouncer.url();
        let (host, _) = url.rsplit_once('/').unwrap();
        for (url, cause) in [
            (url.replace(":right@", ":hunter2@"), "authentication failed"),
            (url.replace("deepsix:", "nobody:"), "authentication failed"),
            (format!("{host}/typo"), "no such database"),
            (format!("{host}/gone"), "database \"gone\" does not exist"),
            (format!("{url}?options=-c%20jit%3Doff"), "unsupported startup parameter"),
        ] {
            // A wait would be logged, as a second line.
            let output = CommandOutput::of(&mut serve(&url)).await;
            output.refused(1, &["can't use the Postgres database", cause]);
            assert!(!output.stderr.contains("hunter2"), "{output:?}");
        }
    }
}

async fn a_postgres_that_is_down_behind_pgbouncer_is_waited_for(backend: Backend) {
    let database = Database::new(backend).await;
    let proxy = Proxy::before(&database.url).await;
    proxy.point_at(None);
    let pgbouncer = OwnPgBouncer::before(&proxy.url, "md5").await;
    let server = ServerConfig::to(pgbouncer.url()).spawn();
    server.logs("waiting up to 2m for the Postgres database").await;
}
