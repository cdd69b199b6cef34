use std::collections::HashSet;

use rand::{RngExt, SeedableRng, rngs::StdRng};

use super::*;
use crate::support::standings::{arena_points, totals_recomputed, totals_shown};

on_every_backend!(an_arena_runs_from_its_start_to_its_podium, standings_equal_a_recomputation_whoever_wins);
on!([sqlite, postgres]:
    a_no_show_is_paused_and_their_opponent_is_paired_next,
    battles_past_the_cap_on_meetings_are_unrated_and_score_nothing,
    a_removed_player_leaves_the_standings_and_their_battle_goes_on,
);
on!([sqlite]: blocked_players_never_meet);

async fn an_arena_runs_from_its_start_to_its_podium(backend: Backend) {
    let world = World::start(backend).await;
    let starts = world.now() + 60_000;
    let arena = Held::new(&world, json!({"starts": starts, "minutes": 1, "rules": {"preset": "quick_7"}})).await;
    let (mut ada, mut bo) = (arena.account("Ada").await, arena.account("Bo").await);
    told(&mut ada, "open", "active").await;
    world.advance(60);
    assert_eq!(told(&mut ada, "running", "active").await["tournament"]["ends"], starts + 60_000);

    let first = arena.beat(&mut ada, &mut bo).await;
    let created = ada.event(&first, 1).await;
    assert_eq!(
        json!([created["mode"], created["tournament"], created["deadline"], created["rules"]["timer"]]),
        json!(["tournament", arena.id, starts + 90_000, 30])
    );
    world.advance(14);
    a_round_has_passed(&world, &arena.organiser).await;
    assert_eq!(world.activity_of(&ada).await, Value::Null);
    world.advance(1);
    arena.beat(&mut ada, &mut bo).await;

    bo.ok(arena.leave()).await;
    told(&mut bo, "running", "paused").await;
    let mut late = arena.account("Cy").await;
    world.advance(44);
    let last = started(&mut ada, &mut late).await;
    world.advance(1);
    assert_eq!(refused(&mut bo, arena.join()).await, "tournament_over");
    let running = arena.details().await;
    assert_eq!(json!([running["tournament"]["state"], running["standings"][0]["match"]]), json!(["running", last]));

    late.ok(json!({"type": "resign", "match": last})).await;
    told(&mut bo, "finished", "paused").await;
    assert_eq!(arena.table().await, json!([[1, "Ada", 8, 3], [2, "Cy", 0, 1], [3, "Bo", 0, 2]]));
    let details = world.http().by(&bo.user).get(&arena.path).await;
    assert_eq!(each(&details["standings"], "trophy"), json!([true, null, null]));
    assert_eq!((&details["you"], &details["matches"][0]["id"]), (&details["standings"][2], &json!(last)));
    let trophy = json!({
        "tournament": arena.id, "name": "Friday Cup", "format": "arena", "rank": 1, "players": 3, "ended": world.now(),
    });
    assert_eq!(world.http().by(&ada.user).get("/players/Ada").await["trophies"], json!([trophy]));
    assert_eq!(world.http().get("/players/Ada").await["trophies"], json!([]));
}

async fn standings_equal_a_recomputation_whoever_wins(backend: Backend) {
    let world = World::start(backend).await;
    let arena = Held::new(&world, json!({})).await;
    let mut players = arena.guests::<7>().await;
    let mut rng = StdRng::seed_from_u64(18);
    arena.start().await;
    for wave in 0..6 {
        let is_paired =
            |details: &Value| items(&details["standings"]).iter().filter(|line| line["match"].is_string()).count() == 6;
        let details = arena.once("three battles", is_paired).await;
        let live: Vec<_> =
            details["matches"].as_array().unwrap().iter().filter(|each| each["ended"].is_null()).collect();
        let busy: HashSet<_> =
            live.iter().flat_map(|summary| [0, 1].map(|seat| &summary["players"][seat]["id"])).collect();
        assert_eq!((live.len(), busy.len()), (3, 6), "in wave {wave}");
        for summary in &live {
            let places = [0, 1]
                .map(|seat| players.iter().position(|own| summary["players"][seat]["id"] == own.user.id).unwrap());
            for place in places {
                players[place].ok(json!({"type": "ready", "match": summary["id"]})).await;
            }
            // The first to join is the best, so that there are streaks.
            let loser = if rng.random_bool(0.8) { places[0].max(places[1]) } else { places[0].min(places[1]) };
            players[loser].ok(json!({"type": "resign", "match": summary["id"]})).await;
        }
        for summary in live {
            arena.counted(summary["id"].as_str().unwrap()).await;
        }
        world.advance(if wave < 5 { 15 } else { 3_600 });
    }
    let standings = arena.finished().await["standings"].take();
    let matches = arena.matches().await;
    assert_eq!(matches.len(), 18);
    assert_eq!(totals_shown(&standings), totals_recomputed(matches.iter(), arena_points));

    let paged = world.http().all_pages(&format!("{}?limit=2", arena.path), "standings").await;
    assert_eq!(json!(paged), standings);
    let order = |line: &Value| (-line["points"].as_i64().unwrap(), line["games"].as_i64());
    for line in &paged {
        assert_eq!(line["rank"], 1 + paged.iter().filter(|other| order(other) < order(line)).count());
    }
}

async fn a_no_show_is_paused_and_their_opponent_is_paired_next(backend: Backend) {
    let world = World::start(backend).await;
    let arena = Held::new(&world, json!({"rated": true})).await;
    let (mut ada, mut bo) = (arena.account("Ada").await, arena.account("Bo").await);
    arena.start().await;
    for _ in 0..2 {
        arena.beat(&mut ada, &mut bo).await;
        world.advance(15);
    }
    let missed = met(&mut ada, &mut bo).await;
    let mut cy = arena.account("Cy").await;
    bo.ok(json!({"type": "ready", "match": missed})).await;
    world.advance(90);
    let ended = bo.event_of(&missed, "ended").await;
    assert_eq!(
        json!([ended["reason"], ended["cause"], ended["winner"], ended["ratings"]]),
        json!(["aborted", "not_ready", null, null])
    );
    told(&mut ada, "running", "paused").await;
    let replay = world.http().get(&format!("/matches/{missed}")).await.to_string();
    assert!(deepsix_protocol::Replay::from_bytes(replay.as_bytes()).unwrap().verify().is_ok());

    let given_up = met(&mut bo, &mut cy).await;
    cy.ok(json!({"type": "resign", "match": given_up})).await;
    told(&mut cy, "running", "paused").await;
    ada.ok(arena.join()).await;
    world.advance(15);
    arena.beat(&mut ada, &mut bo).await;
    assert_eq!(arena.table().await, json!([[1, "Ada", 6, 3], [2, "Cy", 0, 0], [3, "Bo", 0, 3]]));
    assert_eq!(world.http().get("/players/Ada").await["ratings"]["classic"]["games"], 3);
}

async fn battles_past_the_cap_on_meetings_are_unrated_and_score_nothing(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.no_rate_limits = false;
        settings.fair_play.rated_meetings = 1.try_into().unwrap();
    })
    .await;
    let arena = Held::new(&world, json!({"rated": true, "rules": {"preset": "salvo"}})).await;
    let (mut ada, mut bo) = (arena.account("Ada").await, arena.account("Bo").await);
    arena.start().await;
    let rated = arena.beat(&mut ada, &mut bo).await;
    world.advance(15);
    let capped = arena.beat(&mut bo, &mut ada).await;
    assert_eq!(ada.event(&rated, 1).await["ruleset"], "salvo");
    assert!(ada.event_of(&rated, "ended").await["ratings"].is_array());
    assert_eq!(ada.event(&capped, 1).await["unrated"], "meetings_cap");
    assert_eq!(ada.event_of(&capped, "ended").await["ratings"], Value::Null);
    assert_eq!(arena.table().await, json!([[1, "Ada", 2, 1], [2, "Bo", 0, 1]]));
    assert_eq!(arena.details().await["standings"][0]["streak"], 1);
}

async fn a_removed_player_leaves_the_standings_and_their_battle_goes_on(backend: Backend) {
    let world = World::start(backend).await;
    let arena = Held::new(&world, json!({})).await;
    let (mut ada, mut bo) = (arena.account("Ada").await, arena.account("Bo").await);
    arena.start().await;
    let id = started(&mut ada, &mut bo).await;
    for _ in 0..2 {
        arena.order("DELETE", &format!("/players/{}", bo.user.id)).await;
    }
    assert_eq!(told(&mut bo, "running", "removed").await["tournament"]["players"], 1);
    bo.ok(json!({"type": "resign", "match": id})).await;
    assert_eq!(arena.counted(&id).await["tournament"]["players"], 1);
    assert_eq!(arena.table().await, json!([[1, "Ada", 2, 1]]));
    assert_eq!(refused(&mut bo, arena.join()).await, "out_of_tournament");
}

async fn blocked_players_never_meet(backend: Backend) {
    let world = World::start(backend).await;
    let arena = Held::new(&world, json!({})).await;
    let [mut first, second] = arena.guests().await;
    world.http().by(&second.user).ok("PUT", &format!("/me/blocks/{}", first.user.id), Value::Null).await;
    arena.start().await;
    world.advance(MINUTE);
    a_round_has_passed(&world, &arena.organiser).await;
    let [mut third] = arena.guests().await;
    met(&mut first, &mut third).await;
}
