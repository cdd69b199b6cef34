//! One bad row or one panicking actor costs only its own match.

use deepsix_server::pure::record::{Fact, Record};

use crate::support::*;

on!([sqlite, postgres]:
    a_damaged_or_missing_row_aborts_only_its_match,
    a_row_that_fails_the_commit_fails_only_its_own_move,
    an_actor_that_keeps_panicking_aborts_only_its_match,
);

async fn expect_abort(world: &World, duel: &mut Duel) -> Value {
    for socket in &duel.seats {
        let is_free = async || world.http().by(&socket.user).get("/me").await["activity"].is_null();
        eventually("the match to be aborted", is_free).await;
    }
    let query =
        format!("SELECT COUNT(*) FROM matches WHERE id = {} AND ended IS NOT NULL", world.database.id(&duel.id));
    assert_eq!(world.database.count(&query).await, 1);
    duel.reconnect(world).await;
    duel.seats[0].ok(json!({"type": "room_create"})).await;
    world.http().call("GET", &format!("/matches/{}", duel.id), Value::Null).await.1["events"].take()
}

fn last_cause(events: &Value) -> &Value {
    &events.as_array().unwrap().last().unwrap()["cause"]
}

async fn timed_duel(world: &World) -> Duel {
    Duel::in_room(world, json!({"preset": "quick_7", "timer": 30})).await.started().await
}

async fn a_damaged_or_missing_row_aborts_only_its_match(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duels = [timed_duel(&world).await, timed_duel(&world).await, timed_duel(&world).await];
    let mut sound = timed_duel(&world).await;
    world.stop().await;
    let database = &world.database;
    let junk = world.database.bytes("01ff");
    let [garbled, missing, headless] = duels.each_ref().map(|duel| database.id(&duel.id));
    database.run(&format!("UPDATE live_matches SET recent = {junk} WHERE id = {garbled}")).await;
    database.run(&format!("UPDATE live_matches SET recent = {} WHERE id = {missing}", database.bytes(""))).await;
    database.run(&format!("UPDATE matches SET head = {junk} WHERE id = {headless}")).await;
    world.resume().await;

    for duel in &mut duels[..2] {
        assert_eq!(last_cause(&expect_abort(&world, duel).await), "server");
    }
    expect_abort(&world, &mut duels[2]).await;
    let own_history = format!("/players/{}/matches", duels[2].seats[0].user.name);
    world.http().by(&duels[2].seats[0].user).get(&own_history).await;
    sound.reconnect(&world).await;
    sound.next_event().await;
    assert_eq!(sound.finish(0).await["reason"], "sunk");
}

async fn a_row_that_fails_the_commit_fails_only_its_own_move(backend: Backend) {
    let world = World::start(backend).await;
    let mut duels = futures_util::future::join_all((0..8).map(|_| timed_duel(&world))).await;
    // One match's next append moves its row's records to a key that is taken, which rolls back any batch that it is in.
    let id = world.database.id(&duels[0].id);
    let junk = world.database.bytes(&"ff".repeat(1000));
    world.database.run(&format!("UPDATE live_matches SET recent = {junk} WHERE id = {id}")).await;
    world.database.run(&format!("INSERT INTO events (match_id, seq, records) VALUES ({id}, 4, {junk})")).await;
    let fire = json!({"type": "fire", "step": 0, "shots": [{"at": "A1"}]});
    let outcomes = futures_util::future::join_all(duels.iter_mut().map(|duel| duel.outcome(0, fire.clone()))).await;
    assert_eq!(outcomes, [&["unavailable"][..], &["ok"; 7]].concat());
    assert_eq!(last_cause(&expect_abort(&world, &mut duels[0]).await), "server");
}

/// A record from the end of time overflows the referee's arithmetic, which a test build checks.
async fn an_actor_that_keeps_panicking_aborts_only_its_match(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut doomed = timed_duel(&world).await;
    let mut sound = timed_duel(&world).await;
    world.stop().await;
    let seats = [0, 1].map(|shots| deepsix_rules::SeatState::new(0, shots, shots, 0));
    let event = deepsix_rules::BattleEvent::TimedOut { seats: vec![], next: Some(seats) };
    let mut records = world.database.recent_records(&doomed.id).await;
    records.push(Record { seq: 5, time: i64::MAX, fact: Fact::Played { event, deadline: None } });
    world.database.set_recent_records(&doomed.id, &records).await;
    world.resume().await;

    assert_eq!(last_cause(&expect_abort(&world, &mut doomed).await), "server");
    sound.reconnect(&world).await;
    sound.next_event().await;
    assert_eq!(sound.finish(1).await["reason"], "sunk");
}
