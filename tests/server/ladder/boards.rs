//! Who is on which board, and at what rank.

use super::*;

on!([sqlite, postgres]:
    equal_ratings_share_a_rank_across_pages_and_with_the_callers_own,
    the_caller_is_told_why_they_are_not_listed,
    the_idle_leave_the_board_by_the_setting_and_return_with_a_battle,
    a_rank_follows_results_bans_and_deletions,
    a_profile_has_ranks_results_and_the_callers_record,
);

const CLASSIC: &str = "/leaderboards/classic?";

async fn you(world: &World, user: &User, query: &str) -> Value {
    world.http().by(user).get(&format!("{CLASSIC}{query}")).await["you"].take()
}

async fn counts_are_added_up(world: &World) {
    let pending = async || world.database.count("SELECT count(*) FROM rating_count_changes").await;
    eventually("the counts to be added up", async || pending().await == 0).await;
}

async fn equal_ratings_share_a_rank_across_pages_and_with_the_callers_own(backend: Backend) {
    let world = World::start(backend).await;
    let [ada, bo, cy] = accounts(&world, ["Ada", "Bo", "Cy"]).await;
    // Three are shown as 1601.00, on both sides of a whole point.
    for (name, rating) in [("Top", 1700.5), ("Near", 1601.01), ("Over", 1601.004), ("Sunk", -3.5)] {
        add_established(&world, name, rating).await;
    }
    for (user, rating) in [(&ada, 1601.0), (&bo, 1600.996), (&cy, -3.75)] {
        establish(&world, &user.id, rating).await;
    }
    for limit in [1, 2, 3, 50] {
        let expected = ["1 Top", "2 Near", "3 Over", "3 Ada", "3 Bo", "6 Sunk", "7 Cy"];
        assert_eq!(board(&world, &format!("{CLASSIC}limit={limit}")).await, expected);
    }
    for _ in 0..2 {
        for (user, rank) in [(&ada, 3), (&bo, 3), (&cy, 7)] {
            assert_eq!(you(&world, user, "").await, json!({"rank": rank}));
        }
        counts_are_added_up(&world).await;
    }
}

async fn the_caller_is_told_why_they_are_not_listed(backend: Backend) {
    let world = World::start(backend).await;
    let [ada, bo, cy, di] = accounts(&world, ["Ada", "Bo", "Cy", "Di"]).await;
    establish(&world, &ada.id, 1400.0).await;
    world.beat(&bo, &cy, "classic").await;
    let unlisted = |why| json!({"rank": null, "why": why});
    assert_eq!(you(&world, &world.http().guest().await, "").await, unlisted("guest"));
    assert_eq!(you(&world, &di, "").await, unlisted("no_battles"));
    assert_eq!(you(&world, &ada, "bots=true").await, unlisted("no_battles"));
    assert_eq!(you(&world, &bo, "").await, unlisted("provisional"));
    assert_eq!(you(&world, &ada, "").await, json!({"rank": 1}));
    assert_eq!(you(&world, &ada, "provisional=true").await, json!({"rank": 2}));
    assert_eq!(you(&world, &cy, "only_provisional=true").await, json!({"rank": 2}));
    assert_eq!(board(&world, CLASSIC).await, ["1 Ada"]);
    assert_eq!(board(&world, &format!("{CLASSIC}only_provisional=true")).await, ["1 Bo", "2 Cy"]);

    world.advance(31 * DAY);
    assert_eq!(you(&world, &ada, "").await, unlisted("idle"));
    // A program that sends a stale token read the board in the release.
    let stale = User { token: "stale".into(), ..ada };
    assert_eq!(world.http().by(&stale).get(CLASSIC).await.get("you"), None);
    assert_eq!(world.http().by(&stale).get("/players/Bo").await.get("versus"), None);
}

async fn the_idle_leave_the_board_by_the_setting_and_return_with_a_battle(backend: Backend) {
    let mut world = World::start(backend).await;
    let [leader, ada, bo] = accounts(&world, ["Leader", "Ada", "Bo"]).await;
    establish(&world, &leader.id, 2000.0).await;
    world.advance(30 * DAY);
    establish(&world, &ada.id, 1500.0).await;
    assert_eq!(board(&world, CLASSIC).await, ["1 Leader", "2 Ada"]);
    world.advance(1);
    assert_eq!(board(&world, CLASSIC).await, ["1 Ada"]);
    eventually("the leader to stop counting", async || you(&world, &ada, "").await["rank"] == 1).await;
    assert_eq!(board(&world, &format!("{CLASSIC}provisional=true")).await, ["1 Leader", "2 Ada"]);

    world.settings.ladder.active_within = "300d".parse().unwrap();
    world.restart().await;
    eventually("the leader to count again", async || you(&world, &ada, "").await["rank"] == 2).await;
    assert_eq!(world.http().get(CLASSIC).await["active_days"], 300);
    // Idleness makes a rating provisional too.
    world.advance(226 * DAY);
    let provisional = format!("{CLASSIC}only_provisional=true");
    eventually("the leader to move", async || board(&world, &provisional).await == ["1 Leader"]).await;

    world.settings.ladder.active_within = "1d".parse().unwrap();
    world.restart().await;
    assert!(board(&world, CLASSIC).await.is_empty());
    world.database.run("UPDATE ratings SET volatility = 0.001").await;
    let sign_in = async |user: &User| {
        User::of(&world.http().ok("POST", "/tokens", json!({"name": user.name, "password": PASSWORD})).await)
    };
    world.beat(&sign_in(&ada).await, &sign_in(&bo).await, "classic").await;
    assert_eq!(board(&world, CLASSIC).await, ["1 Ada"]);
}

async fn a_rank_follows_results_bans_and_deletions(backend: Backend) {
    let world = World::start(backend).await;
    let [ada, bo, cy, di] = accounts(&world, ["Ada", "Bo", "Cy", "Di"]).await;
    for (user, rating) in [(&ada, 1500.0), (&bo, 1505.0), (&cy, 1700.0), (&di, 1800.0)] {
        establish(&world, &user.id, rating).await;
    }
    let assert_rank = async |rank: u32| {
        assert_eq!(you(&world, &ada, "").await["rank"], rank);
        counts_are_added_up(&world).await;
        assert_eq!(you(&world, &ada, "").await["rank"], rank);
    };
    assert_rank(4).await;
    world.beat(&ada, &bo, "classic").await;
    assert_rank(3).await;
    world.http().by(&cy).ok("DELETE", "/me", json!({"password": PASSWORD})).await;
    assert_rank(2).await;
    admin(&world.database, &["ban", "Di"]).await;
    assert_rank(1).await;
    assert_eq!(world.http().error("GET", "/players/Di", Value::Null).await, "404 not_found");
    admin(&world.database, &["unban", "Di"]).await;
    assert_rank(2).await;
}

async fn a_profile_has_ranks_results_and_the_callers_record(backend: Backend) {
    let world = World::start(backend).await;
    let [ada, bo, cy] = accounts(&world, ["Ada", "Bo", "Cy"]).await;
    add_established(&world, "Top", 2000.0).await;
    establish(&world, &ada.id, 1500.0).await;
    world.database.run("UPDATE ratings SET games = 0").await;
    for (winner, loser, ruleset) in
        [(&ada, &bo, "classic"), (&ada, &bo, "salvo"), (&bo, &ada, "classic"), (&ada, &cy, "classic")]
    {
        world.beat(winner, loser, ruleset).await;
    }
    let profile = world.http().by(&bo).get("/players/Ada").await;
    let records = json!({
        "classic": {"rank": 2, "wins": 2, "losses": 1, "draws": 0},
        "salvo": {"rank": null, "why": "provisional", "wins": 1, "losses": 0, "draws": 0},
    });
    assert_eq!((&profile["records"], &profile["versus"]), (&records, &json!({"wins": 1, "losses": 2, "draws": 0})));
    assert_eq!(world.http().by(&ada).get("/players/Ada").await.get("versus"), None);
}
