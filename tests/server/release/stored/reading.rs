//! The stored data reads as it did in the release.

use super::{
    fixture::Fixture,
    keeping::{assert_keeps, drop_resumption},
};
use crate::support::*;

on!([sqlite, postgres]: it_reads_the_same, each_player_is_welcomed_the_same, passwords_and_bans_hold, a_past_weeks_twist_gains_its_id);
on!([sqlite, postgres]: its_results_give_ranks_and_records_and_can_be_refunded);

async fn it_reads_the_same(backend: Backend) {
    assert_reads_the_same(&Fixture::open(backend).await).await;
}

async fn each_player_is_welcomed_the_same(backend: Backend) {
    assert_welcomes_the_same(&Fixture::open(backend).await).await;
}

async fn a_past_weeks_twist_gains_its_id(backend: Backend) {
    let fixture = Fixture::open(backend).await;
    assert_eq!(fixture.world.http().get("/events/2026-W51").await["event"]["twist"]["id"], "paper_salvo");
}

async fn passwords_and_bans_hold(backend: Backend) {
    let fixture = Fixture::open(backend).await;
    let http = fixture.world.http();
    let credentials = |name: &str| json!({"name": name, "password": PASSWORD});
    for (name, label) in [("ёжик", "Ёжик"), ("BOT_A", "bot_a"), ("campaigner", "campaigner")] {
        assert_eq!(http.ok("POST", "/tokens", credentials(name)).await["player"]["id"], fixture.user(label).id);
    }
    assert_eq!(http.error("POST", "/tokens", credentials("banned")).await, "403 banned");
    for name in ["Veteran", "RivaI"] {
        assert_eq!(http.error("POST", "/accounts", credentials(name)).await, "409 name_taken");
    }
}

async fn its_results_give_ranks_and_records_and_can_be_refunded(backend: Backend) {
    let fixture = Fixture::open(backend).await;
    let http = fixture.world.http();
    let past = http.get("/players/rival/matches").await["matches"].take();
    let is_win =
        |each: &&Value| each["winner"].as_u64().is_some_and(|seat| each["players"][seat as usize]["name"] == "rival");
    let wins = past.as_array().unwrap().iter().filter(|each| each["ruleset"] == "classic").filter(is_win).count();
    let record = http.get("/players/rival").await["records"]["classic"].take();
    assert!(wins > 0 && record["wins"] == wins && record["rank"] == 2, "{record}");

    let moderation = fixture.world.moderation().await;
    moderation.refund_opponents_of(fixture.user("veteran").id.parse().unwrap(), None).await.unwrap();
    assert_eq!(fixture.http_as("rival").get("/leaderboards/classic").await["you"]["rank"], 1);
    assert_eq!(fixture.world.database.count("SELECT count(*) FROM player_states WHERE origin IS NOT NULL").await, 0);
}

pub async fn assert_reads_the_same(fixture: &Fixture) {
    for page in fixture.recorded("pages").as_array().unwrap() {
        assert_page(fixture, page).await;
    }
    for (label, released) in &fixture.matches {
        let mut replay = fixture.world.http().get(&fixture.match_path(label)).await;
        drop_resumption(&released["events"], &mut replay["events"]);
        assert_keeps(label, released, &replay);
    }
    // Only the operator sees reports.
    let reports = admin(&fixture.world.database, &["reports", "--since", "50years"]).await;
    assert_keeps("the list of reports", &fixture.recorded("reports"), &reports);
}

pub async fn assert_page(fixture: &Fixture, page: &Value) {
    let path = page["path"].as_str().unwrap();
    let http = page["by"].as_str().map_or(fixture.world.http(), |label| fixture.http_as(label));
    let (status, body) = http.call("GET", path, Value::Null).await;
    let what = format!("{path}, asked by {}", page["by"]);
    // The release showed a banned player's profile.
    if path.starts_with("/players/banned") {
        return assert_eq!(status, 404, "{what}");
    }
    assert_eq!(page["status"], status, "{what}: {body}");
    if status == 200 {
        assert_keeps(&what, &with_shared_ranks(page["body"].clone()), &body);
    } else {
        // An error's wording may change.
        assert_eq!(body["code"], page["body"]["code"], "{what}");
    }
}

/// The release numbered equal results in turn.
fn with_shared_ranks(mut page: Value) -> Value {
    let result = |row: &Value| ["rating", "points", "games", "shots"].map(|field| row.get(field).cloned());
    for list in ["entries", "standings"] {
        let Some(Value::Array(rows)) = page.get_mut(list) else { continue };
        for place in 1..rows.len() {
            if result(&rows[place]) == result(&rows[place - 1]) {
                rows[place]["rank"] = rows[place - 1]["rank"].clone();
            }
        }
    }
    page
}

pub async fn assert_welcomes_the_same(fixture: &Fixture) {
    for (label, released) in fixture.recorded("greetings").as_object().unwrap() {
        let mut socket = fixture.connect(label).await;
        // The whole greeting comes before the first reply.
        socket.ok(json!({"type": "ping"})).await;
        let offers: Vec<_> = socket.transcript.iter().filter(|message| message["type"] == "rematch_offered").collect();
        let events = socket.welcome["activity"]["match"].as_str().map_or(&[][..], |id| socket.events(id));
        let mut greeting = json!({"welcome": socket.welcome, "offers": offers, "events": events});

        drop_resumption(&released["events"], &mut greeting["events"]);
        if let Some(seq) = greeting["welcome"]["seq"].as_u64() {
            greeting["welcome"]["seq"] = json!(seq.min(greeting["events"].as_array().unwrap().len() as u64));
        }
        assert_keeps(&format!("the greeting of {label}"), released, &greeting);
    }
}
