//! Names that can't be taken, and what outlives an account.

use futures_util::future::join_all;

use crate::support::*;

on!([sqlite, postgres]:
    look_alikes_and_the_servers_own_names_are_taken,
    of_look_alikes_that_register_at_once_one_gets_the_name,
    accounts_from_before_skeletons_keep_their_names_and_guard_them,
    reports_outlive_an_account_whose_name_is_held,
    an_address_is_hashed_with_the_servers_key_and_dropped_in_time,
);

const DAY: i64 = 86_400;

async fn register(http: &Http, name: &str) -> String {
    http.error("POST", "/accounts", json!({"name": name, "password": PASSWORD})).await
}

async fn delete(world: &World, user: &User) {
    world.http().by(user).ok("DELETE", "/me", json!({"password": PASSWORD})).await;
}

async fn sweeping(backend: Backend) -> World {
    World::with(backend, |settings| {
        settings.retention.interval = "20ms".parse().unwrap();
        settings.retention.tokens = "10years".parse().unwrap();
    })
    .await
}

async fn rows_become(world: &World, rows: &str, expected: i64) {
    eventually(rows, async || world.database.count(&format!("SELECT count(*) FROM {rows}")).await == expected).await;
}

async fn look_alikes_and_the_servers_own_names_are_taken(backend: Backend) {
    let world = World::start(backend).await;
    let nelson = world.http().account("Nelson").await;
    world.http().account("COMET").await;
    let guest = world.http().by(&world.http().guest().await);
    for name in ["NeIson", "СОМЕТ", "admin", "Moderator", "Deepsix", "ЅУЅТЕМ", "C0mputer"] {
        assert_eq!(register(&guest, name).await, "409 name_taken", "{name}");
    }
    assert_eq!(guest.get("/me").await["player"]["guest"], true);
    delete(&world, &nelson).await;
    assert_eq!(register(&guest, "NeIson").await, "201 ");
    assert_eq!(register(&world.http(), "Nelson").await, "409 name_taken");
}

async fn of_look_alikes_that_register_at_once_one_gets_the_name(backend: Backend) {
    let world = World::start(backend).await;
    let http = world.http();
    for round in 0..5 {
        let names = ["Nelson", "NeIson", "Ne1son", "Nels0n"].map(|name| format!("{name}_{}", "x".repeat(round)));
        let mut answers = join_all(names.iter().map(|name| register(&http, name))).await;
        answers.sort();
        assert_eq!(answers, ["201 ", "409 name_taken", "409 name_taken", "409 name_taken"]);
    }
}

async fn accounts_from_before_skeletons_keep_their_names_and_guard_them(backend: Backend) {
    let mut world = World::start(backend).await;
    let names = ["Nelson", "NeIson", "admin"];
    let mut users = Vec::new();
    for (number, name) in names.iter().enumerate() {
        users.push(world.http().account(&format!("player{number}")).await);
        let key = name.to_lowercase();
        world
            .database
            .run(&format!("UPDATE players SET name = '{name}', name_key = '{key}' WHERE name = 'player{number}'"))
            .await;
    }
    world.stop().await;
    world.database.run("DELETE FROM skeletons; INSERT INTO accounts_without_skeletons SELECT id FROM players").await;
    world.resume().await;

    assert_eq!(register(&world.http(), "Ne1son").await, "409 name_taken");
    for (name, user) in names.iter().zip(&users) {
        let session = world.http().ok("POST", "/tokens", json!({"name": name, "password": PASSWORD})).await;
        assert_eq!(session["player"]["id"], user.id);
    }
    delete(&world, &users[0]).await;
    assert_eq!(register(&world.http(), "Nelson").await, "409 name_taken");
}

async fn reports_outlive_an_account_whose_name_is_held(backend: Backend) {
    let world = sweeping(backend).await;
    let reporter = world.http().account("Ada").await;
    let guest = world.http().guest().await;
    world.http().by(&reporter).ok("POST", "/reports", json!({"player": guest.id, "reason": "spam"})).await;
    let spammer = world.http().by(&guest).account("Spammer").await;
    delete(&world, &spammer).await;
    for about in ["sPAMMER", &spammer.id] {
        let reports = admin(&world.database, &["reports", "--about", about, "--since", "50years"]).await;
        assert_eq!(json!([reports[0]["player"], reports[0]["deleted"], reports[1]]), json!(["Spammer", true, null]));
    }
    try_admin(&world.database, &["reports", "--about", "Nobody"]).await.refused(1, &["no player has"]);

    world.advance(30 * DAY - 1);
    for name in ["spammer", "Sparnmer"] {
        assert_eq!(register(&world.http(), name).await, "409 name_taken");
    }
    world.advance(1);
    rows_become(&world, "skeletons WHERE held_until IS NOT NULL", 0).await;
    let newcomer = world.http().account("Spammer").await;
    world.http().by(&reporter).ok("POST", "/reports", json!({"player": newcomer.id, "reason": "spam"})).await;
    rows_become(&world, "reports", 2).await;
    world.advance(335 * DAY + 1);
    rows_become(&world, "reports", 1).await;
}

async fn an_address_is_hashed_with_the_servers_key_and_dropped_in_time(backend: Backend) {
    let mut world = sweeping(backend).await;
    let origin_of_a_ticket = async |world: &World| {
        let mut socket = world.guest().await;
        socket.ok(json!({"type": "queue_join", "ruleset": "classic", "rated": false})).await;
        let origin = world.database.count("SELECT origin FROM player_states WHERE origin IS NOT NULL").await;
        socket.ok(json!({"type": "queue_leave"})).await;
        origin
    };
    let first = origin_of_a_ticket(&world).await;
    world.restart().await;
    assert_eq!(origin_of_a_ticket(&world).await, first);
    // Two keys give the same hash once in 16 million.
    assert_ne!(origin_of_a_ticket(&World::start(backend).await).await, first);
    world.settings.fair_play.address_secret = Some("pepper".parse().unwrap());
    world.restart().await;
    assert_ne!(origin_of_a_ticket(&world).await, first);

    let mut duel = Duel::queued([world.account("Ada").await, world.account("Bo").await], "weekly").await;
    duel.resign(0).await;
    rows_become(&world, "player_states WHERE origin IS NOT NULL", 0).await;
    rows_become(&world, "aborts WHERE origin IS NOT NULL", 1).await;
    world.advance(3_601);
    rows_become(&world, "aborts WHERE origin IS NULL", 1).await;
    rows_become(&world, "entries WHERE origin IS NOT NULL", 2).await;
    world.advance(3 * DAY);
    rows_become(&world, "entries WHERE origin IS NULL", 2).await;
}
