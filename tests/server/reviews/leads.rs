use deepsix_protocol::Role;

use super::review_of;
use crate::support::*;

on_every_backend!(a_cheat_is_listed_and_nothing_is_done_to_them);
on!([sqlite, postgres]: the_queue_waits_for_a_server_that_reviews_and_is_bounded);
on!([sqlite]: one_who_has_learnt_a_repeated_layout_is_not_listed);

async fn rated_battle(world: &World, users: [&User; 2]) -> Duel {
    world.meet([world.connect(users[0]).await, world.connect(users[1]).await], "classic").await
}

/// The winner never misses.
async fn rout(world: &World, winner: &User, loser: &User) -> Duel {
    let mut duel = rated_battle(world, [winner, loser]).await;
    duel.finish(duel.seat_of(&winner.name)).await;
    duel
}

async fn queued(world: &World) -> i64 {
    world.database.count("SELECT count(*) FROM review_queue").await
}

async fn all_reviewed(world: &World) {
    eventually("the reviews", async || queued(world).await == 0).await;
}

async fn a_cheat_is_listed_and_nothing_is_done_to_them(backend: Backend) {
    let world = World::of_today(backend).await;
    let console = world.http().by(&world.staff("Mod", Role::Moderator).await);
    let [ada, bo] = [world.http().account("Ada").await, world.http().account("Bo").await];
    let record = format!("/admin/players/{}", ada.id);
    let mut battles = 0;
    while console.get("/admin/leads").await["peeking"] == json!([]) {
        assert!(battles < 20, "{}", console.get(&record).await);
        let duel = rout(&world, &ada, &bo).await;
        // Asking for it too counts it no more than once.
        review_of(&world, &duel).await;
        all_reviewed(&world).await;
        battles += 1;
    }
    assert!(battles >= 4, "one freak battle lists nobody");
    let leads = console.get("/admin/leads").await["peeking"].take();
    let shooting = console.get(&record).await["shooting"].take();
    assert_eq!(leads, json!([{"player": world.http().get("/players/Ada").await["player"], "shooting": shooting}]));
    assert_eq!([&shooting["battles"], &shooting["listed"]], [&json!(battles), &json!(true)]);
    assert!(shooting["evidence"].as_f64() >= Some(100.0) && shooting["luck"].as_f64() > Some(4.0), "{shooting}");
    assert_eq!(each(&admin(&world.database, &["peeking"]).await, "evidence"), json!([shooting["evidence"]]));
    let exported = world.http().by(&ada).get("/me/export").await["shooting"][0].take();
    assert_eq!([&exported["battles"], &exported["evidence"]], [&json!(battles), &Value::Null]);
    rated_battle(&world, [&ada, &bo]).await.resign(0).await;

    let ban = format!("{record}/ban");
    console.ok("PUT", &ban, json!({"reason": "Peeking"})).await;
    assert_eq!(console.get("/admin/leads").await["peeking"], json!([]));
    console.ok("DELETE", &ban, Value::Null).await;
    assert_eq!(console.get("/admin/leads").await["peeking"], leads);
    world.advance(31 * 86_400);
    assert_eq!(console.get("/admin/leads").await["peeking"], json!([]));
}

async fn one_who_has_learnt_a_repeated_layout_is_not_listed(backend: Backend) {
    let world = World::with(backend, |settings| settings.reviews.background_percent = 100).await;
    let [ada, bo] = [world.http().account("Ada").await, world.http().account("Bo").await];
    let ships = [("B2", 5, "across"), ("I3", 4, "down"), ("C5", 3, "down"), ("E9", 3, "across"), ("F6", 2, "across")];
    let ships = ships.map(|(at, len, dir)| json!({"at": at, "len": len, "dir": dir}));
    for _ in 0..8 {
        let mut players = [world.connect(&ada).await, world.connect(&bo).await];
        players[0].ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
        world.advance(60);
        players[1].ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
        let mut duel = Duel::once_paired(players).await;
        for seat in 0..2 {
            duel.act(seat, json!({"type": "ready", "layout": {"ships": ships}})).await;
        }
        duel.finish(duel.seat_of("Ada")).await;
    }
    all_reviewed(&world).await;
    let shooting = world.moderation().await.record(ada.id.parse().unwrap()).await.unwrap().shooting.unwrap();
    assert!(shooting.battles == 8 && shooting.luck > 4.0 && shooting.evidence < 40.0, "{shooting:?}");
}

async fn the_queue_waits_for_a_server_that_reviews_and_is_bounded(backend: Backend) {
    let mut world = World::with(backend, |settings| {
        settings.reviews.background_percent = 0;
        settings.retention.interval = "20ms".parse().unwrap();
    })
    .await;
    let [ada, bo] = [world.http().account("Ada").await, world.http().account("Bo").await];
    rout(&world, &ada, &bo).await;
    world.advance(6 * 86_400);
    let [kept, damaged] = [rout(&world, &ada, &bo).await, rout(&world, &ada, &bo).await];
    let mut unrated = Duel::in_room(&world, json!({"fleet": [2]})).await.started().await;
    unrated.finish(0).await;
    assert_eq!(queued(&world).await, 3);
    world.advance(2 * 86_400);
    eventually("the oldest to be dropped", async || queued(&world).await == 2).await;

    // Neither a damaged match nor a deleted player holds the queue up.
    let database = &world.database;
    database
        .run(&format!("UPDATE matches SET log = {} WHERE id = {}", database.bytes("01ff"), database.id(&damaged.id)))
        .await;
    world.http().by(&bo).ok("DELETE", "/me", json!({"password": PASSWORD})).await;
    world.settings.reviews.background_percent = 100;
    world.restart().await;
    all_reviewed(&world).await;
    assert_eq!(each(&world.http().get("/players/Ada/accuracy").await["points"], "match"), json!([kept.id]));
    assert_eq!(world.database.count("SELECT CAST(sum(battles) AS bigint) FROM shooting").await, 1);
}
