//! Recovery codes, keys and sessions.

use futures_util::future::join;

use super::*;

on_every_backend!(
    a_recovery_code_works_once_and_signs_the_rest_out,
    a_key_plays_until_it_is_revoked,
    any_session_can_be_ended
);
on!([sqlite]: recoveries_share_the_rate_of_sign_ins);
on!([sqlite, postgres]: keys_are_few_and_outlast_sessions);

fn recovery(code: &str) -> Value {
    json!({"name": "ada", "code": code, "new_password": "a new password"})
}

async fn a_recovery_code_works_once_and_signs_the_rest_out(backend: Backend) {
    let world = World::start(backend).await;
    let mut socket = world.account("Ada").await;
    let ada = world.http().by(&socket.user);
    let key = key_of(&world, &socket.user).await;
    assert_eq!(ada.error("POST", "/me/recovery-code", json!({"password": "not hers"})).await, "401 bad_credentials");
    let replaced = ada.ok("POST", "/me/recovery-code", json!({"password": PASSWORD})).await;
    let made = ada.ok("POST", "/me/recovery-code", json!({"password": PASSWORD})).await;
    let code = text(&made["code"]);
    assert_eq!(ada.get("/me/credentials").await, json!({"password": true, "recovery_code": true, "identities": []}));
    let stored: Vec<Vec<u8>> = world.database.column("SELECT recovery_code FROM players").await;
    assert!(!String::from_utf8_lossy(&stored[0]).contains(&code[..6]));

    let http = world.http();
    assert_eq!(http.error("POST", "/recoveries", recovery(text(&replaced["code"]))).await, "401 bad_credentials");
    let weak = json!({"name": "Ada", "code": code, "new_password": "short"});
    assert_eq!(http.error("POST", "/recoveries", weak).await, "400 bad_password");
    let recover = async |code: &str| Http::new(world.address()).call("POST", "/recoveries", recovery(code)).await;
    let mut answers: [_; 2] =
        join(recover(&format!(" {} ", code.to_lowercase())), recover(&code.replace('-', ""))).await.into();
    answers.sort_by_key(|(status, _)| *status);
    assert_eq!([answers[0].0, answers[1].0], [201, 401]);

    assert_eq!(socket.closed().await, 1008);
    assert_eq!(http.by(&key).error("GET", "/me", NONE).await, "401 unauthorized");
    assert_eq!(http.by(&User::of(&answers[0].1)).get("/me/credentials").await["recovery_code"], false);
    assert_eq!(http.error("POST", "/tokens", credentials("Ada")).await, "401 bad_credentials");
    http.ok("POST", "/tokens", json!({"name": "Ada", "password": "a new password"})).await;
}

async fn recoveries_share_the_rate_of_sign_ins(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.no_rate_limits = false;
        settings.rates.password_guesses = "2/1h".parse().unwrap();
    })
    .await;
    let http = world.http();
    assert_eq!(http.error("POST", "/tokens", credentials("Ada")).await, "401 bad_credentials");
    assert_eq!(http.error("POST", "/recoveries", recovery("AAAAAA")).await, "401 bad_credentials");
    assert_eq!(http.error("POST", "/recoveries", recovery("BBBBBB")).await, "429 rate_limited");
}

async fn a_key_plays_until_it_is_revoked(backend: Backend) {
    let world = World::start(backend).await;
    let user = world.http().account("Ada").await;
    let ada = world.http().by(&user);
    for (form, refusal) in [
        (json!({"name": "mine", "password": "not hers"}), "401 bad_credentials"),
        (credentials(" "), "400 text_length"),
        (credentials("a\u{1b}[2J"), "400 text_character"),
    ] {
        assert_eq!(ada.reason("POST", "/me/keys", form).await, refusal);
    }
    let (status, key) = ada.call("POST", "/me/keys", credentials(" <b>бот</b> ")).await;
    let route = format!("/me/keys/{}", text(&key["id"]));
    let shown = json!({"id": key["id"], "name": "<b>бот</b>", "created": world.now(), "last_used": world.now()});
    assert_eq!(
        (status, ada.get("/me/keys").await, ada.get(&route).await),
        (201, json!({"keys": [shown]}), shown.clone())
    );

    let program = User { token: text(&key["token"]).into(), ..user };
    let mut socket = world.connect(&program).await;
    socket.start(json!({"type": "bot_start", "level": "easy"})).await;
    for purpose in ["link", "confirm"] {
        let form = json!({"provider": "any", "purpose": purpose, "password": PASSWORD});
        assert_eq!(world.http().by(&program).reason("POST", "/oidc/flows", form).await, "403 key_not_allowed");
    }
    let stranger = world.http().by(&world.http().account("Bo").await);
    assert_eq!(stranger.reason("DELETE", &route, NONE).await, "404 no_such_key");
    ada.ok("DELETE", &route, NONE).await;
    assert_eq!(socket.closed().await, 1008);
    assert_eq!(ada.get("/me/keys").await["keys"], json!([]));
}

async fn keys_are_few_and_outlast_sessions(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.limits.keys_per_player = 1.try_into().unwrap();
        settings.limits.tokens_per_player = 1.try_into().unwrap();
        settings.retention.interval = "20ms".parse().unwrap();
    })
    .await;
    let key = key_of(&world, &world.http().account("Ada").await).await;
    let ada = world.http().by(&User::of(&world.http().ok("POST", "/tokens", credentials("Ada")).await));
    assert_eq!(ada.reason("POST", "/me/keys", credentials("another")).await, "409 too_many_keys");
    world.advance(400 * DAY);
    eventually("the session to be swept", async || world.database.count("SELECT count(*) FROM tokens").await < 2).await;
    assert_eq!(world.http().by(&key).get("/me").await["player"]["name"], "Ada");
}

async fn any_session_can_be_ended(backend: Backend) {
    let world = World::start(backend).await;
    let mut old = world.account("Ada").await;
    key_of(&world, &old.user).await;
    world.advance(60);
    let ada = world.http().by(&User::of(&world.http().ok("POST", "/tokens", credentials("Ada")).await));
    let sessions = ada.get("/me/sessions").await["sessions"].take();
    assert_eq!(each(&sessions, "current"), json!([true, false]));
    assert_eq!(each(&sessions, "created"), json!([world.now(), world.now() - 60_000]));

    let route = format!("/me/sessions/{}", text(&sessions[1]["id"]));
    ada.ok("DELETE", &route, NONE).await;
    assert_eq!(old.closed().await, 1008);
    assert_eq!(ada.reason("DELETE", &route, NONE).await, "404 no_such_session");
}
