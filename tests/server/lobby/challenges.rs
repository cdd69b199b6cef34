//! Asking a named player for a match.

use super::{DAY, accept, cancel, casual_in, untimed_computer};
use crate::support::*;

on_every_backend!(
    a_challenge_is_told_survives_a_restart_and_starts_an_unrated_match,
    accepting_ends_a_ticket_and_is_busy_with_anything_else,
    a_challenge_is_withdrawn_declined_or_expires,
    one_who_has_declined_is_left_in_peace,
    players_choose_who_may_challenge_them,
    a_block_a_ban_or_a_deletion_closes_challenges,
    challenges_out_and_to_answer_are_limited,
);
on!([sqlite]: challenges_have_a_rate, a_bad_challenge_is_refused);

fn ask(other: &Socket) -> Value {
    json!({"type": "challenge", "player": other.user.id})
}

async fn outcome_of(socket: &mut Socket, challenge: &Value) -> Value {
    let is_its_end = |push: &Value| push["type"] == "challenge_closed" && push["challenge"] == *challenge;
    socket.take("a challenge to close", is_its_end).await["outcome"].take()
}

async fn a_challenge_is_told_survives_a_restart_and_starts_an_unrated_match(backend: Backend) {
    let mut world = World::start(backend).await;
    let [mut ada, mut bob] = [world.account("Ada").await, world.account("Bob").await];
    let terms = json!({"rules": {"preset": "salvo"}});
    let id = ada.challenge(&bob.user, terms.clone()).await;
    assert_eq!(ada.challenge(&bob.user, terms).await, id, "a double tap makes one challenge");
    let told = bob.pushed("challenged").await["challenge"].take();
    assert_eq!([&told["id"], &told["from"], &told["to"]], [&id, &ada.welcome["player"], &bob.welcome["player"]]);
    assert_eq!((&told["rules"]["shots"], told.get("days")), (&json!("salvo"), None));
    assert_eq!(told["expires"], world.now() + 120_000);
    assert_eq!([world.activity_of(&ada).await, world.activity_of(&bob).await], [Value::Null, Value::Null]);

    world.restart().await;
    let [mut ada, mut bob] = [world.connect(&ada.user).await, world.connect(&bob.user).await];
    assert_eq!(bob.pushed("challenged").await["challenge"], told);
    assert_eq!(ada.pushed("challenge_sent").await["challenge"], told);
    let mut stranger = world.guest().await;
    assert_eq!([ada.outcome(accept(&id)).await, stranger.outcome(accept(&id)).await], ["not_found"; 2]);
    assert_eq!(stranger.outcome(cancel(&id)).await, "not_found");

    let started = bob.start(accept(&id)).await;
    for socket in [&mut ada, &mut bob] {
        let closed = json!({"type": "challenge_closed", "challenge": id, "outcome": "accepted", "match": started});
        assert_eq!(socket.pushed("challenge_closed").await, closed);
    }
    assert_eq!([bob.outcome(accept(&id)).await, ada.outcome(cancel(&id)).await], ["not_found"; 2]);
    let mut duel = Duel::once_paired([ada, bob]).await;
    let created = duel.latest().await;
    assert_eq!([&created["mode"], &created["players"][0]["name"]], ["challenge", "Ada"]);
    assert_eq!(duel.started().await.resign(0).await["ratings"], Value::Null);
}

async fn accepting_ends_a_ticket_and_is_busy_with_anything_else(backend: Backend) {
    let world = World::start(backend).await;
    let mut players = [world.guest().await, world.guest().await];
    let challenged = players[1].user.clone();
    let id = players[0].challenge(&challenged, json!({})).await;
    for busy in 0..2 {
        let battle = players[busy].start(untimed_computer()).await;
        assert_eq!(players[1].outcome(accept(&id)).await, "busy");
        players[busy].ok(json!({"type": "park", "match": battle})).await;
        players[busy].ok(json!({"type": "room_create"})).await;
        let refusal = players[1].call(accept(&id)).await;
        assert_eq!([&refusal["code"], &refusal["params"]["player"]], ["busy", &players[busy].user.id]);
        players[busy].ok(json!({"type": "room_cancel"})).await;
        players[busy].ok(casual_in(&[["classic", "salvo"][busy]])).await;
    }
    let started = players[1].start(accept(&id)).await;
    for player in &players {
        assert_eq!(world.activity_of(player).await["match"], started);
    }
    assert_eq!(world.database.count("SELECT count(*) FROM seeks").await, 0);
}

async fn a_challenge_is_withdrawn_declined_or_expires(backend: Backend) {
    let world = World::start(backend).await;
    let [mut ada, mut bob] = [world.guest().await, world.guest().await];
    let withdrawn = ada.challenge(&bob.user, json!({})).await;
    let of_days = ada.challenge(&bob.user, json!({"days": 3})).await;
    ada.ok(cancel(&withdrawn)).await;
    let lapsing = ada.challenge(&bob.user, json!({})).await;
    let declined = bob.challenge(&ada.user, json!({})).await;
    ada.take("the challenge", |push| push["type"] == "challenged").await;
    ada.ok(cancel(&declined)).await;
    bob.take("the challenge", |push| push["challenge"]["id"] == lapsing).await;

    world.advance(120);
    assert_eq!(bob.outcome(accept(&lapsing)).await, "not_found");
    for socket in [&mut ada, &mut bob] {
        for (challenge, outcome) in [(&withdrawn, "withdrawn"), (&declined, "declined"), (&lapsing, "expired")] {
            assert_eq!(outcome_of(socket, challenge).await, outcome);
        }
    }
    world.advance(7 * DAY - 121);
    assert_eq!(world.connect(&bob.user).await.pushed("challenged").await["challenge"]["id"], of_days);
    world.advance(1);
    assert_eq!(outcome_of(&mut bob, &of_days).await, "expired");
}

async fn one_who_has_declined_is_left_in_peace(backend: Backend) {
    let world = World::start(backend).await;
    let [mut ada, mut bob] = [world.guest().await, world.guest().await];
    for minutes in [10, 20, 40] {
        let [first, second] =
            [ada.challenge(&bob.user, json!({})).await, ada.challenge(&bob.user, json!({"days": 1})).await];
        bob.ok(cancel(&first)).await;
        assert_eq!(outcome_of(&mut ada, &second).await, "declined");
        world.advance(minutes * 60 - 1);
        let refusal = ada.call(ask(&bob)).await;
        assert_eq!([&refusal["code"], &refusal["reason"]], ["cooldown", "recently_declined"]);
        assert_eq!(refusal["retry_after_ms"], 1000);
        world.advance(1);
    }
    let again = ada.challenge(&bob.user, json!({})).await;
    bob.ok(cancel(&again)).await;
    bob.ok(ask(&ada)).await;
    assert_eq!(ada.outcome(ask(&bob)).await, "ok", "challenging back ends the wait");
}

async fn players_choose_who_may_challenge_them(backend: Backend) {
    let world = World::start(backend).await;
    let ada = world.account("Ada").await;
    let http = world.http().by(&ada.user);
    let mut others = [world.guest().await, world.account("Stranger").await, world.account("Friend").await];
    http.ok("PUT", &format!("/me/follows/{}", others[2].user.id), Value::Null).await;
    assert_eq!(http.get("/me/preferences").await, json!({"challenges": "anyone"}));
    let cases = [
        ("anyone", ["ok", "ok", "ok"]),
        ("accounts", ["account_required", "ok", "ok"]),
        ("following", ["blocked", "blocked", "ok"]),
        ("nobody", ["blocked", "blocked", "blocked"]),
    ];
    for (wanted, expected) in cases {
        let preferences = json!({"challenges": wanted});
        assert_eq!(http.ok("PUT", "/me/preferences", preferences.clone()).await, preferences);
        assert_eq!(http.ok("PUT", "/me/preferences", json!({})).await, preferences);
        let standing = expected.iter().filter(|&&outcome| outcome == "ok" && wanted != "anyone").count();
        assert_eq!(world.database.count("SELECT count(*) FROM seeks").await, standing as i64);
        for (other, expected) in others.iter_mut().zip(expected) {
            assert_eq!(other.outcome(ask(&ada)).await, expected, "{wanted}");
        }
    }
    for other in &mut others {
        assert_eq!(other.pushed("challenge_closed").await["outcome"], "declined");
    }
    assert_eq!(http.error("PUT", "/me/preferences", json!({"challenges": "friends"})).await, "400 bad_request");
}

async fn a_block_a_ban_or_a_deletion_closes_challenges(backend: Backend) {
    let world = World::start(backend).await;
    let mut ada = world.guest().await;
    let [mut blocker, mut banned, leaver] = [world.guest().await, world.guest().await, world.guest().await];
    let [to_blocker, to_leaver] =
        [ada.challenge(&blocker.user, json!({})).await, ada.challenge(&leaver.user, json!({})).await];
    let from_banned = banned.challenge(&ada.user, json!({"days": 7})).await;
    ada.pushed("challenged").await;

    world.http().by(&blocker.user).ok("PUT", &format!("/me/blocks/{}", ada.user.id), Value::Null).await;
    assert_eq!(outcome_of(&mut ada, &to_blocker).await, "declined");
    assert_eq!([ada.outcome(ask(&blocker)).await, blocker.outcome(ask(&ada)).await], ["blocked"; 2]);

    world.http().by(&leaver.user).ok("DELETE", "/me", json!({})).await;
    assert_eq!(outcome_of(&mut ada, &to_leaver).await, "declined");
    assert_eq!(ada.outcome(ask(&leaver)).await, "not_found");

    for _ in 0..2 {
        banned.ok(json!({"type": "room_create", "days": 1})).await;
    }
    world.moderation().await.ban(&by_shell(), banned.user.id.parse().unwrap(), None, false).await.unwrap();
    outcome_of(&mut ada, &from_banned).await;
    assert_eq!(ada.outcome(ask(&banned)).await, "blocked");
    assert_eq!(world.database.count("SELECT count(*) FROM seeks").await, 0);
}

async fn challenges_out_and_to_answer_are_limited(backend: Backend) {
    let world = World::with(backend, |settings| settings.limits.challenges_to_player = 3.try_into().unwrap()).await;
    let mut ada = world.guest().await;
    let mut others = Vec::new();
    for _ in 0..11 {
        others.push(world.guest().await);
    }
    let mut out = Vec::new();
    for other in &others[..10] {
        out.push(ada.challenge(&other.user, json!({})).await);
    }
    let refusal = ada.call(ask(&others[10])).await;
    assert_eq!([&refusal["code"], &refusal["params"]["max"]], [&json!("limit_reached"), &json!(10)]);
    ada.ok(cancel(&out[0])).await;
    ada.ok(ask(&others[10])).await;

    // The one with the most to their name gives way, though another's is older.
    let mut to_ada = Vec::new();
    for (other, terms) in [(0, json!({})), (1, json!({"days": 1})), (1, json!({"days": 3})), (2, json!({}))] {
        world.advance(1);
        to_ada.push(others[other].challenge(&ada.user, terms).await);
    }
    assert_eq!(outcome_of(&mut others[1], &to_ada[1]).await, "expired");
    for (challenge, expected) in to_ada.iter().zip(["ok", "not_found", "ok", "ok"]) {
        assert_eq!(ada.outcome(cancel(challenge)).await, expected);
    }
}

async fn challenges_have_a_rate(backend: Backend) {
    let world = World::with(backend, |settings| {
        settings.no_rate_limits = false;
        settings.rates.challenges = "4/1m".parse().unwrap();
        settings.rates.challenges_to_one = "2/1h".parse().unwrap();
    })
    .await;
    let [mut ada, bob, cy, dee] = [world.guest().await, world.guest().await, world.guest().await, world.guest().await];
    for _ in 0..2 {
        let id = ada.challenge(&bob.user, json!({})).await;
        ada.ok(cancel(&id)).await;
    }
    for (other, expected) in [(&bob, "rate_limited"), (&cy, "ok"), (&dee, "rate_limited")] {
        assert_eq!(ada.outcome(ask(other)).await, expected);
    }
    world.advance(60);
    assert_eq!([ada.outcome(ask(&bob)).await, ada.outcome(ask(&dee)).await], ["rate_limited", "ok"]);
}

async fn a_bad_challenge_is_refused(backend: Backend) {
    let world = World::start(backend).await;
    let [mut ada, bob] = [world.guest().await, world.guest().await];
    let cases = [
        (json!({}), "bad_request"),
        (json!({"player": "Bob"}), "bad_request"),
        (json!({"player": ada.user.id}), "bad_request"),
        (json!({"player": uuid::Uuid::new_v4()}), "not_found"),
        (json!({"player": bob.user.id, "days": 2}), "bad_request"),
        (json!({"player": bob.user.id, "days": 257}), "bad_request"),
        (json!({"player": bob.user.id, "rules": {"gird": 8}}), "bad_rules"),
        (json!({"player": bob.user.id, "rules": {"grid": 6}}), "bad_rules"),
    ];
    for (mut command, expected) in cases {
        command["type"] = json!("challenge");
        assert_eq!(ada.outcome(command.clone()).await, expected, "{command}");
    }
    for command in [accept(&json!("no such id")), cancel(&json!(uuid::Uuid::new_v4()))] {
        assert_eq!(ada.outcome(command).await, "not_found");
    }
}
