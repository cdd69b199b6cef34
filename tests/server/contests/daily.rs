//! The Daily Challenge.

use futures_util::future::join;

use super::{
    DAY,
    computer::{beat_the_computer, computers_fleet},
    world_of_twists, world_of_two_twists,
};
use crate::support::*;

on_every_backend!(
    the_first_daily_attempt_counts_and_winners_rank_by_shots,
    a_daily_attempt_belongs_to_the_day_on_which_it_started,
    two_tabs_start_one_daily_attempt,
    practice_never_counts_and_uses_up_no_attempt,
);
on!([sqlite, postgres]:
    a_second_view_has_only_older_accounts_and_neither_has_bots,
    a_win_with_no_fleet_sunk_is_no_record,
);
// Only Postgres can say that a write is waiting.
on!([postgres]: a_win_on_the_computers_time_out_is_no_record);

async fn start_daily(socket: &mut Socket, counted: bool) -> String {
    let reply = socket.ok(json!({"type": "daily_start"})).await;
    assert_eq!(reply["counted"], counted);
    let id = reply["match"].as_str().unwrap();
    assert_eq!(socket.event(id, 1).await.get("practice"), (!counted).then_some(&json!(true)));
    id.into()
}

async fn daily_of(world: &World, socket: &Socket) -> Value {
    world.http().by(&socket.user).get("/daily").await
}

async fn the_first_daily_attempt_counts_and_winners_rank_by_shots(backend: Backend) {
    let world = world_of_two_twists(backend).await;
    let mut fleets = Vec::new();
    for (name, misses) in [("Slow", 2), ("Quick", 0)] {
        let mut socket = world.account(name).await;
        let id = start_daily(&mut socket, true).await;
        fleets.push(computers_fleet(&world, &mut socket, &id).await);
        beat_the_computer(&world, &mut socket, &id, misses).await;
        assert_eq!(
            daily_of(&world, &socket).await["attempt"],
            json!({"match": id, "result": "won", "shots": 15 + misses})
        );
    }
    assert_ne!(fleets[0], fleets[1]);

    let mut quitter = world.guest().await;
    let id = start_daily(&mut quitter, true).await;
    quitter.ok(json!({"type": "resign", "match": id})).await;
    let practice = start_daily(&mut quitter, false).await;
    beat_the_computer(&world, &mut quitter, &practice, 0).await;
    assert_eq!(daily_of(&world, &quitter).await["attempt"]["result"], "lost");

    let first = world.http().get("/daily?limit=1").await;
    let second = world.http().get(&format!("/daily?cursor={}", first["next"].as_str().unwrap())).await;
    let row = |page: &Value| {
        json!([page["standings"][0]["rank"], page["standings"][0]["player"]["name"], page["standings"][1]])
    };
    assert_eq!([row(&first), row(&second)], [json!([1, "Quick", null]), json!([2, "Slow", null])]);
}

async fn a_daily_attempt_belongs_to_the_day_on_which_it_started(backend: Backend) {
    let mut world = world_of_two_twists(backend).await;
    let mut socket = world.guest().await;
    world.advance(DAY / 2 - 1);
    let friday = daily_of(&world, &socket).await;
    assert_eq!((&friday["date"], &friday["ends"]), (&json!("2026-12-25"), &json!(world.now() + 1000)));
    let id = start_daily(&mut socket, true).await;
    world.advance(1);
    world.restart().await;
    socket = world.connect(&socket.user).await;
    beat_the_computer(&world, &mut socket, &id, 0).await;

    let saturday = daily_of(&world, &socket).await;
    assert_eq!(
        (&saturday["date"], &saturday["standings"], saturday.get("attempt")),
        (&json!("2026-12-26"), &json!([]), None)
    );
    assert!(saturday["twist"] != friday["twist"] && socket.event(&id, 1).await["title"] == friday["twist"]["name"]);
    assert_eq!(saturday["streak"], json!({"current": 1, "best": 1}));
    let id = start_daily(&mut socket, true).await;
    beat_the_computer(&world, &mut socket, &id, 0).await;
    for current in [2, 2, 0] {
        assert_eq!(daily_of(&world, &socket).await["streak"], json!({"current": current, "best": 2}));
        world.advance(DAY);
    }
}

async fn practice_never_counts_and_uses_up_no_attempt(backend: Backend) {
    let world = world_of_two_twists(backend).await;
    let mut socket = world.account("Ada").await;
    let win_in_practice = async |socket: &mut Socket| {
        let before = daily_of(&world, socket).await;
        let reply = socket.ok(json!({"type": "daily_start", "practice": true})).await;
        let id = reply["match"].as_str().unwrap();
        let created = socket.event(id, 1).await;
        assert_eq!(json!([reply["counted"], created["practice"], created["mode"]]), json!([false, true, "daily"]));
        assert_eq!(created["rules"], before["twist"]["rules"]);
        beat_the_computer(&world, socket, id, 0).await;
        assert_eq!(daily_of(&world, socket).await, before);
        assert_eq!(world.http().get(&format!("/matches/{id}")).await["match"]["practice"], true);
    };
    win_in_practice(&mut socket).await;
    let id = start_daily(&mut socket, true).await;
    beat_the_computer(&world, &mut socket, &id, 1).await;
    win_in_practice(&mut socket).await;

    // A client that still shows Friday practises on Saturday.
    world.advance(DAY / 2);
    win_in_practice(&mut socket).await;
    assert_eq!(socket.ok(json!({"type": "daily_start", "practice": false})).await["counted"], true);
}

async fn two_tabs_start_one_daily_attempt(backend: Backend) {
    let world = World::start(backend).await;
    let mut one = world.guest().await;
    let mut other = world.connect(&one.user).await;
    let start = json!({"type": "daily_start"});
    for _ in 0..10 {
        let mut replies: [Value; 2] = join(one.call(start.clone()), other.call(start.clone())).await.into();
        replies.sort_by_key(|reply| reply["type"] != "ok");
        assert_eq!((&replies[0]["counted"], &replies[1]["code"]), (&json!(true), &json!("busy")));
        assert_eq!(daily_of(&world, &one).await["attempt"], json!({"match": replies[0]["match"], "result": "playing"}));
        // Leaving uses the attempt up too: the match is aborted a day after its last event, the computer's seal.
        one.event_of(replies[0]["match"].as_str().unwrap(), "sealed").await;
        world.advance(DAY);
        eventually("the match to end", async || world.http().by(&one.user).get("/me").await["activity"].is_null())
            .await;
    }
}

async fn winners(world: &World, query: &str) -> Value {
    let daily = world.http().get(&format!("/daily?{query}")).await;
    daily["standings"].as_array().unwrap().iter().map(|row| json!([row["rank"], row["player"]["name"]])).collect()
}

async fn a_second_view_has_only_older_accounts_and_neither_has_bots(backend: Backend) {
    let world = world_of_two_twists(backend).await;
    let mut players =
        vec![world.account("Old").await, world.bot("Hal").await, world.guest().await, world.guest().await];
    world.advance(DAY / 2);
    players.push(world.account("New").await);
    for socket in &mut players {
        let id = start_daily(socket, true).await;
        beat_the_computer(&world, socket, &id, u32::from(socket.user.name == "Old")).await;
        world.advance(1);
    }
    // Yesterday's guests take names once they know their results.
    world.http().by(&players[2].user).account("Renamed").await;
    let as_a_bot = json!({"name": "Eliza", "password": PASSWORD, "bot": true});
    world.http().by(&players[3].user).ok("POST", "/accounts", as_a_bot).await;

    assert_eq!(winners(&world, "").await, json!([[1, "Renamed"], [1, "New"], [3, "Old"]]));
    assert_eq!(winners(&world, "accounts=true").await, json!([[1, "Old"]]));
    assert_eq!(daily_of(&world, &players[1]).await["attempt"]["result"], "won");
}

async fn a_win_with_no_fleet_sunk_is_no_record(backend: Backend) {
    let world = world_of_two_twists(backend).await;
    let mut socket = world.account("Ada").await;
    let id = start_daily(&mut socket, true).await;
    computers_fleet(&world, &mut socket, &id).await;
    socket.ok(json!({"type": "ready", "match": id})).await;
    socket.ok(json!({"type": "resign", "match": id})).await;
    // The computer never resigns, so the result is turned round.
    world.database.run("UPDATE entries SET result = 'won'").await;
    let daily = daily_of(&world, &socket).await;
    assert_eq!((&daily["attempt"]["result"], &daily["standings"]), (&json!("won"), &json!([])));
}

async fn a_win_on_the_computers_time_out_is_no_record(backend: Backend) {
    let world = world_of_twists(backend, r#"{ name = "Timed", description = "", rules = { timer = 10 } }"#).await;
    let mut socket = world.account("Ada").await;
    let id = start_daily(&mut socket, true).await;
    let fleet = computers_fleet(&world, &mut socket, &id).await;
    let mut seq = socket.ok(json!({"type": "ready", "match": id})).await["seq"].as_u64().unwrap();
    for _ in 0..3 {
        let state = socket.event(&id, seq).await["next"]["seats"][0].take();
        let miss = aim(socket.events(&id), 0, &fleet, &state, false);
        // The computer's whole turn passes while the miss is being stored.
        let stall = async {
            socket.send(json!({"type": "fire", "match": id, "step": state["step"], "shots": miss})).await;
            let waiting = "SELECT count(*) FROM pg_stat_activity
                WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%recent%'";
            eventually("the miss to wait", async || world.database.count(waiting).await > 0).await;
            world.advance(10);
        };
        world.database.while_locked("live_matches", stall).await;
        seq += 2;
    }
    assert_eq!(socket.event_of(&id, "ended").await["reason"], "timeout");
    let daily = daily_of(&world, &socket).await;
    assert_eq!((&daily["attempt"]["result"], &daily["standings"]), (&json!("won"), &json!([])));
}
