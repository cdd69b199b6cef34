//! A match whose writes the database refuses is aborted, unless the fault is not in its rows.

use crate::support::*;

on!([sqlite, postgres]:
    a_match_whose_row_takes_no_change_is_aborted,
    a_strangers_commands_do_not_save_a_failing_match,
    a_stored_move_forgives_earlier_failures,
);
on!([postgres]: a_full_disk_aborts_no_match, a_lost_privilege_aborts_no_match);

fn first_shot() -> Value {
    json!({"type": "fire", "step": 0, "shots": [{"at": "A1"}]})
}

async fn duel_with_timer(world: &World, timer: Option<u8>) -> Duel {
    Duel::in_room(world, json!({"preset": "quick_7", "timer": timer})).await.started().await
}

/// Refuses any update that would leave a live match's row with `condition` true of it.
async fn refuse(world: &World, backend: Backend, condition: &str) {
    let sql = match backend {
        Backend::Sqlite => format!(
            "CREATE TRIGGER refuse BEFORE UPDATE ON live_matches WHEN {condition} BEGIN SELECT RAISE(ABORT, 'no'); END"
        ),
        _ => format!(
            "CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END';
            CREATE TRIGGER refuse BEFORE UPDATE ON live_matches FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION refuse()"
        ),
    };
    world.database.run(&sql).await;
}

async fn stop_refusing(world: &World, backend: Backend) {
    world
        .database
        .run(if backend == Backend::Sqlite { "DROP TRIGGER refuse" } else { "DROP TRIGGER refuse ON live_matches" })
        .await;
}

async fn a_match_whose_row_takes_no_change_is_aborted(backend: Backend) {
    let world = World::start(backend).await;
    let mut doomed = duel_with_timer(&world, Some(30)).await;
    let mut sound = duel_with_timer(&world, Some(30)).await;
    refuse(&world, backend, &format!("NEW.id = {}", world.database.id(&doomed.id))).await;

    assert_eq!(doomed.outcome(0, first_shot()).await, "unavailable");
    assert_eq!(doomed.next_event().await["cause"], "server");
    assert_eq!(sound.finish(0).await["reason"], "sunk");
}

async fn a_strangers_commands_do_not_save_a_failing_match(backend: Backend) {
    let world = World::start(backend).await;
    // With no clock, a reload writes nothing, and so only moves fail.
    let mut duel = duel_with_timer(&world, None).await;
    let mut stranger = world.guest().await;
    refuse(&world, backend, "NEW.seq > 4").await;

    for _ in 0..3 {
        assert_eq!(stranger.outcome(duel.command("claim")).await, "not_a_player");
        assert_eq!(duel.outcome(0, first_shot()).await, "unavailable");
    }
    assert_eq!(duel.next_event().await["cause"], "server");
}

async fn a_stored_move_forgives_earlier_failures(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = duel_with_timer(&world, None).await;
    for _ in 0..2 {
        let fire = duel.aim(0, true).await;
        refuse(&world, backend, "NEW.seq > OLD.seq").await;
        for _ in 0..2 {
            assert_eq!(duel.outcome(0, fire.clone()).await, "unavailable");
        }
        stop_refusing(&world, backend).await;
        duel.act(0, fire).await;
    }
    assert_eq!(duel.finish(0).await["reason"], "sunk");
}

async fn a_full_disk_aborts_no_match(backend: Backend) {
    a_match_outlasts(backend, "disk_full").await;
}

async fn a_lost_privilege_aborts_no_match(backend: Backend) {
    a_match_outlasts(backend, "insufficient_privilege").await;
}

async fn a_match_outlasts(backend: Backend, error: &str) {
    let world = World::start(backend).await;
    let mut duel = duel_with_timer(&world, Some(30)).await;
    // A sequence counts the tries, since a rollback doesn't undo it.
    let fail_five_times = format!(
        "CREATE SEQUENCE tries;
        CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE {error}; END';
        CREATE TRIGGER fail BEFORE UPDATE OF seq ON live_matches FOR EACH ROW WHEN (nextval('tries') <= 5)
            EXECUTE FUNCTION fail()"
    );
    world.database.run(&fail_five_times).await;

    assert_eq!(duel.outcome(0, first_shot()).await, "unavailable");
    assert_eq!(duel.next_event().await["kind"], "resumed");
    assert_eq!(world.database.count("SELECT last_value FROM tries").await, 6);
    assert_eq!(duel.finish(0).await["reason"], "sunk");
}
