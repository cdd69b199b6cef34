//! One ticket for several queues.

use super::{after_a_wave, casual_in};
use crate::support::*;

on_every_backend!(
    a_ticket_for_several_sets_is_paired_once_in_a_shared_one,
    the_set_with_the_closest_ratings_is_chosen,
    or_casual_meets_a_guest_after_20_seconds,
);
on!([sqlite]: a_bad_list_of_sets_is_refused);

async fn a_ticket_for_several_sets_is_paired_once_in_a_shared_one(backend: Backend) {
    let world = World::start(backend).await;
    for shared in ["salvo", "weekly"] {
        let mut wide = world.guest().await;
        wide.ok(casual_in(&["ten_ships", "salvo", "ten_ships", "weekly"])).await;
        let rulesets = ["ten_ships", "salvo", "weekly"];
        let ticket = json!({"kind": "queue", "ruleset": "ten_ships", "rulesets": rulesets, "rated": false, "since": world.now()});
        assert_eq!(wide.activity(Some("queue")).await, ticket);
        assert_eq!(wide.outcome(casual_in(&["classic"])).await, "busy");

        let mut narrow = world.guest().await;
        narrow.ok(json!({"type": "queue_join", "ruleset": shared, "rated": false})).await;
        let created = Duel::once_paired([wide, narrow]).await.latest().await;
        let mode = if shared == "weekly" { "weekly" } else { "casual" };
        assert_eq!([&created["ruleset"], &created["mode"]], [shared, mode]);
        assert_eq!(world.database.count("SELECT count(*) FROM seeks").await, 0);
    }
}

async fn the_set_with_the_closest_ratings_is_chosen(backend: Backend) {
    let world = World::start(backend).await;
    let users = [world.http().account("Ada").await, world.http().account("Bob").await];
    world.beat(&users[0], &users[1], "classic").await;
    let mut players = [world.connect(&users[0]).await, world.connect(&users[1]).await];
    for player in &mut players {
        player.ok(json!({"type": "queue_join", "rulesets": ["classic", "salvo"]})).await;
    }
    let mut duel = Duel::once_paired(players).await;
    let created = duel.latest().await;
    assert_eq!([&created["ruleset"], &created["mode"]], ["salvo", "ranked"]);
    assert_eq!(created["players"][0]["rating"], 1500.0);

    duel.started().await.resign(0).await;
    let ratings = world.http().get("/players/Ada").await["ratings"].take();
    assert_eq!([&ratings["classic"]["games"], &ratings["salvo"]["games"]], [1, 1]);
}

async fn or_casual_meets_a_guest_after_20_seconds(backend: Backend) {
    let world = World::start(backend).await;
    let mut strict = world.account("Strict").await;
    strict.ok(json!({"type": "queue_join", "ruleset": "salvo"})).await;
    let mut easy = world.account("Easy").await;
    easy.ok(json!({"type": "queue_join", "ruleset": "classic", "or_casual": true})).await;
    assert_eq!(easy.activity(Some("queue")).await["or_casual"], true);
    let mut guest = world.guest().await;
    guest.ok(casual_in(&["salvo", "classic"])).await;

    world.advance_ms(19_999);
    after_a_wave(&world).await;
    assert_eq!(world.activity_of(&guest).await["kind"], "queue");
    world.advance_ms(1);
    let mut duel = Duel::once_paired([easy, guest]).await;
    let created = duel.latest().await;
    assert_eq!([&created["ruleset"], &created["mode"]], ["classic", "casual"]);
    assert_eq!(duel.started().await.resign(0).await["ratings"], Value::Null);
    assert_eq!(world.activity_of(&strict).await["kind"], "queue");
}

async fn a_bad_list_of_sets_is_refused(backend: Backend) {
    let world = World::start(backend).await;
    let mut guest = world.guest().await;
    let cases = [
        (json!({"rulesets": []}), "bad_request"),
        (json!({"rulesets": "classic"}), "bad_request"),
        (json!({"rulesets": ["classic", 1]}), "bad_request"),
        (json!({"rulesets": null}), "bad_request"),
        (json!({"rulesets": ["classic"], "ruleset": "salvo"}), "bad_request"),
        (json!({"rulesets": ["classic", "quick_7"], "rated": false}), "bad_rules"),
        (json!({"rulesets": ["classic,salvo"], "rated": false}), "bad_rules"),
        (json!({"rulesets": ["weekly", "classic"], "or_casual": true}), "account_required"),
        (json!({"rulesets": ["weekly"], "ruleset": "weekly"}), "ok"),
    ];
    for (mut command, expected) in cases {
        command["type"] = json!("queue_join");
        assert_eq!(guest.outcome(command.clone()).await, expected, "{command}");
    }
}
