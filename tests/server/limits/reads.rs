//! Replays, watches and lists are charged by their cost, and never at the players' expense.

use futures_util::future::join_all;
use reqwest::header::{ETAG, IF_NONE_MATCH};

use super::{limited, most};
use crate::support::*;

on!([sqlite, postgres]:
    a_replay_costs_its_address_its_events,
    a_watch_costs_only_what_it_returns,
    a_player_catches_up_whatever_their_address_has_read,
    an_ended_replay_is_not_sent_twice,
);
on!([sqlite]: a_rematch_on_a_custom_fleet_counts_as_a_layout);
on!([postgres]: slow_reads_are_shed_and_cancel_no_time_out);

const HOG: &str = "192.0.2.66";
/// What a read costs besides its events.
const OVERHEAD: u64 = 20;

async fn allowing(backend: Backend, reads: u64) -> World {
    limited(backend, |settings| {
        settings.rates.reads = format!("{reads}/1h").parse().unwrap();
        settings.rates.commands = "1000/1s".parse().unwrap();
    })
    .await
}

/// A live battle with that many events.
async fn battle_of(world: &World, events: u64) -> Duel {
    let mut duel = Duel::in_room(world, json!({"shots": "one_shot"})).await.started().await;
    for turn in 0..events - duel.seq {
        duel.fire(turn as usize % 2, false).await;
    }
    duel
}

async fn a_replay_costs_its_address_its_events(backend: Backend) {
    let world = allowing(backend, 3 * (OVERHEAD + 60)).await;
    let path = format!("/matches/{}", battle_of(&world, 60).await.id);
    let hog = world.http().forwarded_for(HOG);
    for _ in 0..3 {
        hog.get(&path).await;
    }
    let (status, refusal) = hog.call("GET", &path, Value::Null).await;
    assert_eq!((status, &refusal["code"]), (429, &json!("rate_limited")));
    assert_eq!(hog.error("GET", "/leaderboards/classic", Value::Null).await, "429 rate_limited");
    world.http().forwarded_for("192.0.2.1").get(&path).await;

    world.advance(3_600);
    hog.get(&path).await;
}

async fn a_watch_costs_only_what_it_returns(backend: Backend) {
    // A watch is two reads: one finds the match, and one gets its events.
    let world = allowing(backend, 5 * 2 * OVERHEAD + 60).await;
    let duel = battle_of(&world, 60).await;
    let mut watcher =
        Socket::forwarded_for(world.address(), HOG).await.unwrap().hello(&world.http().guest().await).await;
    let watch = |after: u64| json!({"type": "watch", "match": duel.id, "after": after});
    watcher.ok(watch(0)).await;
    assert_eq!(watcher.events(&duel.id).len(), 60);
    for _ in 0..4 {
        assert_eq!(watcher.ok(watch(60)).await["seq"], 60);
    }
    assert_eq!(watcher.outcome(watch(60)).await, "rate_limited");
}

async fn a_player_catches_up_whatever_their_address_has_read(backend: Backend) {
    let world = allowing(backend, OVERHEAD + 30).await;
    let mut duel = battle_of(&world, 30).await;
    let path = format!("/matches/{}", duel.id);
    world.http().get(&path).await;
    assert_eq!(world.http().error("GET", &path, Value::Null).await, "429 rate_limited");

    duel.reconnect(&world).await;
    assert_eq!(duel.latest().await["seq"], 30);
    // A loop of watches is a reader like any other.
    let watch = json!({"type": "watch", "after": 0});
    for _ in 0..2 {
        assert_eq!(duel.outcome(0, watch.clone()).await, "ok");
        assert_eq!(duel.outcome(0, watch.clone()).await, "rate_limited");
        world.advance(2);
    }
}

async fn an_ended_replay_is_not_sent_twice(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = battle_of(&world, 6).await;
    let path = format!("/api/v1/matches/{}", duel.id);
    let get = async |held: &str| {
        let response = world.http().request("GET", &path).header(IF_NONE_MATCH, held).send().await.unwrap();
        let tag = response.headers().get(ETAG).map(|tag| tag.to_str().unwrap().to_owned());
        (response.status().as_u16(), tag, response.bytes().await.unwrap().is_empty())
    };
    assert_eq!(get("*").await, (200, None, false));

    duel.resign(0).await;
    let tag = get("\"another\"").await.1.unwrap();
    assert_eq!(get(&tag).await, (304, Some(tag.clone()), true));
    assert_eq!(get(&format!("\"another\", {}", tag.trim_start_matches("W/"))).await.0, 304);
    // The file holds the players' names.
    world.http().by(&duel.seats[0].user).ok("POST", "/accounts", json!({"name": "Ada", "password": PASSWORD})).await;
    let (status, renamed, _) = get(&tag).await;
    assert!(status == 200 && renamed.is_some_and(|renamed| renamed != tag));
}

async fn a_rematch_on_a_custom_fleet_counts_as_a_layout(backend: Backend) {
    let world = limited(backend, |settings| settings.rates.layouts = "3/1h".parse().unwrap()).await;
    let mut player = world.guest().await;
    let mut rematches = async |rules: Value| {
        let mut id = player.start(json!({"type": "bot_start", "level": "hard", "rules": rules})).await;
        for allowed in 0..5 {
            player.ok(json!({"type": "resign", "match": id})).await;
            let reply = player.call(json!({"type": "rematch", "match": id})).await;
            match reply["match"].as_str() {
                Some(next) => id = next.into(),
                None => return (allowed, reply["code"].clone()),
            }
        }
        player.ok(json!({"type": "resign", "match": id})).await;
        (5, Value::Null)
    };
    assert_eq!(rematches(json!({})).await, (5, Value::Null));
    assert_eq!(rematches(json!({"fleet": [5, 5, 4]})).await, (2, json!("rate_limited")));
}

async fn slow_reads_are_shed_and_cancel_no_time_out(backend: Backend) {
    let world = limited(backend, |settings| {
        settings.database.connections = most(2);
        settings.database.timeout = "10s".parse().unwrap();
    })
    .await;
    let mut duel = Duel::in_room(&world, json!({"timer": 10})).await.started().await;
    duel.fire(0, true).await;

    let flood = async {
        let http = world.http();
        let answers = join_all((0..20).map(|_| http.error("GET", "/events/2026-W52", Value::Null))).await;
        assert_eq!(answers, ["429 rate_limited"; 20]);
        world.advance(10);
        assert_eq!(duel.next_event().await["kind"], "timed_out");
    };
    world.database.while_unreadable("standings", flood).await;
    world.http().get("/events/2026-W52").await;
}
