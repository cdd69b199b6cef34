//! Rated matches of bot accounts against the computer.

use super::after_a_wave;
use crate::support::{client_player::*, *};

on_every_backend!(a_lone_bot_is_rated_after_five_seconds);
on!([sqlite, postgres]:
    the_level_follows_the_rating_and_no_cap_applies,
    a_match_against_the_house_is_rated_after_a_restart,
);
on!([sqlite]:
    people_and_unrated_tickets_never_meet_the_house,
    bots_meet_each_other_until_their_cap_and_then_the_house,
);

fn with_the_house(ruleset: &str) -> Value {
    json!({"type": "queue_join", "ruleset": ruleset, "house": true})
}

async fn with_one_meeting_a_day(backend: Backend) -> World {
    World::with(backend, |settings| {
        settings.no_rate_limits = false;
        settings.fair_play.rated_meetings = 1.try_into().unwrap();
    })
    .await
}

/// Its id, once the battle has started.
async fn meet_the_house(world: &World, bot: &mut Socket, ticket: Value) -> String {
    bot.ok(ticket).await;
    world.advance(5);
    let id = bot.paired().await;
    bot.ok(json!({"type": "ready", "match": id})).await;
    bot.event_of(&id, "started").await;
    id
}

/// Gives the `ended` event.
async fn resign(bot: &mut Socket, id: &str) -> Value {
    bot.ok(json!({"type": "resign", "match": id})).await;
    bot.activity(None).await;
    bot.event_of(id, "ended").await
}

async fn a_lone_bot_is_rated_after_five_seconds(backend: Backend) {
    let world = World::start(backend).await;
    let mut bot = world.bot("Robot").await;
    bot.ok(json!({"type": "queue_join", "rulesets": ["weekly", "salvo", "classic"], "house": true})).await;
    world.advance_ms(4_999);
    after_a_wave(&world).await;
    assert_eq!(world.activity_of(&bot).await["house"], true);

    world.advance_ms(1);
    let id = bot.paired().await;
    let created = bot.event(&id, 1).await;
    assert_eq!([&created["mode"], &created["ruleset"]], ["ranked", "salvo"]);
    let house = &created["players"][1];
    assert_eq!(json!([house["level"], house["rating"], house["provisional"]]), json!(["medium", 1500.0, false]));

    play_out(&mut session(world.address(), &bot.user).await, id.parse().unwrap()).await;
    let ratings = bot.event_of(&id, "ended").await["ratings"].take();
    assert_eq!(ratings[1], json!({"before": 1500.0, "after": 1500.0}));
    let rated = &world.http().get("/players/Robot").await["ratings"]["salvo"];
    assert_eq!((&rated["rating"], &rated["games"]), (&ratings[0]["after"], &json!(1)));
    let board = world.http().get("/leaderboards/salvo?bots=true&provisional=true").await;
    assert_eq!(items(&board["entries"]).len(), 1);
    assert_eq!(verify(world.http().text("/api/v1/players/Robot/replays").await).await.0, 0);

    let rematch = bot.start(json!({"type": "rematch", "match": id})).await;
    assert_eq!(bot.event(&rematch, 1).await["players"][1]["rating"], Value::Null);
}

async fn the_level_follows_the_rating_and_no_cap_applies(backend: Backend) {
    let world = with_one_meeting_a_day(backend).await;
    let mut bot = world.bot("Robot").await;
    let mut met = Vec::new();
    for _ in 0..3 {
        let id = meet_the_house(&world, &mut bot, with_the_house("classic")).await;
        let ratings = resign(&mut bot, &id).await["ratings"].take();
        let house = bot.event(&id, 1).await["players"][1].take();
        assert_eq!(ratings[1], json!({"before": house["rating"], "after": house["rating"]}));
        assert!(ratings[0]["after"].as_f64() < ratings[0]["before"].as_f64());
        met.push(house["level"].clone());
    }
    assert_eq!(met, ["medium", "easy", "easy"]);

    // Had it won them all, the house would still be no feeder.
    world.database.run("UPDATE history SET score = 1").await;
    assert_eq!(admin(&world.database, &["boosting", "--meetings", "2"]).await, json!([]));
}

async fn a_match_against_the_house_is_rated_after_a_restart(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut bot = world.bot("Robot").await;
    let id = meet_the_house(&world, &mut bot, with_the_house("advanced")).await;
    world.restart().await;
    let ended = resign(&mut world.connect(&bot.user).await, &id).await;
    assert_eq!(ended["ratings"][0]["after"].as_f64().unwrap().round(), 1325.0);
    assert_eq!(ended["ratings"][1]["after"], 1500.0);
}

async fn people_and_unrated_tickets_never_meet_the_house(backend: Backend) {
    let world = World::start(backend).await;
    let mut ada = world.account("Ada").await;
    let refusal = ada.call(with_the_house("classic")).await;
    assert_eq!([&refusal["code"], &refusal["reason"]], ["bad_request", "house_for_bots"]);

    let mut waiting = [ada, world.bot("Plain").await, world.bot("Casual").await];
    waiting[0].ok(json!({"type": "queue_join", "ruleset": "classic", "house": false})).await;
    waiting[1].ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
    waiting[2].ok(json!({"type": "queue_join", "ruleset": "classic", "rated": false, "house": true})).await;
    meet_the_house(&world, &mut world.bot("Robot").await, with_the_house("salvo")).await;
    after_a_wave(&world).await;
    for socket in &waiting {
        let activity = world.activity_of(socket).await;
        assert_eq!((&activity["kind"], &activity["house"]), (&json!("queue"), &Value::Null));
    }
}

async fn bots_meet_each_other_until_their_cap_and_then_the_house(backend: Backend) {
    let world = with_one_meeting_a_day(backend).await;
    let mut bots = [world.bot("Robot").await, world.bot("Droid").await];
    for bot in &mut bots {
        bot.ok(with_the_house("classic")).await;
    }
    let mut duel = Duel::once_paired(bots).await.started().await;
    assert!(duel.resign(0).await["ratings"].is_array());

    for bot in &mut duel.seats {
        bot.activity(None).await;
        bot.ok(with_the_house("classic")).await;
    }
    // Long enough for the queue to put them together again.
    world.advance(120);
    for bot in &mut duel.seats {
        bot.ok(json!({"type": "ping"})).await;
    }
    for bot in &mut duel.seats {
        let id = bot.paired().await;
        let created = bot.event(&id, 1).await;
        assert!(created["mode"] == "ranked" && created["players"][1]["level"].is_string(), "{created}");
    }
}
