//! A fault says its cause in a form that a client can put into its own words.

use crate::support::*;

on!([sqlite]: problems_have_reasons, a_banned_players_hello_says_why);
on!([sqlite, cluster]: the_lobbys_refusals_have_reasons, a_matchs_refusals_have_reasons_on_every_node);

/// The code, the reason, and the parameters if there are any.
fn cause(fault: &Value) -> Value {
    ["code", "reason", "params"].iter().filter_map(|field| fault.get(field).cloned()).collect()
}

async fn problems_have_reasons(backend: Backend) {
    let world = World::with(backend, |settings| settings.limits.blocks_per_player = 1.try_into().unwrap()).await;
    let http = world.http();
    let ada = http.by(&http.account("Ada").await);
    let registering = [
        ("ADA", PASSWORD, json!(["name_taken", "name_taken", {"name": "ADA"}])),
        ("B", PASSWORD, json!(["bad_name", "name_length", {"min": 2, "max": 20}])),
        ("Bo😀", PASSWORD, json!(["bad_name", "name_character", {"character": "😀"}])),
        ("Boб", PASSWORD, json!(["bad_name", "name_mixes_scripts"])),
        ("Bo", "short", json!(["bad_password", "password_length", {"min": 8, "max": 256}])),
    ];
    for (name, password, expected) in registering {
        assert_eq!(
            cause(&http.call("POST", "/accounts", json!({"name": name, "password": password})).await.1),
            expected
        );
    }
    let rule_sets = [
        (json!({"grid": 6}), json!(["bad_rules", "grid_size", {"min": 7, "max": 12}])),
        (json!({"fleet": vec![1; 16]}), json!(["bad_rules", "fleet_size", {"min": 1, "max": 15}])),
        (json!({"fleet": [7]}), json!(["bad_rules", "ship_length", {"min": 1, "max": 6}])),
        (json!({"timer": 15}), json!(["bad_rules", "bad_timer"])),
        (json!({"preset": "russian_12", "grid": 7}), json!(["bad_rules", "fleet_does_not_fit"])),
        (json!({"gird": 8}), json!(["bad_rules", "bad_rules"])),
        (json!([]), json!(["bad_request", "bad_request"])),
    ];
    for (rules, expected) in rule_sets {
        assert_eq!(cause(&http.call("POST", "/layouts", json!({"rules": rules})).await.1), expected);
    }
    ada.ok("PUT", &format!("/me/blocks/{}", http.guest().await.id), Value::Null).await;
    let (_, full) = ada.call("PUT", &format!("/me/blocks/{}", http.guest().await.id), Value::Null).await;
    assert_eq!(cause(&full), json!(["limit_reached", "too_many_blocks", {"max": 1}]));
}

async fn a_banned_players_hello_says_why(backend: Backend) {
    let world = World::start(backend).await;
    let user = world.http().account("Ada").await;
    admin(&world.database, &["ban", "Ada"]).await;
    for (token, reason) in [(&*user.token, "banned"), ("wrong", "bad_token")] {
        let mut socket = Socket::open(world.address()).await;
        socket.write(json!({"type": "hello", "token": token}).to_string()).await;
        assert_eq!(cause(&socket.pushed("error").await), json!(["unauthorized", reason]));
    }
}

async fn the_lobbys_refusals_have_reasons(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::hosted([world.account("Ada").await, world.account("Bo").await], json!({})).await;
    duel.resign(0).await;
    let rematch = duel.command("rematch");
    let [mut ada, mut bo] = duel.seats;
    for (command, expected) in [
        (json!({"type": "campaign_start", "stage": 3}), json!(["locked", "stage_locked", {"needs": 2}])),
        (json!({"type": "room_join", "code": "AAAAAA"}), json!(["not_found", "no_such_room"])),
    ] {
        assert_eq!(cause(&ada.call(command).await), expected);
    }

    // It is the other player who is busy.
    let busy = json!({"name": "Bo", "player": bo.user.id});
    for (start, reason, stop) in [
        (json!({"type": "queue_join", "ruleset": "classic"}), "in_queue", "queue_leave"),
        (json!({"type": "room_create"}), "hosting_room", "room_cancel"),
        (json!({"type": "bot_start", "level": "easy"}), "in_match", "resign"),
    ] {
        let started = bo.ok(start).await;
        assert_eq!(cause(&ada.call(rematch.clone()).await), json!(["busy", reason, busy]));
        bo.ok(json!({"type": stop, "match": started["match"]})).await;
    }

    world.http().by(&bo.user).ok("PUT", &format!("/me/blocks/{}", ada.user.id), Value::Null).await;
    let refusal = ada.call(rematch).await;
    assert_eq!(cause(&refusal), json!(["blocked", "blocked"]));
    assert!(!refusal["message"].as_str().unwrap().contains("block"), "{refusal}");
}

/// In a cluster the seats are on different nodes, so one's refusals come from the other's node.
async fn a_matchs_refusals_have_reasons_on_every_node(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"shots": "one_shot"})).await.started().await;
    for (mover, waiter) in [(0, 1), (1, 0)] {
        let fire = |step: u32, at: &str| json!({"type": "fire", "match": duel.id, "step": step, "shots": [{"at": at}]});
        let abort = json!({"type": "resign", "match": duel.id, "abort_only": true});
        let cases = [
            (mover, fire(7, "A1"), json!(["stale_step", "stale_step", {"step": 0}])),
            (mover, fire(0, "Z1"), json!(["off_grid", "off_grid", {"at": "Z1"}])),
            (mover, fire(0, "A0"), json!(["bad_square", "bad_square"])),
            (mover, abort, json!(["wrong_phase", "too_late_to_abort"])),
            (mover, duel.command("claim"), json!(["too_early", "claim_on_own_move"])),
            (waiter, duel.command("claim"), json!(["too_early", "claim_too_early", {"minutes": 10}])),
        ];
        for (seat, command, expected) in cases {
            assert_eq!(cause(&duel.seats[seat].call(command).await), expected);
        }
        duel.fire(mover, false).await;
    }
}
