//! Guests, accounts, tokens and passwords.

use sha2::{Digest, Sha256};

use crate::support::*;

on!([sqlite, postgres]:
    names_are_unique_and_found_regardless_of_case,
    a_wrong_name_and_a_wrong_password_get_the_same_answer,
    a_token_lasts_until_unused_for_90_days,
    only_hashes_of_tokens_and_passwords_are_stored,
);
on_every_backend!(
    a_guest_becomes_an_account_with_all_that_it_had,
    signing_out_and_changing_the_password_close_the_right_sockets,
    deleting_an_account_frees_its_name_and_keeps_its_matches,
);

fn credentials(name: &str, password: &str) -> Value {
    json!({"name": name, "password": password})
}

async fn sign_in(http: &Http, name: &str, password: &str) -> User {
    User::of(&http.ok("POST", "/tokens", credentials(name, password)).await)
}

async fn names_are_unique_and_found_regardless_of_case(backend: Backend) {
    let world = World::start(backend).await;
    let http = world.http();
    let (status, session) = http.call("POST", "/accounts", credentials(" Ёжик ", "pa\u{308}ssword")).await;
    let user = User::of(&session);
    assert_eq!(
        (status, &session["player"]),
        (201, &json!({"id": user.id, "name": "Ёжик", "guest": false, "bot": false}))
    );
    assert_eq!(sign_in(&http, "ЁЖИК", "pässword").await.id, user.id);
    assert_eq!(http.get("/players/ёжик").await["player"], session["player"]);

    let refused = [
        (credentials("ёжик", PASSWORD), "409 name_taken"),
        (credentials("P\u{430}ypal", PASSWORD), "400 bad_name"),
        (credentials(&http.guest().await.name, PASSWORD), "400 bad_name"),
        (credentials("Ada", "seven77"), "400 bad_password"),
        (credentials("Ada", &"x".repeat(257)), "400 bad_password"),
    ];
    for (form, error) in refused {
        assert_eq!(http.error("POST", "/accounts", form).await, error);
    }
    assert_eq!(http.by(&user).error("POST", "/accounts", credentials("Ada", PASSWORD)).await, "409 already_registered");
    assert_eq!(http.error("GET", "/players/Ada", Value::Null).await, "404 not_found");
}

async fn a_wrong_name_and_a_wrong_password_get_the_same_answer(backend: Backend) {
    let world = World::start(backend).await;
    let http = world.http();
    let guest = world.http().guest().await;
    http.account("Ada").await;
    let answer = http.call("POST", "/tokens", credentials("Ada", "wrong password")).await;
    assert_eq!((answer.0, &answer.1["code"]), (401, &json!("bad_credentials")));
    for name in ["Nobody", &guest.name, "", "a\0b"] {
        assert_eq!(http.call("POST", "/tokens", credentials(name, PASSWORD)).await, answer, "{name:?}");
    }
}

async fn a_token_lasts_until_unused_for_90_days(backend: Backend) {
    let world = World::start(backend).await;
    let ada = world.http().by(&world.http().account("Ada").await);
    for _ in 0..2 {
        world.advance(89 * 86_400);
        ada.get("/me").await;
    }
    world.advance(90 * 86_400);
    assert_eq!(ada.error("GET", "/me", Value::Null).await, "401 unauthorized");
}

async fn only_hashes_of_tokens_and_passwords_are_stored(backend: Backend) {
    let world = World::start(backend).await;
    let hash = hex::encode(Sha256::digest(world.http().account("Ada").await.token));
    let query = format!("SELECT COUNT(*) FROM tokens WHERE hash = {}", world.database.bytes(&hash));
    assert_eq!(world.database.count(&query).await, 1);
    assert_eq!(world.database.count("SELECT COUNT(*) FROM players WHERE password LIKE '$argon2id$%'").await, 1);
}

async fn a_guest_becomes_an_account_with_all_that_it_had(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({})).await.started().await;
    duel.resign(1).await;
    let guest = duel.seats[0].user.clone();
    let http = world.http().by(&duel.seats[0].user);
    assert_eq!(http.account("Ada").await.id, guest.id);
    assert_eq!(http.get("/me").await["player"], json!({"id": guest.id, "name": "Ada", "guest": false, "bot": false}));
    assert_eq!(http.get("/players/Ada/matches").await["matches"][0]["players"][0]["name"], "Ada");
    assert_eq!(http.error("GET", &format!("/players/{}", guest.name), Value::Null).await, "404 not_found");
    duel.seats[0].ok(json!({"type": "queue_join", "ruleset": "classic"})).await;
}

async fn signing_out_and_changing_the_password_close_the_right_sockets(backend: Backend) {
    let world = World::start(backend).await;
    let mut kept = world.account("Ada").await;
    let mut signed_out = world.connect(&sign_in(&world.http(), "Ada", PASSWORD).await).await;
    let mut other = world.connect(&sign_in(&world.http(), "Ada", PASSWORD).await).await;
    assert_eq!(world.http().by(&signed_out.user).call("DELETE", "/tokens/current", Value::Null).await.0, 204);
    assert_eq!(signed_out.closed().await, 1008);

    let http = world.http().by(&kept.user);
    let change = |old, new| json!({"password": old, "new_password": new});
    assert_eq!(http.error("PUT", "/me/password", change("not the one", "battery staple")).await, "401 bad_credentials");
    assert_eq!(http.error("PUT", "/me/password", change(PASSWORD, "short")).await, "400 bad_password");
    other.ok(json!({"type": "ping"})).await;
    assert_eq!(http.call("PUT", "/me/password", change(PASSWORD, "battery staple")).await.0, 204);
    assert_eq!(other.closed().await, 1008);

    kept.ok(json!({"type": "ping"})).await;
    for revoked in [&signed_out.user, &other.user] {
        assert_eq!(http.by(revoked).error("GET", "/me", Value::Null).await, "401 unauthorized");
    }
    assert_eq!(http.error("POST", "/tokens", credentials("Ada", PASSWORD)).await, "401 bad_credentials");
    sign_in(&http, "Ada", "battery staple").await;
}

async fn deleting_an_account_frees_its_name_and_keeps_its_matches(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel =
        Duel::queued([world.account("Ada").await, world.account("Bo").await], "classic").await.started().await;
    let seat = duel.seat_of("Ada");
    let ada = world.http().by(&duel.seats[seat].user);
    let proof = json!({"password": PASSWORD});
    assert_eq!(ada.error("DELETE", "/me", proof.clone()).await, "409 busy");
    duel.resign(1 - seat).await;
    assert_eq!(ada.error("DELETE", "/me", Value::Null).await, "401 bad_credentials");
    assert_eq!(ada.call("DELETE", "/me", proof).await.0, 204);
    assert_eq!(duel.seats[seat].closed().await, 1008);

    let replay = world.http().get(&format!("/matches/{}", duel.id)).await;
    assert!(replay["match"]["players"][seat]["name"] == "" && !replay.to_string().contains("Ada"));
    assert_eq!(verify(replay.to_string()).await.0, 0);
    let entries = world.http().get("/leaderboards/classic?provisional=true").await["entries"].take();
    assert_eq!((entries.as_array().unwrap().len(), &entries[0]["rank"]), (1, &json!(1)));
    assert_eq!(duel.outcome(1 - seat, json!({"type": "rematch"})).await, "not_found");

    assert_ne!(world.http().account("ada").await.id, duel.seats[seat].user.id);
    assert_eq!(world.http().get("/players/ada/matches").await["matches"], json!([]));
    assert_eq!(world.http().by(&world.http().guest().await).call("DELETE", "/me", Value::Null).await.0, 204);
}
