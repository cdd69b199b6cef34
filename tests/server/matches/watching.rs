//! Spectators, presence, several sockets, phrases, and what nobody else may see.

use crate::support::*;

on_every_backend!(
    no_layout_salt_or_locked_shot_reaches_an_opponent_or_a_spectator,
    a_spectator_catches_up_from_where_it_asks_and_can_leave,
    all_of_a_players_sockets_get_the_same_events,
    presence_follows_the_last_socket,
    phrases_reach_both_players_and_are_not_stored,
);

async fn no_layout_salt_or_locked_shot_reaches_an_opponent_or_a_spectator(backend: Backend) {
    let mut world = World::start(backend).await;
    let players = [world.account("Ada").await, world.account("Bo").await];
    let mut duel = Duel::hosted(players, json!({"preset": "salvo", "advanced": true, "fleet": [3, 2]})).await;
    let mut spectator = world.guest().await;
    spectator.ok(duel.command("watch")).await;
    // Seat 0's secrets lie on squares that nothing else names.
    let ships = json!([{"at": "G7", "len": 3, "dir": "down"}, {"at": "I9", "len": 2, "dir": "across"}]);
    duel.act(0, json!({"type": "ready", "layout": {"ships": ships, "mine": "H4", "aa": 7}})).await;
    let ships = json!([{"at": "A1", "len": 3, "dir": "down"}, {"at": "C1", "len": 2, "dir": "down"}]);
    duel.act(1, json!({"type": "ready", "layout": {"ships": ships}})).await;
    duel.act(0, json!({"type": "fire", "step": 0, "shots": [{"at": "F6"}, {"at": "E8"}]})).await;
    duel.latest().await;
    spectator.event(&duel.id, duel.seq).await;
    let salt = duel.seats[0].event(&duel.id, 2).await["salt"].to_string();
    let secrets = [&salt, "\"G7\"", "\"I9\"", "\"H4\"", "\"aa\"", "\"F6\"", "\"E8\""];
    let leaks = |seen: &[Value]| secrets.iter().filter(|secret| json!(seen).to_string().contains(**secret)).count();
    assert_eq!(leaks(&duel.seats[0].transcript), secrets.len(), "the search must be able to find each secret");

    // Live, then caught up from the store after a restart.
    let mut seen = [duel.seats[1].transcript.clone(), spectator.transcript.clone()].concat();
    world.restart().await;
    for user in [&duel.seats[1].user, &spectator.user] {
        let mut socket = world.connect(user).await;
        socket.ok(duel.command("watch")).await;
        socket.event_of(&duel.id, "resumed").await;
        socket.call(json!({"type": "ready", "match": duel.id, "seat": 0})).await;
        socket.call(json!({"type": "fire", "match": duel.id, "step": 0, "shots": []})).await;
        seen.extend(socket.transcript);
        for path in ["/me", "/players/Ada", "/players/Ada/matches", &format!("/matches/{}", duel.id)] {
            seen.extend([world.http().by(user).get(path).await, world.http().by(&duel.seats[0].user).get(path).await]);
        }
    }
    assert_eq!(leaks(&seen), 0);

    // The end reveals the fleets, but not shots that never landed.
    duel.reconnect(&world).await;
    duel.resign(1).await;
    assert_eq!(leaks(&[world.http().get(&format!("/matches/{}", duel.id)).await]), secrets.len() - 2);
}

async fn a_spectator_catches_up_from_where_it_asks_and_can_leave(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = Duel::in_room(&world, json!({"preset": "quick_7"})).await.started().await;
    let mut early = world.guest().await;
    let mut late = world.guest().await;
    let mut leaver = world.guest().await;
    assert_eq!(early.ok(duel.command("watch")).await["seq"], 4);
    assert_eq!(early.pushed("presence").await["online"], json!([true, true]));
    assert_eq!(world.http().by(&early.user).get("/me").await["activity"], Value::Null);
    late.ok(json!({"type": "watch", "match": duel.id, "after": 3})).await;
    leaver.ok(duel.command("watch")).await;
    leaver.ok(duel.command("unwatch")).await;
    duel.act(0, json!({"type": "unwatch"})).await;

    duel.finish(0).await;
    let replay = world.http().get(&format!("/matches/{}", duel.id)).await["events"].take();
    for (spectator, skipped) in [(&mut early, 0), (&mut late, 3)] {
        spectator.event(&duel.id, duel.seq).await;
        assert_eq!(spectator.events(&duel.id), &replay.as_array().unwrap()[skipped..]);
    }
    leaver.ok(json!({"type": "ping"})).await;
    assert_eq!(leaver.events(&duel.id).len(), 4);
    assert_eq!(leaver.ok(json!({"type": "watch", "match": duel.id, "after": 4})).await["seq"], duel.seq);
    assert_eq!(json!(leaver.events(&duel.id)), replay);
    assert_eq!(leaver.outcome(json!({"type": "watch", "match": "junk"})).await, "not_found");
}

async fn all_of_a_players_sockets_get_the_same_events(backend: Backend) {
    let world = World::start(backend).await;
    let players = [world.guest().await, world.guest().await];
    let mut tabs = vec![world.connect(&players[0].user).await];
    let mut duel = Duel::hosted(players, json!({"preset": "quick_7", "shots": "salvo_3"})).await.started().await;
    duel.fire(0, true).await;
    tabs.push(world.connect(&duel.seats[0].user).await);
    assert_eq!(tabs[1].welcome["activity"], json!({"kind": "match", "match": duel.id}));
    assert_eq!((&tabs[1].welcome["seq"], &tabs[1].welcome["now"]), (&json!(5), &json!(world.now())));
    duel.finish(0).await;
    for tab in &mut tabs {
        tab.event(&duel.id, duel.seq).await;
        assert_eq!(tab.events(&duel.id), duel.seats[0].events(&duel.id));
        tab.activity(None).await;
    }
}

async fn presence_follows_the_last_socket(backend: Backend) {
    let world = World::start(backend).await;
    let duel = Duel::in_room(&world, json!({})).await;
    let mut spectator = world.guest().await;
    spectator.ok(duel.command("watch")).await;
    let [stayer, leaver] = duel.seats;
    let mut viewers = [stayer, spectator];
    let user = leaver.user.clone();
    let mut see = async |online: [bool; 2]| {
        for viewer in &mut viewers {
            assert_eq!(viewer.pushed("presence").await["online"], json!(online));
        }
    };
    see([true, true]).await;
    drop(leaver);
    see([true, false]).await;
    let _back = world.connect(&user).await;
    see([true, true]).await;
}

async fn phrases_reach_both_players_and_are_not_stored(backend: Backend) {
    let world = World::with(backend, |settings| settings.no_rate_limits = false).await;
    let mut duel = Duel::in_room(&world, json!({})).await;
    let say = json!({"type": "say", "match": duel.id, "phrase": "good_luck"});
    assert_eq!(world.guest().await.outcome(say.clone()).await, "not_a_player");
    for _ in 0..5 {
        duel.act(1, say.clone()).await;
    }
    assert_eq!(duel.outcome(1, say).await, "rate_limited");
    for socket in &mut duel.seats {
        assert_eq!(
            socket.pushed("said").await,
            json!({"type": "said", "match": duel.id, "seat": 1, "phrase": "good_luck"})
        );
    }
    assert_eq!(duel.resign(0).await["seq"], 2);
}
