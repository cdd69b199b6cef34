//! `ban --refund`.

use super::*;

on_every_backend!(losses_are_given_back_once_and_told_until_they_are_dismissed);
on!([sqlite, postgres]:
    a_dismissal_keeps_a_refund_that_came_after_the_one_seen,
    a_refund_lifts_nobody_above_where_they_stood_and_reaches_back_30_days,
    a_cheats_event_results_are_void_for_their_opponents_too,
);

async fn refund(world: &World, cheat: &User) -> (u32, u32) {
    let moderation = world.moderation().await;
    moderation.ban(&by_shell(), cheat.id.parse().unwrap(), None, false).await.unwrap();
    let done = moderation.refund_opponents_of(cheat.id.parse().unwrap(), None).await.unwrap();
    (done.players, done.results_voided)
}

async fn refunds_at_hello(world: &World, user: &User) -> usize {
    let mut socket = world.connect(user).await;
    socket.ok(json!({"type": "ping"})).await;
    socket.transcript.iter().filter(|message| message["type"] == "refunded").count()
}

async fn losses_are_given_back_once_and_told_until_they_are_dismissed(backend: Backend) {
    let world = World::of_today(backend).await;
    let [cheat, ada] = accounts(&world, ["Cheat", "Ada"]).await;
    world.beat(&cheat, &ada, "classic").await;
    let last = world.beat(&cheat, &ada, "classic").await.id;
    let lost = 1500.0 - rating_of(&world, &ada).await;
    let mut online = world.connect(&ada).await;
    admin(&world.database, &["ban", "Cheat"]).await;
    assert!(rating_of(&world, &ada).await < 1400.0);

    let done = admin(&world.database, &["ban", "Cheat", "--refund"]).await;
    assert_eq!((&done["banned"], &done["players_refunded"]), (&json!(true), &json!(1)));
    assert_eq!(rating_of(&world, &ada).await, 1500.0);
    let told = online.pushed("refunded").await;
    assert_eq!(json!([told["ruleset"], told["rating"], told["match"]]), json!(["classic", 1500.0, last]));
    assert!((told["points"].as_f64().unwrap() - lost).abs() < 0.011 && told["points"] == done["points_refunded"]);
    let graph = world.http().get("/players/Ada/ratings/classic").await["points"].take();
    assert_eq!(graph[2], json!({"time": told["time"], "rating": 1500.0, "match": last, "refund": true}));
    assert_eq!(graph[1].get("refund"), None);

    assert_eq!(refunds_at_hello(&world, &ada).await, 1);
    world.http().by(&ada).ok("DELETE", "/me/notices", Value::Null).await;
    assert_eq!(refunds_at_hello(&world, &ada).await, 0);

    // Lower again, so that only "once" stands between her and a second refund.
    world.beat(&world.http().account("Bo").await, &ada, "classic").await;
    assert_eq!(admin(&world.database, &["ban", "Cheat", "--refund"]).await["players_refunded"], 0);
    assert!(rating_of(&world, &ada).await < 1400.0);
}

async fn a_dismissal_keeps_a_refund_that_came_after_the_one_seen(backend: Backend) {
    let world = World::start(backend).await;
    let [first, second, ada] = accounts(&world, ["First", "Second", "Ada"]).await;
    world.beat(&first, &ada, "classic").await;
    world.beat(&second, &ada, "salvo").await;
    let mut online = world.connect(&ada).await;
    refund(&world, &first).await;
    let seen = online.pushed("refunded").await;
    refund(&world, &second).await;

    world.http().by(&ada).ok("DELETE", &format!("/me/notices?until={}", seen["time"]), Value::Null).await;
    let kept = world.connect(&ada).await.pushed("refunded").await;
    assert_eq!(kept["ruleset"], "salvo");
    world.http().by(&ada).ok("DELETE", &format!("/me/notices?until={}", kept["time"]), Value::Null).await;
    assert_eq!(refunds_at_hello(&world, &ada).await, 0);
}

async fn a_refund_lifts_nobody_above_where_they_stood_and_reaches_back_30_days(backend: Backend) {
    let world = World::start(backend).await;
    let [cheat, old, recovered, passed, fallen, winner, rival] =
        accounts(&world, ["Cheat", "Old", "Recovered", "Passed", "Fallen", "Winner", "Rival"]).await;
    for user in [&cheat, &old, &recovered, &passed, &fallen, &winner, &rival] {
        establish(&world, &user.id, 1500.0).await;
    }
    world.beat(&cheat, &old, "classic").await;
    world.advance(30 * DAY);
    for victim in [&recovered, &recovered, &passed, &fallen] {
        world.beat(&cheat, victim, "classic").await;
    }
    let fallen_by = 1500.0 - rating_of(&world, &fallen).await;
    for (winner, loser) in
        [(&recovered, &rival), (&passed, &rival), (&passed, &rival), (&rival, &fallen), (&winner, &cheat)]
    {
        world.beat(winner, loser, "classic").await;
    }
    let ratings = async || {
        let mut ratings = Vec::new();
        for user in [&old, &passed, &winner, &recovered, &fallen] {
            ratings.push(rating_of(&world, user).await);
        }
        ratings
    };
    let before = ratings().await;
    assert!(before[0] < 1500.0 && before[1] > 1500.0 && before[3] < 1500.0, "{before:?}");

    assert_eq!(refund(&world, &cheat).await, (2, 0));
    let after = ratings().await;
    assert_eq!((&after[..3], after[3]), (&before[..3], 1500.0));
    assert!((after[4] - before[4] - fallen_by).abs() < 0.02, "{after:?}");
    assert_eq!(refunds_at_hello(&world, &passed).await, 0);
}

async fn a_cheats_event_results_are_void_for_their_opponents_too(backend: Backend) {
    let world = World::start(backend).await;
    let [cheat, ada, bo, cy, di] = accounts(&world, ["Cheat", "Ada", "Bo", "Cy", "Di"]).await;
    for (winner, loser) in [(&cheat, &ada), (&bo, &cheat), (&cheat, &cy), (&ada, &bo)] {
        world.beat(winner, loser, "weekly").await;
    }
    let mut live = world.meet([world.connect(&cheat).await, world.connect(&di).await], "weekly").await;
    assert_eq!(refund(&world, &cheat).await, (0, 3));
    live.act(live.seat_of("Di"), json!({"type": "resign"})).await;

    // Lifting the ban brings none of it back.
    admin(&world.database, &["unban", "Cheat"]).await;
    let standings = world.http().get("/events/2026-W52").await["standings"].take();
    let rows =
        standings.as_array().unwrap().iter().map(|row| json!([row["player"]["name"], row["points"], row["games"]]));
    assert_eq!(Value::from_iter(rows), json!([["Ada", 1, 1], ["Bo", 0, 1]]));
}
