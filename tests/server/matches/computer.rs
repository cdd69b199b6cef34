//! `bot_start`.

use deepsix_protocol::{EndReason, Level, command::BotStart};
use deepsix_rules::Seat;

use crate::support::{client_player::*, *};

on_every_backend!(the_computer_plays_on_after_a_restart, a_move_that_it_owed_at_a_restart_is_made_with_nobody_there);
on!([sqlite]: every_level_finishes_under_presets_and_custom_rules, a_bad_request_starts_nothing);
on!([sqlite, postgres]: a_player_opens_their_first_three_battles_and_aborts_do_not_count);

fn battle(level: Level, spec: Value) -> BotStart {
    let mut battle = BotStart::new(level);
    battle.rules = rules(spec);
    battle
}

async fn every_level_finishes_under_presets_and_custom_rules(backend: Backend) {
    let world = World::start(backend).await;
    let mut session = session(world.address(), &world.http().guest().await).await;
    for &level in Level::ALL {
        for spec in [
            json!({"preset": "salvo"}),
            json!({"preset": "quick_7", "advanced": true}),
            json!({"grid": 7, "fleet": [6, 3, 1, 1], "shots": "volley", "touching": false, "fog": true, "wrecks": "named"}),
        ] {
            let asked = rules(spec.clone()).unwrap().resolve().unwrap();
            let id = start(&mut session, battle(level, spec)).await;
            let view = play_out(&mut session, id).await;
            let computer = view.player(Seat::One);
            assert_eq!((view.rules(), computer.level, computer.player.bot), (&asked, Some(level), true));
            let ending = view.ending().unwrap();
            assert!(matches!(ending.reason, EndReason::Sunk | EndReason::Draw), "{level}: {ending:?}");
            assert_eq!(ending.ratings, None);
        }
    }
}

async fn a_bad_request_starts_nothing(backend: Backend) {
    let world = World::start(backend).await;
    let mut socket = world.guest().await;
    for (command, outcome) in [
        (json!({"type": "bot_start"}), "bad_request"),
        (json!({"type": "bot_start", "level": "expert"}), "bad_request"),
        (json!({"type": "bot_start", "level": "hard", "rules": {"grid": 7, "fleet": vec![6; 9]}}), "bad_rules"),
        (json!({"type": "bot_start", "level": "hard"}), "ok"),
        (json!({"type": "bot_start", "level": "easy"}), "busy"),
    ] {
        assert_eq!(socket.outcome(command.clone()).await, outcome, "{command}");
    }
}

async fn the_computer_plays_on_after_a_restart(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut games = Vec::new();
    for &level in Level::ALL {
        let user = world.http().guest().await;
        let mut session = session(world.address(), &user).await;
        // Eleven squares take eleven turns to sink, and a square fired at twice would be refused.
        let id =
            start(&mut session, battle(level, json!({"preset": "quick_7", "shots": "one_shot", "timer": 30}))).await;
        make_moves(&mut session, id, 10).await;
        games.push((user, id));
    }
    world.restart().await;
    for (user, id) in games {
        let view = play_out(&mut session(world.address(), &user).await, id).await;
        assert_eq!(view.ending().unwrap().reason, EndReason::Sunk);
    }
}

async fn a_move_that_it_owed_at_a_restart_is_made_with_nobody_there(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut socket = world.guest().await;
    let id = socket.start(json!({"type": "bot_start", "level": "hard", "rules": {"shots": "one_shot"}})).await;
    socket.ok(json!({"type": "ready", "match": id})).await;
    socket.event_of(&id, "started").await;
    socket.ok(json!({"type": "fire", "match": id, "step": 0, "shots": [{"at": "A1"}]})).await;
    socket.event(&id, 6).await;
    world.stop().await;
    // As if the server had died before the computer's shot was stored.
    let mut records = world.database.recent_records(&id).await;
    assert_eq!(records.pop().unwrap().seq, 6);
    world.database.set_recent_records(&id, &records).await;
    world.database.run("UPDATE live_matches SET running = TRUE").await;

    world.resume().await;
    let replay = async || world.http().get(&format!("/matches/{id}")).await;
    eventually("the computer's shot", async || replay().await["events"][5]["strikes"][0]["seat"] == 1).await;
}

async fn a_player_opens_their_first_three_battles_and_aborts_do_not_count(backend: Backend) {
    let world = World::start(backend).await;
    let opener = async |socket: &mut Socket, fights: bool| {
        let id = socket.start(json!({"type": "bot_start", "level": "easy"})).await;
        let mut first = Value::Null;
        if fights {
            socket.ok(json!({"type": "ready", "match": id})).await;
            first = socket.event_of(&id, "started").await["first"].take();
        }
        socket.ok(json!({"type": "resign", "match": id})).await;
        first
    };
    for _ in 0..3 {
        let mut socket = world.guest().await;
        for fights in [false, false, false, true, true, true] {
            assert_eq!(opener(&mut socket, fights).await, json!(fights.then_some(0)));
        }
        within("the computer to win a toss", async { while opener(&mut socket, true).await == 0 {} }).await;
    }
}
