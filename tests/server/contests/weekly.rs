//! Weekly events.

use super::{DAY, world_of_two_twists};
use crate::support::*;

on_every_backend!(
    a_weekly_battle_belongs_to_its_week_across_the_turn_of_the_iso_year,
    friends_cannot_farm_the_weekly_standings,
    a_friends_fresh_accounts_give_only_a_few_weekly_points,
    only_a_player_is_told_whether_their_own_win_scores,
    battles_between_bots_score_nothing,
    standings_come_in_pages_by_points_and_then_fewest_games,
    nobody_is_repeated_when_others_play_between_pages,
);

/// Each player's name, points and games.
async fn standings(world: &World, week: &str) -> Value {
    let standings = world.http().get(&format!("/events/{week}")).await["standings"].take();
    standings
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["player"]["name"], row["points"], row["games"]]))
        .collect()
}

/// What each of the two was told that a win is worth, starting with the one named.
async fn scoring(duel: &mut Duel, name: &str) -> Value {
    let seat = duel.seat_of(name);
    let own = duel.seats[seat].event(&duel.id, 1).await;
    json!([own["scoring"], duel.seats[1 - seat].event(&duel.id, 1).await["scoring"]])
}

async fn a_weekly_battle_belongs_to_its_week_across_the_turn_of_the_iso_year(backend: Backend) {
    let mut world = world_of_two_twists(backend).await;
    let players = [world.account("Ada").await, world.account("Bo").await];
    // To the last second of Sunday 3 January 2027, which is still in 2026's 53rd week.
    world.advance(9 * DAY + DAY / 2 - 1);
    let event = world.http().get("/events").await["events"][0].take();
    assert_eq!((&event["week"], &event["ends"]), (&json!("2026-W53"), &json!(world.now() + 1000)));
    let mut duel = Duel::queued(players, "weekly").await.started().await;
    let created = duel.seats[0].event(&duel.id, 1).await;
    assert_eq!((&created["mode"], &created["rules"]), (&json!("weekly"), &event["twist"]["rules"]));
    world.advance(1);
    // Without the operator's file, the past week must keep its twist.
    world.settings.modes_file = None;
    world.restart().await;
    duel.reconnect(&world).await;
    duel.next_event().await;
    assert_eq!(duel.finish(duel.seat_of("Ada")).await["ratings"], Value::Null);
    assert_eq!(standings(&world, "2027-W01").await, json!([]));

    let mut duel = Duel::queued(duel.seats, "weekly").await.started().await;
    duel.resign(duel.seat_of("Ada")).await;
    assert_eq!(standings(&world, "2026-W53").await, json!([["Ada", 1, 1], ["Bo", 0, 1]]));
    assert_eq!(standings(&world, "2027-W01").await, json!([["Bo", 1, 1], ["Ada", 0, 1]]));
    let events = world.http().get("/events").await["events"].take();
    assert_eq!(
        (&events[0]["current"], &events[1]["current"], &events[1]["twist"]),
        (&json!(true), &json!(false), &event["twist"])
    );
}

async fn friends_cannot_farm_the_weekly_standings(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::queued([world.account("Ada").await, world.account("Bo").await], "weekly").await;
    duel.resign(0).await;
    for (loser, told) in [("Bo", "counts"), ("Bo", "repeat_opponent"), ("Ada", "repeat_opponent")] {
        duel = Duel::queued(duel.seats, "weekly").await.started().await;
        assert_eq!(scoring(&mut duel, "Ada").await, json!([told, told]));
        duel.resign(duel.seat_of(loser)).await;
    }
    let ada = duel.seats.into_iter().find(|socket| socket.user.name == "Ada").unwrap();
    let mut duel = Duel::queued([ada, world.guest().await], "weekly").await.started().await;
    duel.resign(1 - duel.seat_of("Ada")).await;
    assert_eq!(standings(&world, "2026-W52").await[0], json!(["Ada", 1, 1]));
}

async fn a_friends_fresh_accounts_give_only_a_few_weekly_points(backend: Backend) {
    let world = World::with(backend, |settings| settings.no_rate_limits = false).await;
    let mut ada = world.account("Ada").await;
    for told in ["counts", "counts", "counts", "address_cap", "address_cap"] {
        let mut duel = Duel::queued([ada, world.account("Bo").await], "weekly").await.started().await;
        assert_eq!(scoring(&mut duel, "Ada").await, json!([told, "counts"]));
        let bo = duel.seat_of("Bo");
        duel.resign(bo).await;
        world.http().by(&duel.seats[bo].user).ok("DELETE", "/me", json!({"password": PASSWORD})).await;
        ada = duel.seats.into_iter().nth(1 - bo).unwrap();
    }
    assert_eq!(standings(&world, "2026-W52").await, json!([["Ada", 3, 3]]));
    assert_eq!(world.http().get("/events/2026-W52").await["points_per_address"], 3);
}

async fn only_a_player_is_told_whether_their_own_win_scores(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = Duel::queued([world.account("Ada").await, world.guest().await], "weekly").await.started().await;
    assert_eq!(scoring(&mut duel, "Ada").await, json!(["guest_opponent", "counts"]));
    world.restart().await;
    duel.reconnect(&world).await;
    assert_eq!(scoring(&mut duel, "Ada").await, json!(["guest_opponent", "counts"]));

    let ada = duel.seat_of("Ada");
    duel.resign(ada).await;
    let mut spectator = world.guest().await;
    spectator.ok(duel.command("watch")).await;
    let replay = world.http().by(&duel.seats[ada].user).get(&format!("/matches/{}", duel.id)).await;
    for created in [&spectator.events(&duel.id)[0], &replay["events"][0]] {
        assert_eq!((&created["mode"], created.get("scoring")), (&json!("weekly"), None));
    }

    // Their first battle stands for the guest, and was no meeting for Ada, whom it couldn't score.
    world.http().by(&duel.seats[1 - ada].user).account("Bo").await;
    let mut duel = Duel::queued(duel.seats, "weekly").await.started().await;
    assert_eq!(scoring(&mut duel, "Ada").await, json!(["counts", "repeat_opponent"]));
    duel.resign(1 - duel.seat_of("Ada")).await;
    let page = world.http().get("/events/2026-W52").await;
    let rows =
        page["standings"].as_array().unwrap().iter().map(|row| json!([row["rank"], row["points"], row["games"]]));
    assert_eq!(Value::from_iter(rows), json!([[1, 1, 1], [1, 1, 1]]));
    assert_eq!(world.http().get("/events/2026-W52").await.get("points_per_address"), None);
}

async fn battles_between_bots_score_nothing(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::queued([world.bot("Hal").await, world.bot("Eliza").await], "weekly").await.started().await;
    assert_eq!(scoring(&mut duel, "Hal").await, json!(["bots", "bots"]));
    duel.resign(0).await;
    assert_eq!(standings(&world, "2026-W52").await, json!([]));
}

async fn standings_come_in_pages_by_points_and_then_fewest_games(backend: Backend) {
    let world = world_of_two_twists(backend).await;
    let mut users = std::collections::HashMap::new();
    for name in ["Ada", "Bo", "Cy", "Di"] {
        users.insert(name, world.http().account(name).await);
    }
    for (winner, loser) in [("Ada", "Bo"), ("Ada", "Di"), ("Bo", "Di"), ("Cy", "Di")] {
        let players = [world.connect(&users[winner]).await, world.connect(&users[loser]).await];
        let mut duel = Duel::queued(players, "weekly").await.started().await;
        duel.resign(duel.seat_of(loser)).await;
    }
    let mut rows = Vec::new();
    let mut query = String::new();
    loop {
        let page = world.http().get(&format!("/events/2026-W52?limit=1{query}")).await;
        let row = &page["standings"][0];
        rows.push(json!([row["rank"], row["player"]["name"], row["points"], row["games"]]));
        match page["next"].as_str() {
            Some(cursor) => query = format!("&cursor={cursor}"),
            None => break,
        }
    }
    assert_eq!(json!(rows), json!([[1, "Ada", 2, 2], [2, "Cy", 1, 1], [3, "Bo", 1, 2], [4, "Di", 0, 3]]));
}

async fn nobody_is_repeated_when_others_play_between_pages(backend: Backend) {
    let world = World::start(backend).await;
    let http = world.http();
    world.beat(&http.account("Ada").await, &http.account("Bo").await, "weekly").await;
    let first = http.get("/events/2026-W52?limit=1").await;
    let climber = http.account("Cy").await;
    for name in ["Di", "Ed"] {
        world.beat(&climber, &http.account(name).await, "weekly").await;
    }
    let rest = http.get(&format!("/events/2026-W52?cursor={}", first["next"].as_str().unwrap())).await;
    let mut names =
        Vec::from_iter(rest["standings"].as_array().unwrap().iter().map(|row| row["player"]["name"].as_str().unwrap()));
    names.sort_unstable();
    assert_eq!(names, ["Bo", "Di", "Ed"]);
}
