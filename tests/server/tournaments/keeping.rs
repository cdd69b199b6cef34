//! The server's own arenas, and how long tournaments are kept.

use super::*;

on_every_backend!(the_server_holds_a_listed_rated_arena_every_day);
on!([sqlite, postgres]:
    a_changed_schedule_keeps_only_the_arenas_that_were_joined,
    matches_are_kept_as_long_as_their_tournament,
);

async fn listed(world: &World) -> Vec<Value> {
    world.http().get("/tournaments").await["tournaments"].as_array().unwrap().clone()
}

async fn the_server_holds_a_listed_rated_arena_every_day(backend: Backend) {
    let world = World::start(backend).await;
    let at_seven = world.now() + 7 * 3_600_000;
    let [today]: [Value; 1] = listed(&world).await.try_into().unwrap();
    assert_eq!(
        json!([today["name_id"], today["starts"], today["minutes"], today["rated"], today["organiser"]]),
        json!(["daily_arena", at_seven, 60, true, null])
    );
    assert_eq!(world.http().get("/lobby").await["tournaments"], json!([today]));
    let arena = Held::found(&world, &User::default(), today);
    assert_eq!(world.guest().await.outcome(arena.join()).await, "account_required");
    let (mut ada, mut bo) = (arena.account("Ada").await, arena.account("Bo").await);
    world.advance(7 * 3_600);
    let id = arena.beat(&mut ada, &mut bo).await;
    assert!(ada.event_of(&id, "ended").await["ratings"].is_array());
    eventually("tomorrow's", async || listed(&world).await.len() == 2).await;

    // Nobody joins tomorrow's.
    world.advance(DAY + 3_600);
    let expected = [json!([at_seven + 2 * DAY * 1000, "open"]), json!([at_seven, "finished"])];
    let outline = |each: &Value| json!([each["starts"], each["state"]]);
    eventually("the next", async || listed(&world).await.iter().map(outline).collect::<Vec<_>>() == expected).await;
}

async fn a_changed_schedule_keeps_only_the_arenas_that_were_joined(backend: Backend) {
    let mut world = World::start(backend).await;
    let path = world.database.folder.path().join("modes.toml");
    let released = std::fs::read_to_string(repository_file("tests/release/config/modes.toml")).unwrap();
    world.settings.modes_file = Some(path.clone());
    let names_with = async |world: &mut World, schedule: &str| {
        std::fs::write(&path, format!("{schedule}\n{released}")).unwrap();
        world.restart().await;
        each(&json!(listed(world).await), "name")
    };
    assert_eq!(names_with(&mut world, "").await, json!(["Daily Arena"]));
    let two = r#"arenas = [
        { name = "Lunch", starts = "12:30", minutes = 20, ruleset = "salvo" },
        { name = "Club Night", starts = "20:00", minutes = 90, ruleset = "classic", weekdays = ["monday"] },
    ]"#;
    assert_eq!(names_with(&mut world, two).await, json!(["Lunch", "Club Night"]));
    let club_night = listed(&world).await.remove(1);
    assert_eq!(
        (club_night.get("name_id"), &club_night["starts"]),
        (None, &json!(world.now() + (3 * 24 + 8) * 3_600_000))
    );
    Held::found(&world, &User::default(), club_night).account("Ada").await;
    assert_eq!(names_with(&mut world, "arenas = []").await, json!(["Club Night"]));
}

async fn matches_are_kept_as_long_as_their_tournament(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.retention.unranked_matches = "1h".parse().unwrap();
        settings.retention.interval = "20ms".parse().unwrap();
    })
    .await;
    let public = Held::new(&world, json!({"format": "knockout", "listed": true})).await;
    let private = Held::by(&world, &public.organiser, json!({"minutes": 240})).await;
    let mut played = Vec::new();
    for held in [&public, &private] {
        let [mut first, mut second] = held.guests().await;
        held.start().await;
        played.push(held.beat(&mut first, &mut second).await);
        first.ok(held.leave()).await;
    }
    let mut friendly = Duel::in_room(&world, json!({})).await;
    friendly.resign(0).await;
    let status = async |path: &str| world.http().call("GET", path, Value::Null).await.0;
    let status_of_match = async |id: &str| status(&format!("/matches/{id}")).await;

    world.advance(4 * 3_600);
    private.finished().await;
    eventually("a sweep", async || status_of_match(&friendly.id).await == 404).await;
    assert_eq!(status_of_match(&played[1]).await, 200);
    world.advance(3_601);
    eventually("another", async || status_of_match(&played[1]).await == 404).await;
    assert_eq!(
        [status(&private.path).await, status(&public.path).await, status_of_match(&played[0]).await],
        [404, 200, 200]
    );
}
