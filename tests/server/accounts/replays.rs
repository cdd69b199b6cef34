//! A player's ended matches in bulk.

use deepsix_client::Api;
use deepsix_protocol::{Mode, http::ReplayFilter};

use crate::support::*;

on!([sqlite, postgres]:
    they_are_filtered_and_seen_as_the_history_is,
    a_long_history_comes_whole_and_in_order,
    a_stream_slows_to_the_allowance,
);
on!([sqlite]: a_stream_that_fails_is_cut_off);

async fn replays(http: &Http, query: &str) -> Vec<Value> {
    let lines = http.text(&format!("/api/v1/players/ada/replays{query}")).await;
    lines.lines().map(|line| line.parse().unwrap()).collect()
}

async fn ids(http: &Http, query: &str) -> Vec<String> {
    replays(http, query).await.iter().map(|replay| text(&replay["match"]["id"]).into()).collect()
}

/// Matches of two events each that all end in one millisecond, in the order of their ids.
async fn give_up(ada: &mut Socket, count: usize) -> Vec<String> {
    let mut ids = Vec::new();
    for _ in 0..count {
        let id = ada.start(json!({"type": "local_start"})).await;
        ada.ok(json!({"type": "resign", "match": id, "seat": 0})).await;
        ids.push(id);
    }
    ids.sort();
    ids
}

async fn they_are_filtered_and_seen_as_the_history_is(backend: Backend) {
    let world = World::start(backend).await;
    let [ada, bo] = [world.http().account("Ada").await, world.http().account("Bo").await];
    let classic = &*world.beat(&ada, &bo, "classic").await.id;
    let salvo = &*world.beat(&bo, &ada, "salvo").await.id;
    let since = world.now();
    world.advance(1);
    let mut socket = world.connect(&ada).await;
    let private = &*give_up(&mut socket, 1).await.remove(0);
    socket.start(json!({"type": "bot_start", "level": "easy"})).await;

    let own = world.http().by(&ada);
    assert_eq!(ids(&own, "").await, [classic, salvo, private]);
    assert_eq!(replays(&own, "").await[0], own.get(&format!("/matches/{classic}")).await);
    for other in [world.http(), world.http().by(&bo)] {
        assert_eq!(ids(&other, "").await, [classic, salvo]);
        assert_eq!(ids(&other, "?mode=local").await, [""; 0]);
    }
    assert_eq!(ids(&own, "?mode=local").await, [private]);
    assert_eq!(ids(&own, "?mode=ranked&ruleset=salvo").await, [salvo]);
    assert_eq!(ids(&own, &format!("?since={since}")).await, [salvo, private]);
    assert_eq!(ids(&own, &format!("?since={}", since + 1)).await, [private]);
    assert_eq!(ids(&own, &format!("?since={}", i64::MAX)).await, [""; 0]);
    assert_eq!(ids(&own, &format!("?since={}", i64::MIN)).await.len(), 3);

    for query in ["mode=rated", "ruleset=clasic", "since=yesterday"] {
        assert_eq!(own.reason("GET", &format!("/players/ada/replays?{query}"), Value::Null).await, "400 bad_query");
    }
    assert_eq!(own.error("GET", "/players/nobody/replays", Value::Null).await, "404 not_found");
}

async fn a_long_history_comes_whole_and_in_order(backend: Backend) {
    let world = World::start(backend).await;
    let mut ada = world.account("Ada").await;
    let played = give_up(&mut ada, 53).await;
    let api = Api::new(&world.address().to_string()).unwrap().with_token(ada.user.token.as_str());
    let mut filter = ReplayFilter::default();
    filter.mode = Some(Mode::Local);
    let mut replays = api.replays("Ada", &filter).await.unwrap();
    let mut read = Vec::new();
    while let Some(replay) = replays.next().await.unwrap() {
        read.push(replay.summary.id.to_string());
    }
    assert_eq!(read, played);
}

async fn a_stream_slows_to_the_allowance(backend: Backend) {
    // Enough for the look-up, a page of history, a batch of replays and their four events, with 20 for each read.
    let allowance = 20 + (20 + 50) + 20 + 4;
    let world = World::with(backend, |settings| {
        settings.no_rate_limits = false;
        settings.rates.reads = format!("{allowance}/1m").parse().unwrap();
    })
    .await;
    let mut ada = world.account("Ada").await;
    give_up(&mut ada, 2).await;
    let own = world.http().by(&ada.user);
    let mut stream = own.request("GET", "/api/v1/players/ada/replays").send().await.unwrap();
    assert_eq!(stream.headers()["content-type"], "application/x-ndjson");
    assert!(stream.chunk().await.unwrap().is_some());
    let refusal = own.request("GET", "/api/v1/players/ada/replays").send().await.unwrap();
    assert_eq!(refusal.status(), 429);
    assert_eq!(refusal.headers()["retry-after"], "11", "nothing is left, and 20 of 114 a minute take 10.5 s");

    // The page that shows that there are no more has to wait, and is not refused.
    let rest = tokio::spawn(stream.text());
    eventually("the stream's end", async || {
        world.advance(10);
        rest.is_finished()
    })
    .await;
    assert!(rest.await.unwrap().is_ok());
}

async fn a_stream_that_fails_is_cut_off(backend: Backend) {
    let world = World::start(backend).await;
    world.http().account("Ada").await;
    world.database.run("ALTER TABLE history RENAME TO lost").await;
    let read = async { world.http().request("GET", "/api/v1/players/ada/replays").send().await?.text().await };
    assert!(read.await.is_err());
}
