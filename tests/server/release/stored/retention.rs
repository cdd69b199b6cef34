//! The release's matches are kept for as long as they would have been.

use super::fixture::Fixture;
use crate::support::*;

on!([sqlite, postgres]: unranked_matches_are_swept_in_their_time_and_ranked_ones_stay);

const DAY: i64 = 86_400;

async fn unranked_matches_are_swept_in_their_time_and_ranked_ones_stay(backend: Backend) {
    let fixture = Fixture::with(backend, |settings| settings.retention.interval = "20ms".parse().unwrap()).await;
    fixture.finish_live_matches().await;

    // Of the default 90 days, only the matches of eight days ago have used up all.
    fixture.world.advance(85 * DAY);
    assert_swept(&fixture, |label| ["old_room", "last_weeks"].contains(&label)).await;

    fixture.world.advance(6 * DAY);
    assert_swept(&fixture, |label| fixture.matches[label]["match"]["mode"] != "ranked").await;
    let veteran = fixture.world.http().ok("POST", "/tokens", json!({"name": "veteran", "password": PASSWORD})).await;
    let own = fixture.world.http().by(&User::of(&veteran)).get("/players/veteran/matches").await;
    let modes: Vec<_> = own["matches"].as_array().unwrap().iter().map(|entry| &entry["mode"]).collect();
    assert_eq!(modes, ["ranked"; 19]);
}

/// Waits for the matches that are due to go, and checks that the others have not.
async fn assert_swept(fixture: &Fixture, is_due: impl Fn(&str) -> bool) {
    let status = async |label: &str| fixture.world.http().call("GET", &fixture.match_path(label), Value::Null).await.0;
    let (due, kept): (Vec<_>, Vec<_>) = fixture.matches.keys().partition(|label| is_due(label));
    assert!(!due.is_empty());
    for label in due {
        eventually(&format!("{label} to be swept"), async || status(label).await == 404).await;
    }
    for label in kept {
        assert_eq!(status(label).await, 200, "{label}");
    }
}
