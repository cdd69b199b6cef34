//! Seasons, and their frozen boards.

use deepsix_server::settings::SeasonLength;

use super::*;

on_every_backend!(a_quarters_end_freezes_each_board_once_and_marks_the_top_ten, an_operator_ends_a_season_early);
on!([sqlite, postgres]:
    a_season_that_ends_while_no_server_runs_is_frozen_as_of_its_end,
    what_comes_after_the_end_is_not_in_a_board_that_is_frozen_later,
    a_board_of_many_batches_is_frozen_whole,
    the_setting_gives_a_seasons_length,
);

const OCTOBER: i64 = 1_790_812_800_000;
const DECEMBER: i64 = 1_796_083_200_000;
const NEW_YEAR: i64 = 1_798_761_600_000;
const APRIL: i64 = 1_806_537_600_000;
const JULY: i64 = 1_814_400_000_000;
const FIRST: &str = "/seasons/1/classic?";

async fn seasons(world: &World) -> Value {
    world.http().get("/seasons").await["seasons"].take()
}

fn season(id: u32, starts: i64, ends: i64, current: bool) -> Value {
    json!({"id": id, "starts": starts, "ends": ends, "current": current})
}

async fn seasons_become(world: &World, expected: Value) {
    eventually(&expected.to_string(), async || seasons(world).await == expected).await;
}

async fn a_quarters_end_freezes_each_board_once_and_marks_the_top_ten(backend: Backend) {
    let mut world = World::start(backend).await;
    seasons_become(&world, json!([season(1, OCTOBER, NEW_YEAR, true)])).await;
    let [ada, bo, cy] = accounts(&world, ["Ada", "Bo", "Cy"]).await;
    establish(&world, &ada.id, 2000.0).await;
    for place in 2..=12 {
        add_established(&world, &format!("p{place}"), 1900.0 - f64::from(if place == 11 { 10 } else { place })).await;
    }
    world.beat(&bo, &cy, "classic").await;
    let live = board(&world, "/leaderboards/classic?").await;
    assert_eq!((live.len(), &board(&world, FIRST).await), (12, &live));

    world.advance_ms(NEW_YEAR - world.now());
    let both = json!([season(2, NEW_YEAR, APRIL, true), season(1, OCTOBER, NEW_YEAR, false)]);
    seasons_become(&world, both.clone()).await;
    assert_eq!(rating_of(&world, &ada).await, 2000.0);
    world.beat(&bo, &ada, "classic").await;
    world.restart().await;
    assert_eq!((seasons(&world).await, &board(&world, &format!("{FIRST}limit=5")).await), (both, &live));
    assert_eq!(world.http().get(FIRST).await["entries"][0]["rating"], 2000.0);
    for (name, rank) in [("Ada", Some(1)), ("p10", Some(10)), ("p11", Some(10)), ("p12", None), ("Bo", None)] {
        let marks = Value::from_iter(rank.map(|rank| json!({"season": 1, "ruleset": "classic", "rank": rank})));
        assert_eq!(world.http().get(&format!("/players/{name}")).await["marks"], marks, "{name}");
    }

    world.http().by(&ada).ok("DELETE", "/me", json!({"password": PASSWORD})).await;
    assert_eq!(board(&world, FIRST).await[..2], ["1 ", "2 p2"]);
    assert!(board(&world, &format!("{FIRST}bots=true")).await.is_empty());
    let older = world.http().get("/seasons?limit=1").await["next"].take();
    assert_eq!(world.http().get(&format!("/seasons?cursor={}", older.as_str().unwrap())).await["seasons"][0]["id"], 1);
    for path in ["/seasons/3/classic", "/seasons/0/classic", "/seasons/first/classic", "/seasons/1/boxed"] {
        assert_eq!(world.http().error("GET", path, Value::Null).await, "404 not_found", "{path}");
    }
}

async fn a_season_that_ends_while_no_server_runs_is_frozen_as_of_its_end(backend: Backend) {
    let mut world = World::start(backend).await;
    add_established(&world, "Idle", 1900.0).await;
    let long_ago = world.database.time(NEW_YEAR - 30 * DAY * 1000 - 1);
    world.database.run(&format!("UPDATE ratings SET updated = {long_ago}")).await;
    add_established(&world, "Ada", 1600.0).await;
    seasons_become(&world, json!([season(1, OCTOBER, NEW_YEAR, true)])).await;
    world.stop().await;
    world.advance_ms(APRIL + 1000 - world.now());
    world.resume().await;
    seasons_become(&world, json!([season(2, APRIL, JULY, true), season(1, OCTOBER, NEW_YEAR, false)])).await;
    assert_eq!(board(&world, FIRST).await, ["1 Ada"]);
    assert!(board(&world, "/leaderboards/classic?").await.is_empty());
}

async fn what_comes_after_the_end_is_not_in_a_board_that_is_frozen_later(backend: Backend) {
    let mut world = World::with(backend, |settings| settings.timing.sweep = "1h".parse().unwrap()).await;
    seasons_become(&world, json!([season(1, OCTOBER, NEW_YEAR, true)])).await;
    let [ada, bo, cy, di, ed] = accounts(&world, ["Ada", "Bo", "Cy", "Di", "Ed"]).await;
    for (user, rating) in [(&ada, 1601.0), (&bo, 1600.0), (&di, 1400.0), (&ed, 1300.0)] {
        establish(&world, &user.id, rating).await;
    }
    world.advance_ms(NEW_YEAR - world.now());
    for loser in [&ada, &cy, &ada] {
        world.beat(&bo, loser, "classic").await;
    }
    world.moderation().await.ban(&by_shell(), di.id.parse().unwrap(), None, false).await.unwrap();
    world.http().by(&ed).ok("DELETE", "/me", json!({"password": PASSWORD})).await;
    assert_eq!(board(&world, FIRST).await, ["1 Bo", "2 Ada"]);
    world.restart().await;
    eventually("the freeze", async || seasons(&world).await[1]["current"] == false).await;
    assert_eq!(board(&world, FIRST).await, ["1 Ada", "2 Bo", "3 Di", "4 "]);
}

async fn a_board_of_many_batches_is_frozen_whole(backend: Backend) {
    let world = World::start(backend).await;
    add_established(&world, "Ada", 1000.0).await;
    let id = if backend == Backend::Sqlite { "randomblob(16)" } else { "gen_random_uuid()" };
    let copies = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2500)
        INSERT INTO players (id, name, name_key, registered, created, seen) SELECT {id}, 'p' || n, 'p' || n, created, created, seen FROM numbers, players;
        INSERT INTO ratings (player, ruleset, rating, deviation, volatility, games, updated, settled_until, bot, listed, board)
        SELECT id, ruleset, 1500, deviation, volatility, games, updated, settled_until, FALSE, TRUE, board FROM players, ratings WHERE id <> player"
    );
    world.database.run(&copies).await;
    world.advance_ms(NEW_YEAR - world.now());
    eventually("the freeze", async || seasons(&world).await[1]["current"] == false).await;
    assert_eq!(board(&world, &format!("{FIRST}limit=100")).await[2500..], ["2501 Ada"]);
}

async fn the_setting_gives_a_seasons_length(backend: Backend) {
    let mut world = World::with(backend, |settings| settings.ladder.season = SeasonLength::Month).await;
    seasons_become(&world, json!([season(1, DECEMBER, NEW_YEAR, true)])).await;
    world.advance_ms(NEW_YEAR - world.now());
    let first = season(1, DECEMBER, NEW_YEAR, false);
    seasons_become(&world, json!([season(2, NEW_YEAR, NEW_YEAR + 31 * DAY * 1000, true), first])).await;

    world.settings.ladder.season = SeasonLength::Year;
    world.restart().await;
    seasons_become(&world, json!([season(2, NEW_YEAR, NEW_YEAR + 365 * DAY * 1000, true), first])).await;
    world.settings.ladder.season = SeasonLength::Off;
    world.restart().await;
    seasons_become(&world, json!([first])).await;
    try_admin(&world.database, &["end-season"]).await.refused(1, &["no season is under way"]);
}

async fn an_operator_ends_a_season_early(backend: Backend) {
    let world = World::start(backend).await;
    add_established(&world, "Ada", 1600.0).await;
    seasons_become(&world, json!([season(1, OCTOBER, NEW_YEAR, true)])).await;
    world.advance(DAY);
    world.moderation().await.end_season(&by_shell()).await.unwrap();
    let now = world.now();
    assert_eq!(seasons(&world).await, json!([season(2, now, NEW_YEAR, true), season(1, OCTOBER, now, false)]));
    assert_eq!(board(&world, FIRST).await, ["1 Ada"]);

    assert_eq!(admin(&world.database, &["end-season"]).await["season"], 2);
    assert_eq!(world.http().get("/seasons/2/classic").await["season"]["current"], false);
}
