//! The invariants, checked against the store once every player has finished.

use std::collections::{BTreeMap, HashMap};

use deepsix_protocol::Replay;
use deepsix_referee::ratings::{newcomer, rate};
use deepsix_rules::Seat;
use serde_json::Value;
use sqlx::{Connection, PgConnection};

use super::{
    fault::Outage,
    ledger::{Acknowledged, Entries, Ledger},
    site::Site,
};

/// Each match's replay.
type Stored = BTreeMap<String, Value>;

/// What the protocol lets a fault do to a client. A read may be shed, and the other refusals answer a command
/// whose first copy worked.
const ALLOWED_ERRORS: &[&str] = &[
    "unavailable",
    "1012",
    "broken",
    "silent",
    "stale_step",
    "already_sealed",
    "wrong_phase",
    "busy",
    "rate_limited",
    "rate_limited for a replay",
];

pub async fn everything(site: &Site, ledger: &Ledger, outages: &[Outage]) {
    let mut database = PgConnection::connect(site.postgres.url()).await.unwrap();
    let mut stored = Stored::new();
    for id in sqlx::query_scalar::<_, String>("SELECT id::text FROM matches").fetch_all(&mut database).await.unwrap() {
        stored.insert(id.clone(), site.call("GET", &format!("/matches/{id}"), Value::Null).await.1);
    }
    let entries = std::mem::take(&mut *ledger.entries());
    all_that_was_shown_is_stored(&entries, &stored);
    entries.acknowledged.iter().for_each(|acknowledged| is_stored(acknowledged, &stored));
    for (id, replay) in &stored {
        Replay::from_bytes(replay.to_string().as_bytes()).unwrap().verify().unwrap_or_else(|e| panic!("{id}: {e}"));
        nobody_lost_to_the_server(id, events(replay), outages);
    }
    ratings_follow_from_results(&mut database, &stored).await;
    nothing_is_left_over(&mut database).await;
    assert!(entries.errors.keys().all(|what| ALLOWED_ERRORS.contains(&&**what)), "{:?}", entries.errors);
    assert!(!site.members.iter().any(|member| member.log().contains("panicked")), "a server panicked");

    let all = || stored.values().flat_map(events);
    let count = |kind: &str| all().filter(|event| event["kind"] == kind).count();
    assert!(count("resumed") > 0 && entries.errors.contains_key("1012"), "the faults did not bite");
    let rated = all().filter(|event| event["ratings"].is_array()).count();
    println!("{} matches ({rated} rated), {} events", stored.len(), all().count());
    println!("{} acknowledged moves, {} resumed", entries.acknowledged.len(), count("resumed"));
    println!("{} time-outs, all of idlers in calm spells\nerrors: {:?}", count("timed_out"), entries.errors);
}

fn events(replay: &Value) -> &[Value] {
    replay["events"].as_array().unwrap()
}

fn event<'a>(stored: &'a Stored, id: &str, seq: usize) -> Option<&'a Value> {
    events(stored.get(id)?).get(seq - 1)
}

fn all_that_was_shown_is_stored(entries: &Entries, stored: &Stored) {
    for (id, event_log) in &entries.shown {
        for (shown, seq) in event_log.iter().zip(1..) {
            assert_eq!(Some(shown), event(stored, id, seq), "match {id} showed an event that is not stored");
        }
    }
}

/// The reply's `seq` is the last of the events that the command caused, which all have one time.
fn is_stored(acknowledged: &Acknowledged, stored: &Stored) {
    let Acknowledged { command, seat, seq } = acknowledged;
    let event_log = stored.get(command["match"].as_str().unwrap()).map_or(&[][..], events);
    let event_log = event_log.get(..*seq).unwrap_or_else(|| panic!("{acknowledged:?} is past the stored match's end"));
    let squares = |shots: &Value| {
        let mut squares: Vec<_> = shots.as_array().unwrap().iter().map(|shot| shot["at"].to_string()).collect();
        squares.sort();
        squares
    };
    let is_the_strike =
        |strike: &Value| strike["seat"] == *seat && squares(&strike["shots"]) == squares(&command["shots"]);
    let has_struck =
        |event: &Value| event["strikes"].as_array().is_some_and(|strikes| strikes.iter().any(is_the_strike));
    let is_its_effect = |(place, event): (usize, &Value)| match command["type"].as_str().unwrap() {
        "ready" => event["kind"] == "sealed" && event["seat"] == *seat,
        "resign" => event["kind"] == "ended" && event["winner"] != *seat,
        // Locked shots show only when their round resolves, which a resignation may forestall.
        _ if event["kind"] == "locked" && event["seat"] == *seat => {
            let later = &events(&stored[command["match"].as_str().unwrap()])[place..];
            later.iter().find(|event| event["kind"] == "fired").is_none_or(has_struck)
        }
        _ => has_struck(event),
    };
    let mut caused =
        event_log.iter().enumerate().rev().take_while(|(_, event)| event["time"] == event_log[seq - 1]["time"]);
    assert!(caused.any(is_its_effect), "{acknowledged:?} is not stored: found {}", event_log[seq - 1]);
}

fn nobody_lost_to_the_server(id: &str, event_log: &[Value], outages: &[Outage]) {
    let mut started = 0;
    let mut deadline = 0;
    for event in event_log {
        assert!(event["cause"] != "server" && event["cause"] != "not_ready", "match {id} was aborted: {event}");
        if event["kind"] == "timed_out" {
            assert_eq!(event_log[0]["mode"], "bot", "a player who moves at once timed out in match {id}: {event}");
            let struck = outages.iter().find(|outage| started < outage.before && outage.after < deadline);
            assert!(struck.is_none(), "match {id} timed out though {:?} struck: {event}", struck.unwrap().fault);
        }
        if let Some(next) = event["next"]["deadline"].as_i64().filter(|&next| next != deadline) {
            started = event["time"].as_i64().unwrap();
            deadline = next;
        }
    }
}

async fn ratings_follow_from_results(database: &mut PgConnection, stored: &Stored) {
    let mut results: Vec<_> = stored.values().map(|replay| &replay["match"]).collect();
    results.retain(|result| result["mode"] == "ranked" && result["reason"] != "aborted");
    results.sort_by_key(|result| result["created"].as_i64());
    let mut ratings = HashMap::new();
    for result in results {
        // Each player keeps to one rule set.
        let players = [0, 1].map(|seat| result["players"][seat]["id"].as_str().unwrap());
        let before = players.map(|player| ratings.get(player).copied().unwrap_or(newcomer(0)));
        let winner = result["winner"].as_u64().map(|seat| Seat::BOTH[seat as usize]);
        ratings.extend(players.into_iter().zip(rate(&before, winner, result["ended"].as_i64().unwrap())));
    }
    let recomputed: BTreeMap<_, _> =
        ratings.iter().map(|(id, new)| (id.to_string(), (new.rating, new.deviation, i64::from(new.games)))).collect();
    let rows = sqlx::query_as("SELECT player::text, rating, deviation, games FROM ratings").fetch_all(database);
    let rows = rows.await.unwrap().into_iter();
    let kept: BTreeMap<_, _> = rows.map(|(id, rating, deviation, games)| (id, (rating, deviation, games))).collect();
    assert_eq!(kept, recomputed, "stored ratings differ from a recomputation");
}

async fn nothing_is_left_over(database: &mut PgConnection) {
    for (what, sql) in [
        (
            "busy players",
            "SELECT (SELECT count(*) FROM participants) + (SELECT count(*) FROM seeks WHERE kind = 'ticket')",
        ),
        ("live matches", "SELECT (SELECT count(*) FROM live_matches) + (SELECT count(*) FROM events)"),
        (
            "results missing from histories, or in them twice",
            "SELECT (SELECT count(player0) + count(player1) FROM matches) - (SELECT count(*) FROM history)",
        ),
    ] {
        assert_eq!(sqlx::query_scalar::<_, i64>(sql).fetch_one(&mut *database).await.unwrap(), 0, "{what}");
    }
}
