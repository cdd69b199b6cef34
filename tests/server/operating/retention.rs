//! What the sweeps delete, and what they leave.

use std::num::NonZeroU32;

use super::*;

on_every_backend!(only_what_has_outlived_its_time_is_swept, a_guest_who_stays_connected_is_kept);

const DAY: i64 = 86_400;

async fn sweeping_world(backend: Backend) -> World {
    World::with(backend, |settings| {
        let keep = &mut settings.retention;
        let period = |text: &str| text.parse().unwrap();
        keep.unranked_matches = period("10d");
        keep.guests = period("20d");
        keep.tokens = period("30d");
        keep.interval = period("20ms");
        keep.batch = NonZeroU32::new(2).unwrap();
    })
    .await
}

/// Waits until no more than `expected` are left, and checks that there are no fewer.
async fn assert_swept_to(world: &World, rows: &str, expected: i64) {
    let count = async || world.database.count(&format!("SELECT count(*) FROM {rows}")).await;
    eventually(rows, async || count().await <= expected).await;
    assert_eq!(count().await, expected, "{rows}");
}

async fn only_what_has_outlived_its_time_is_swept(backend: Backend) {
    let world = sweeping_world(backend).await;
    let mut ranked = ranked_duel(world.address(), ["Ada", "Bo"]).await;
    ranked.resign(ranked.seat_of("Bo")).await;
    let ranked_id = ranked.id.clone();
    let ada = ranked.seats[ranked.seat_of("Ada")].user.clone();
    let mut private = Duel::hosted(ranked.seats, json!({})).await.started().await;
    private.resign(0).await;
    let private_page = format!("/matches/{}", private.id);
    let mut of_days = Duel::of_days(private.seats, 1).await;
    of_days.act(0, json!({"type": "resign"})).await;
    let [bo, other] = of_days.seats.each_mut();
    let declined = other.challenge(&bo.user, json!({})).await;
    bo.ok(json!({"type": "challenge_cancel", "challenge": declined})).await;
    drop(of_days);
    let mut guests = Vec::new();
    for _ in 0..3 {
        let mut aborted = Duel::queued([world.guest().await, world.guest().await], "classic").await;
        aborted.resign(0).await;
        guests.extend(aborted.seats.map(|seat| seat.user));
    }
    assert_swept_to(&world, "aborts", 3).await;
    assert_swept_to(&world, "declines", 1).await;

    world.advance(9 * DAY);
    assert_swept_to(&world, "aborts", 0).await;
    assert_swept_to(&world, "declines", 0).await;
    assert_swept_to(&world, "matches", 6).await;

    world.advance(2 * DAY);
    assert_swept_to(&world, "matches", 1).await;
    assert_swept_to(&world, "history", 2).await;
    assert_swept_to(&world, "players", 8).await;
    assert_eq!(world.http().error("GET", &private_page, Value::Null).await, "404 not_found");
    world.http().by(&guests[0]).get("/me").await;
    assert_eq!(world.connect_for_parked(&ada).await.welcome["last_match"], Value::Null);

    world.advance(10 * DAY);
    assert_swept_to(&world, "players", 3).await;
    assert_swept_to(&world, "tokens", 3).await;
    assert_eq!(world.http().by(&guests[1]).error("GET", "/me", Value::Null).await, "401 unauthorized");
    world.http().by(&guests[0]).get("/me").await;

    world.advance(1000 * DAY);
    assert_swept_to(&world, "tokens", 0).await;
    assert_swept_to(&world, "players", 2).await;
    assert_eq!(world.http().get("/players/Ada").await["ratings"]["classic"]["rating"], 1662.31);
    assert_eq!(world.http().get("/players/Ada/matches").await["matches"][0]["id"], ranked_id);
    assert_replay_verifies(&world.http(), &ranked_id).await;
}

async fn a_guest_who_stays_connected_is_kept(backend: Backend) {
    let world = sweeping_world(backend).await;
    let mut connected = world.guest().await;
    let _absent = world.http().guest().await;
    // Once it answers, its socket is past the hello.
    connected.ok(json!({"type": "queue_leave"})).await;
    world.advance(15 * DAY);
    let touched = "SELECT count(*) FROM players WHERE seen > created";
    eventually("the socket to count as a visit", async || world.database.count(touched).await == 1).await;
    world.advance(15 * DAY);

    assert_swept_to(&world, "players", 1).await;
    connected.ok(json!({"type": "room_create"})).await;
}
