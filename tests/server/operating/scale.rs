//! What a request costs the database doesn't grow with other players' rows.

use crate::support::*;

on!([postgres]:
    a_rooms_start_and_end_read_no_one_elses_seeks_or_matches,
    a_page_of_standings_reads_only_its_own_rows,
    idle_matches_are_read_a_few_times_at_start_and_then_left_alone,
);

const OTHERS: i64 = 5_000;

async fn play_in_rooms(world: &World, rounds: u32) {
    let mut players = [world.guest().await, world.guest().await];
    for _ in 0..rounds {
        let mut duel = Duel::hosted(players, json!({})).await;
        duel.resign(0).await;
        players = duel.seats;
    }
}

/// Since the database was made. A connection reports its counts as it closes.
async fn stop_and_count_rows_read(world: &mut World, tables: &str) -> i64 {
    world.stop().await;
    let open =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'";
    eventually("the server's connections to close", async || world.database.count(open).await == 1).await;
    let read = "SELECT CAST(sum(seq_tup_read + idx_tup_fetch) AS bigint) FROM pg_stat_user_tables";
    world.database.count(&format!("{read} WHERE relname IN ({tables})")).await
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

    let rows_read = stop_and_count_rows_read(&mut world, "'seeks', 'participants'").await;
    assert!((1..OTHERS / 10).contains(&rows_read), "{rows_read} rows were read");
}

async fn a_page_of_standings_reads_only_its_own_rows(backend: Backend) {
    let mut world = World::start(backend).await;
    let others = format!(
        "INSERT INTO players SELECT gen_random_uuid(), n, n, NULL, FALSE, FALSE, now(), now() FROM generate_series(1, {OTHERS}) n;
        INSERT INTO standings SELECT 'weekly:2026-W52', id, 0, name::bigint, name::bigint FROM players; ANALYZE players, standings"
    );
    world.database.run(&others).await;
    let first = world.http().get("/events/2026-W52?limit=50").await;
    let second =
        world.http().get(&format!("/events/2026-W52?limit=50&cursor={}", first["next"].as_str().unwrap())).await;
    assert_eq!(second["standings"][49]["rank"], 100);

    let rows_read = stop_and_count_rows_read(&mut world, "'standings', 'entries'").await;
    assert!((100..OTHERS / 10).contains(&rows_read), "{rows_read} rows were read");
}

async fn idle_matches_are_read_a_few_times_at_start_and_then_left_alone(backend: Backend) {
    let mut world = World::start(backend).await;
    Duel::in_room(&world, json!({})).await.started().await;
    world.stop().await;
    let copies = format!(
        "INSERT INTO live_matches SELECT (jsonb_populate_record(m, jsonb_build_object('id', gen_random_uuid()))).*
        FROM live_matches m, generate_series(2, {OTHERS}); ANALYZE live_matches"
    );
    world.database.run(&copies).await;

    world.resume().await;
    // Each offer lapses in a sweep of its own.
    let mut duel = Duel::hosted([world.guest().await, world.guest().await], json!({})).await;
    duel.resign(0).await;
    for _ in 0..20 {
        duel.act(0, json!({"type": "rematch"})).await;
        world.advance(120);
        duel.seats[0].pushed("rematch_withdrawn").await;
    }
    let rows_read = stop_and_count_rows_read(&mut world, "'live_matches'").await;
    assert!((OTHERS..6 * OTHERS).contains(&rows_read), "{rows_read} rows were read");
}
