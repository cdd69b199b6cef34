//! One bad row or one panicking actor costs only its own match.

use deepsix_referee::record::{self, Record, RecordKind};

use crate::support::*;

on!([sqlite, postgres]:
    a_damaged_or_missing_row_aborts_only_its_match,
    a_missing_row_of_events_aborts_only_its_match,
    a_row_that_fails_the_commit_fails_only_its_own_move,
    an_actor_that_keeps_panicking_aborts_only_its_match,
);

/// Waits until the match has ended and its players are free, and returns its events.
async fn expect_abort(http: &Http, database: &Database, duel: &Duel) -> Value {
    for socket in &duel.seats {
        let is_free = async || http.by(&socket.user).get("/me").await["activity"].is_null();
        eventually("the match to be aborted", is_free).await;
    }
    let query = format!("SELECT COUNT(*) FROM matches WHERE id = {} AND ended IS NOT NULL", database.id(&duel.id));
    assert_eq!(database.count(&query).await, 1);
    Socket::sign_in(http.address, &duel.seats[1].user).await;
    Socket::sign_in(http.address, &duel.seats[0].user).await.ok(json!({"type": "room_create"})).await;
    http.call("GET", &format!("/matches/{}", duel.id), Value::Null).await.1["events"].take()
}

fn last_cause(events: &Value) -> &Value {
    &events.as_array().unwrap().last().unwrap()["cause"]
}

async fn timed_duel(world: &World) -> Duel {
    Duel::in_room(world, json!({"preset": "quick_7", "timer": 30})).await.started().await
}

async fn a_damaged_or_missing_row_aborts_only_its_match(backend: Backend) {
    let mut world = World::start(backend).await;
    let duels = [timed_duel(&world).await, timed_duel(&world).await, timed_duel(&world).await];
    let mut sound = timed_duel(&world).await;
    world.stop().await;
    let database = &world.database;
    let junk = world.database.bytes("01ff");
    let [garbled, missing, headless] = duels.each_ref().map(|duel| database.id(&duel.id));
    database.run(&format!("UPDATE live_matches SET recent = {junk} WHERE id = {garbled}")).await;
    database.run(&format!("UPDATE live_matches SET recent = {} WHERE id = {missing}", database.bytes(""))).await;
    database.run(&format!("UPDATE matches SET head = {junk} WHERE id = {headless}")).await;
    world.resume().await;

    for duel in &duels[..2] {
        assert_eq!(last_cause(&expect_abort(&world.http(), &world.database, duel).await), "server");
    }
    expect_abort(&world.http(), &world.database, &duels[2]).await;
    let own_history = format!("/players/{}/matches", duels[2].seats[0].user.name);
    world.http().by(&duels[2].seats[0].user).get(&own_history).await;
    sound.reconnect(&world).await;
    sound.next_event().await;
    assert_eq!(sound.finish(0).await["reason"], "sunk");
}

/// A timed battle whose older records have moved to several rows of `events`.
async fn long_duel(world: &World) -> Duel {
    let mut duel = Duel::in_room(world, json!({"shots": "one_shot", "timer": 30})).await.started().await;
    for turn in 0..40 {
        duel.fire(turn % 2, false).await;
    }
    duel
}

async fn a_missing_row_of_events_aborts_only_its_match(backend: Backend) {
    let mut world = World::start(backend).await;
    let duels = [long_duel(&world).await, long_duel(&world).await];
    let mut sound = long_duel(&world).await;
    world.stop().await;
    // One match loses its oldest row, and the other its newest.
    for (duel, end) in duels.iter().zip(["min", "max"]) {
        let rows = format!("FROM events WHERE match_id = {}", world.database.id(&duel.id));
        assert!(world.database.count(&format!("SELECT count(*) {rows}")).await >= 2);
        world.database.run(&format!("DELETE {rows} AND seq = (SELECT {end}(seq) {rows})")).await;
    }
    world.resume().await;

    for duel in &duels {
        assert_eq!(last_cause(&expect_abort(&world.http(), &world.database, duel).await), "server");
    }
    sound.reconnect(&world).await;
    assert_eq!(sound.next_event().await["kind"], "resumed");
    assert_eq!(sound.finish(0).await["reason"], "sunk");
    assert_eq!(world.database.count("SELECT count(*) FROM events").await, 0);
}

async fn a_row_that_fails_the_commit_fails_only_its_own_move(backend: Backend) {
    let database = Database::new(backend).await;
    let mut command = serve(&database.url);
    command.args(["--no-rate-limits", "--metrics-listen", "127.0.0.1:0"]).env("DEEPSIX_LIMITS_SOCKETS", "100");
    let mut server = Process::spawn(&mut command);
    let http = Http::new(server.ready().await);
    let metrics = server.metrics().await;

    // Nothing shows that a move is waiting for the journal, so only the metrics can tell that the moves met there.
    for _ in 0..10 {
        fire_ten_moves_of_which_two_fail(&http, &database).await;
        // A batch of nine or ten holds one of the two.
        if batches_of_more_than_eight(&metrics).await > 0 {
            return;
        }
    }
    panic!("the moves were never committed together");
}

async fn batches_of_more_than_eight(metrics: &Http) -> u64 {
    let page = metrics.text("/metrics").await;
    let up_to = |size: &str| -> u64 {
        let name = format!("deepsix_batch_size_bucket{{le=\"{size}\"}} ");
        page.lines().find_map(|line| line.strip_prefix(&name)).unwrap().parse().unwrap()
    };
    up_to("+Inf") - up_to("8")
}

async fn fire_ten_moves_of_which_two_fail(http: &Http, database: &Database) {
    let guest = async || Socket::sign_in(http.address, &http.guest().await).await;
    let mut duels = Vec::new();
    for _ in 0..10 {
        duels.push(Duel::hosted([guest().await, guest().await], json!({})).await.started().await);
    }
    // The next append moves the row's records to a key that is taken, which rolls back any batch that it is in.
    let junk = database.bytes(&"ff".repeat(1000));
    for duel in &duels[8..] {
        let id = database.id(&duel.id);
        database.run(&format!("UPDATE live_matches SET recent = {junk} WHERE id = {id}")).await;
        database.run(&format!("INSERT INTO events (match_id, seq, records) VALUES ({id}, 4, {junk})")).await;
    }

    // The first move holds the journal up, and the others gather behind it.
    let mut requests = Vec::new();
    let send_moves = async {
        for duel in &mut duels {
            let fire = json!({"type": "fire", "match": duel.id, "step": 0, "shots": [{"at": "A1"}]});
            requests.push(duel.seats[0].send(fire).await);
            duel.seats[1].ok(json!({"type": "ping"})).await;
        }
    };
    database.while_locked("live_matches", send_moves).await;

    let mut outcomes = Vec::new();
    for (duel, request) in duels.iter_mut().zip(requests) {
        let reply = duel.seats[0].reply(request).await;
        outcomes.push(reply.get("code").unwrap_or(&reply["type"]).clone());
    }
    assert_eq!(outcomes, [&["ok"; 8][..], &["unavailable"; 2]].concat());
    for duel in &duels[8..] {
        assert_eq!(last_cause(&expect_abort(http, database, duel).await), "server");
    }
}

/// A record from the end of time overflows the referee's arithmetic, which a test build checks.
async fn an_actor_that_keeps_panicking_aborts_only_its_match(backend: Backend) {
    let mut world = World::start(backend).await;
    let doomed = timed_duel(&world).await;
    let mut sound = timed_duel(&world).await;
    world.stop().await;
    // With no clock running, the time of its abort overflows.
    let its_row = format!("id = {}", world.database.id(&doomed.id));
    let head: Vec<Vec<u8>> = world.database.column(&format!("SELECT head FROM matches WHERE {its_row}")).await;
    let mut first: Record = record::decode(&head[0]).next().unwrap().unwrap();
    let RecordKind::Created(setup) = &mut first.kind else { panic!("no first record") };
    setup.terms.pace.abort_after_ms = i64::MAX;
    let head = world.database.bytes(&hex::encode(record::encode(&[first]).unwrap()));
    world.database.run(&format!("UPDATE matches SET head = {head} WHERE {its_row}")).await;
    let seats = [0, 1].map(|shots| deepsix_rules::SeatState::new(0, shots, shots, 0));
    let event = deepsix_rules::BattleEvent::TimedOut { seats: vec![], next: Some(seats) };
    let mut records = world.database.recent_records(&doomed.id).await;
    records.push(Record { seq: 5, time: world.now(), kind: RecordKind::Played { event, deadline: None } });
    world.database.set_recent_records(&doomed.id, &records).await;
    world.resume().await;

    assert_eq!(last_cause(&expect_abort(&world.http(), &world.database, &doomed).await), "server");
    sound.reconnect(&world).await;
    sound.next_event().await;
    assert_eq!(sound.finish(1).await["reason"], "sunk");
}
