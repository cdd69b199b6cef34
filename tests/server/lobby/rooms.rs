//! Invite codes, and the commands of a battle.

use crate::support::*;

on_every_backend!(
    friends_play_custom_rules_to_a_replay_that_verifies,
    a_room_outlives_its_host_and_a_restart_for_a_day,
    a_room_is_one_activity_and_not_for_its_own_host,
    a_room_shows_who_opens_only_if_that_is_settled,
);
on!([sqlite, cluster]: match_commands_are_refused_in_the_documented_order, weapons_and_defenses_work_over_the_wire);

async fn friends_play_custom_rules_to_a_replay_that_verifies(backend: Backend) {
    let world = World::start(backend).await;
    let mut host = world.account("Ada").await;
    let mut friend = world.guest().await;
    let asked = json!({"preset": "russian_8", "fleet": [1, 3, 2], "shots": "volley", "wrecks": "named"});
    let code = host.ok(json!({"type": "room_create", "rules": asked, "first": 1})).await["code"].take();
    assert_eq!(host.activity(Some("room")).await["code"], code);

    let code = code.as_str().unwrap();
    let typed = format!("{}-{}", &code[..3], &code[3..]).to_lowercase().replace('0', "o").replace('1', "l");
    let rules = json!({"grid": 8, "fleet": [3, 2, 1], "touching": false, "shots": "volley", "timer": null,
        "advanced": false, "fog": false, "wrecks": "named", "repeats": "refuse"});
    let room = json!({"code": code, "host": host.welcome["player"], "rules": rules, "first": 1});
    assert_eq!(world.http().get(&format!("/rooms/{typed}")).await, room);

    friend.ok(json!({"type": "room_join", "code": typed})).await;
    assert_eq!(world.guest().await.outcome(json!({"type": "room_join", "code": code})).await, "not_found");
    let mut duel = Duel::once_paired([host, friend]).await;
    let created = duel.latest().await;
    assert_eq!((duel.seat_of("Ada"), &created["mode"], &created["rules"]), (0, &json!("room"), &rules));
    assert_eq!((created.get("deadline"), created.get("ruleset")), (Some(&Value::Null), None));

    let mut duel = duel.started().await;
    assert_eq!(duel.latest().await["first"], 1);
    let ended = duel.finish(0).await;
    assert_eq!((&ended["winner"], &ended["reason"], &ended["ratings"]), (&json!(0), &json!("sunk"), &Value::Null));
    assert_eq!(verify(world.http().get(&format!("/matches/{}", duel.id)).await.to_string()).await.0, 0);
}

async fn a_room_shows_who_opens_only_if_that_is_settled(backend: Backend) {
    let world = World::start(backend).await;
    for (preset, first, shown) in
        [("classic", Some(0), Some(json!(0))), ("classic", None, None), ("salvo", Some(0), None)]
    {
        let create = json!({"type": "room_create", "rules": {"preset": preset}, "first": first});
        let code = world.guest().await.ok(create).await["code"].take();
        let room = world.http().get(&format!("/rooms/{}", code.as_str().unwrap())).await;
        assert_eq!(room.get("first"), shown.as_ref(), "{room}");
    }
}

async fn a_room_outlives_its_host_and_a_restart_for_a_day(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut host = world.guest().await;
    let code = host.ok(json!({"type": "room_create"})).await["code"].take();
    let user = host.user.clone();
    drop(host);
    world.restart().await;
    world.advance(86_399);
    let path = format!("/rooms/{}", code.as_str().unwrap());
    assert_eq!(world.http().get(&path).await["host"]["id"], user.id);

    let mut host = world.connect(&user).await;
    assert_eq!(host.welcome["activity"], json!({"kind": "room", "code": code}));
    world.advance(1);
    assert_eq!(world.http().error("GET", &path, Value::Null).await, "404 not_found");
    host.activity(None).await;
}

async fn a_room_is_one_activity_and_not_for_its_own_host(backend: Backend) {
    let world = World::start(backend).await;
    let mut host = world.guest().await;
    let mut other = world.guest().await;
    let join = json!({"type": "room_join", "code": host.ok(json!({"type": "room_create"})).await["code"]});
    assert_eq!(host.outcome(join.clone()).await, "own_room");
    assert_eq!(host.outcome(json!({"type": "room_create"})).await, "busy");
    other.ok(json!({"type": "room_create"})).await;
    assert_eq!(other.outcome(join.clone()).await, "busy");

    host.ok(json!({"type": "queue_leave"})).await;
    assert_eq!(world.http().by(&host.user).get("/me").await["activity"]["kind"], "room");
    for socket in [&mut host, &mut other] {
        socket.ok(json!({"type": "room_cancel"})).await;
        socket.ok(json!({"type": "room_cancel"})).await;
    }
    assert_eq!(other.outcome(join).await, "not_found");
    for rules in [json!({"grid": 13}), json!({"grid": 7, "fleet": vec![6; 9]}), json!({"preset": "chess"})] {
        assert_eq!(host.outcome(json!({"type": "room_create", "rules": rules})).await, "bad_rules");
    }
}

async fn match_commands_are_refused_in_the_documented_order(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"shots": "one_shot"})).await;
    let mut stranger = world.guest().await;
    let fire = |step: u32, shots: Value| json!({"type": "fire", "step": step, "shots": shots});
    let at = |square: &str| json!([{"at": square}]);
    let simple = |kind: &str| json!({"type": kind});
    for kind in ["ready", "resign", "claim", "rematch", "rematch_cancel"] {
        assert_eq!(stranger.outcome(duel.command(kind)).await, "not_a_player");
        for id in ["junk".into(), uuid::Uuid::new_v4().to_string()] {
            assert_eq!(stranger.outcome(json!({"type": kind, "match": id})).await, "not_found");
        }
    }
    let before_the_start = [
        (fire(0, at("A1")), "wrong_phase"),
        (simple("claim"), "wrong_phase"),
        (simple("rematch"), "wrong_phase"),
        (json!({"type": "ready", "seat": 1}), "not_a_player"),
        (json!({"type": "ready", "layout": {"ships": []}}), "wrong_fleet"),
        (simple("ready"), "ok"),
        (json!({"type": "ready", "layout": {"ships": []}}), "already_sealed"),
    ];
    for (command, code) in before_the_start {
        assert_eq!(duel.outcome(0, command.clone()).await, code, "{command}");
    }
    assert_eq!(duel.act(1, simple("ready")).await["seq"], 4);
    let in_battle = [
        (0, simple("ready"), "wrong_phase"),
        (0, json!({"type": "resign", "abort_only": true}), "wrong_phase"),
        (1, fire(1, at("A1")), "stale_step"),
        (1, fire(0, at("Z99")), "not_your_turn"),
        (0, fire(0, json!([])), "wrong_shot_count"),
        (0, fire(0, json!([{"at": "K1", "weapon": "bomber"}])), "off_grid"),
        (0, fire(0, json!([{"at": "A1", "weapon": "bomber"}])), "weapon_unavailable"),
        (0, fire(0, at("а 1")), "ok"),
        (0, fire(0, at("A1")), "stale_step"),
        (1, fire(0, at("A1")), "ok"),
        (0, fire(1, at("A1")), "already_fired"),
        (1, simple("resign"), "ok"),
        (1, simple("resign"), "wrong_phase"),
        (0, fire(1, at("A2")), "wrong_phase"),
    ];
    for (seat, command, code) in in_battle {
        assert_eq!(duel.outcome(seat, command.clone()).await, code, "{command}");
    }
    let ended = duel.seats[0].event_of(&duel.id, "ended").await;
    assert_eq!((&ended["seq"], &ended["winner"], &ended["reason"]), (&json!(7), &json!(0), &json!("resigned")));
}

async fn weapons_and_defenses_work_over_the_wire(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"advanced": true, "shots": "one_shot", "fleet": [3]})).await;
    for seat in 0..2 {
        let layout = json!({"ships": [{"at": "A1", "len": 3, "dir": "across"}], "mine": "J10", "aa": 5});
        duel.act(seat, json!({"type": "ready", "layout": layout})).await;
    }
    let fire = |step, weapon, at| json!({"type": "fire", "step": step, "shots": [{"weapon": weapon, "at": at}]});
    assert_eq!(duel.outcome(0, fire(0, "bomber", "E5")).await, "not_enough_fuel");
    duel.act(0, fire(0, "cannon", "J10")).await;
    let strikes = duel.latest().await["strikes"].take();
    assert_eq!(strikes[0]["shots"][0]["impacts"][0]["result"], "mine");
    assert_eq!((&strikes[1]["seat"], &strikes[1]["shots"][0]["weapon"]), (&json!(1), &json!("mine")));

    for (seat, step, at) in [(1, 0, "H8"), (0, 1, "H8")] {
        duel.act(seat, fire(step, "cannon", at)).await;
    }
    duel.act(1, json!({"type": "radar", "step": 1, "at": "A1"})).await;
    assert_eq!(duel.latest().await["count"], 2);
    duel.act(1, fire(2, "cannon", "H7")).await;
    duel.act(0, fire(2, "bomber", "E6")).await;
    let intercepted = json!({"weapon": "bomber", "at": "E6", "intercepted": true, "impacts": []});
    assert_eq!(duel.latest().await["strikes"][0]["shots"][0], intercepted);
}
