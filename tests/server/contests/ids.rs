//! The ids by which clients translate the built-in stages and twists.

use crate::support::*;

on!([sqlite, postgres]: built_in_words_have_ids_and_edited_ones_have_none);

/// The ids of the first two stages, the day's twist and the week's.
async fn listed(world: &World) -> Value {
    let http = world.http();
    let stages = http.get("/campaign").await["stages"].take();
    let daily = http.get("/daily").await["twist"].take();
    let weekly = http.get("/events").await["events"][0]["twist"].take();
    json!([stages[0]["id"], stages[1]["id"], daily["id"], weekly["id"]])
}

/// The `title_id` of a match of the first stage, the day and the week.
async fn played(world: &World) -> Value {
    let mut ids = Vec::new();
    for start in [json!({"type": "campaign_start", "stage": 1}), json!({"type": "daily_start"})] {
        let mut socket = world.guest().await;
        let id = socket.start(start).await;
        ids.push(socket.event(&id, 1).await["title_id"].take());
    }
    let duel = Duel::queued([world.guest().await, world.guest().await], "weekly").await;
    ids.push(world.http().get(&format!("/matches/{}", duel.id)).await["events"][0]["title_id"].take());
    json!(ids)
}

async fn built_in_words_have_ids_and_edited_ones_have_none(backend: Backend) {
    let mut world = World::start(backend).await;
    let built_in = json!(["harbour_patrol", "the_baltic_fleet", "arms_race", "blitz"]);
    assert_eq!(listed(&world).await, built_in);

    let copy = world.database.folder.path().join("modes.toml");
    let unedited = std::fs::read_to_string(repository_file("config/modes.toml")).unwrap();
    let edited = unedited.replace("until she sinks", "until it sinks").replace("Arms Race", "Arms Fair");
    let edited = edited.replace("ten seconds a shot", "no time to think");
    world.settings.modes_file = Some(copy.clone());
    std::fs::write(&copy, edited).unwrap();
    world.restart().await;
    assert_eq!(listed(&world).await, json!([null, "the_baltic_fleet", null, null]));
    assert_eq!(played(&world).await, json!([null, null, null]));

    // The week keeps the words that it was first played under.
    std::fs::write(&copy, unedited).unwrap();
    world.restart().await;
    assert_eq!(listed(&world).await, json!(["harbour_patrol", "the_baltic_fleet", "arms_race", null]));
    world.advance(7 * super::DAY);
    assert_eq!(played(&world).await, json!(["harbour_patrol", "crowded_harbour", "total_war"]));
}
