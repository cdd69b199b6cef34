//! What a request costs the database doesn't grow with other players' rows.

use crate::support::*;

on!([postgres]: a_rooms_start_and_end_read_no_one_elses_seeks_or_matches);

const OTHERS: i64 = 5_000;

async fn play_in_rooms(world: &World, rounds: u32) {
    let mut players = [world.guest().await, world.guest().await];
    for _ in 0..rounds {
        let mut duel = Duel::hosted(players, json!({})).await;
        duel.resign(0).await;
        players = duel.seats;
    }
}

async fn a_rooms_start_and_end_read_no_one_elses_seeks_or_matches(backend: Backend) {
    let mut world = World::with(backend, |settings| settings.database.connections = 1.try_into().unwrap()).await;
    // Postgres settles on a plan after five runs. Here it does so while the tables are known to be empty.
    let freeze_statistics = "ALTER TABLE seeks SET (autovacuum_enabled = off);
        ALTER TABLE participants SET (autovacuum_enabled = off); ANALYZE seeks, participants";
    world.database.run(freeze_statistics).await;
    play_in_rooms(&world, 7).await;

    let others = format!(
        "INSERT INTO players SELECT gen_random_uuid(), n, n, NULL, FALSE, FALSE, now(), now() FROM generate_series(1, {OTHERS}) n;
        WITH added AS (INSERT INTO player_states (player) SELECT id FROM players ON CONFLICT DO NOTHING RETURNING player),
        playing AS (INSERT INTO participants SELECT player, player, TRUE FROM added)
        INSERT INTO seeks (id, kind, player, is_activity, created, expires, code)
            SELECT player, 'room', player, TRUE, now(), '9000-01-01', player FROM added"
    );
    world.database.run(&others).await;
    play_in_rooms(&world, 1).await;

    // A connection reports its counts as it closes.
    world.stop().await;
    let open =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'";
    eventually("the server's connections to close", async || world.database.count(open).await == 1).await;
    let read = "SELECT CAST(sum(seq_tup_read + idx_tup_fetch) AS bigint) FROM pg_stat_user_tables
        WHERE relname IN ('seeks', 'participants')";
    let rows_read = world.database.count(read).await;
    assert!((1..OTHERS / 10).contains(&rows_read), "{rows_read} rows were read");
}
