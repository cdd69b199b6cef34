//! Setting a match aside, and having several.

use super::{accept, casual_in, own_matches, untimed_computer};
use crate::support::*;

on_every_backend!(
    a_parked_match_goes_on_beside_a_ranked_one_and_across_a_restart,
    only_sockets_that_ask_get_a_parked_matchs_pushes,
    only_a_players_live_untimed_match_can_be_parked,
    a_player_has_twenty_matches_at_most,
    a_battle_with_the_computer_can_start_parked_beside_a_search,
);

fn park(id: &str) -> Value {
    json!({"type": "park", "match": id})
}

async fn a_parked_match_goes_on_beside_a_ranked_one_and_across_a_restart(backend: Backend) {
    let mut world = World::start(backend).await;
    let ada = world.account("Ada").await;
    let mut aside = Duel::hosted([ada, world.guest().await], json!({"timer": null})).await.started().await;
    let user = aside.seats[0].user.clone();
    for _ in 0..2 {
        aside.act(0, json!({"type": "park"})).await;
    }
    aside.seats[0].activity(None).await;
    assert_eq!(world.activity_of(&aside.seats[1]).await["match"], aside.id);
    assert_eq!(world.http().by(&user).error("DELETE", "/me", json!({"password": PASSWORD})).await, "409 busy");

    let mut ranked = Duel::queued([world.connect(&user).await, world.account("Bob").await], "classic").await;
    let listed = async |world: &World, socket: &Socket| -> Vec<Value> {
        let brief = |own: &Value| json!([own["id"], own["mode"], own["your_move"], own["parked"]]);
        own_matches(world, socket).await.iter().map(brief).collect()
    };
    aside.fire(0, false).await;
    let expected = [json!([ranked.id, "ranked", true, false]), json!([aside.id, "room", false, true])];
    assert_eq!(listed(&world, &aside.seats[0]).await, expected);
    assert_eq!(listed(&world, &aside.seats[1]).await, [json!([aside.id, "room", true, false])]);
    ranked.resign(0).await;

    world.restart().await;
    aside.seats = [world.connect_for_parked(&user).await, world.connect(&aside.seats[1].user).await];
    assert_eq!(aside.seats[0].welcome["activity"], Value::Null);
    aside.seats[0].ok(casual_in(&["salvo"])).await;
    assert_eq!(aside.finish(0).await["winner"], 0);
    let me = world.http().by(&user).get("/me").await;
    assert_eq!([&me["activity"]["kind"], &me["last_match"]], ["queue", &aside.id]);
    assert_eq!(world.connect(&user).await.welcome["last_match"], ranked.id);
    assert_eq!(world.connect_for_parked(&user).await.welcome["last_match"], aside.id);
    assert_eq!(world.http().by(&user).get("/players/Ada/matches").await["matches"].as_array().unwrap().len(), 2);
    assert!(own_matches(&world, &aside.seats[0]).await.is_empty());
}

async fn only_sockets_that_ask_get_a_parked_matchs_pushes(backend: Backend) {
    let world = World::with(backend, |settings| settings.timing.reconcile = "5ms".parse().unwrap()).await;
    let mut duel = Duel::in_room(&world, json!({"timer": null, "preset": "quick_7"})).await.started().await;
    let (id, user) = (duel.id.clone(), duel.seats[0].user.clone());
    let mut open_before = world.connect(&user).await;
    duel.act(0, json!({"type": "park"})).await;
    open_before.activity(None).await;
    open_before.transcript.clear();

    let mut opened_after = world.connect(&user).await;
    let mut asking = world.connect_for_parked(&user).await;
    asking.event(&id, duel.seq).await;
    let mut watching = world.connect(&user).await;
    watching.ok(duel.command("watch")).await;
    let mut no_longer_watching = world.connect(&user).await;
    for kind in ["watch", "unwatch"] {
        no_longer_watching.ok(duel.command(kind)).await;
    }
    no_longer_watching.transcript.clear();

    // One that gets no pushes may still move.
    let fire = duel.aim(0, false).await;
    duel.seq = opened_after.ok(fire).await["seq"].as_u64().unwrap();
    duel.act(1, json!({"type": "say", "phrase": "oops"})).await;
    duel.finish(1).await;
    let mut watching_late = world.connect(&user).await;
    watching_late.ok(duel.command("watch")).await;
    duel.act(1, json!({"type": "rematch"})).await;
    watching_late.pushed("rematch_offered").await;
    for socket in [&mut duel.seats[0], &mut asking, &mut watching] {
        socket.event_of(&id, "ended").await;
        assert!(socket.events(&id).iter().any(|event| event["layout"].is_object()), "it has the player's own view");
        socket.pushed("said").await;
        socket.pushed("rematch_offered").await;
    }

    // This comes by the same topic, and so after all that did.
    duel.seats[1].challenge(&user, json!({})).await;
    for socket in [&mut open_before, &mut opened_after, &mut no_longer_watching] {
        socket.pushed("challenged").await;
        let of_the_match: Vec<_> = socket.transcript.iter().filter(|message| message["match"] == id).collect();
        assert!(of_the_match.is_empty(), "{of_the_match:?}");
    }
}

async fn only_a_players_live_untimed_match_can_be_parked(backend: Backend) {
    let world = World::start(backend).await;
    let mut timed = Duel::in_room(&world, json!({"timer": 30})).await;
    let mut untimed = Duel::in_room(&world, json!({"timer": null})).await;
    let player = &mut timed.seats[0];
    assert_eq!(player.outcome(park("no such id")).await, "not_found");
    assert_eq!(player.outcome(park(&untimed.id)).await, "not_a_player");
    let refusal = player.call(park(&timed.id)).await;
    assert_eq!([&refusal["code"], &refusal["reason"]], ["wrong_phase", "park_under_timer"]);
    assert_eq!(world.activity_of(player).await["match"], timed.id);
    untimed.resign(0).await;
    assert_eq!(untimed.outcome(0, json!({"type": "park"})).await, "wrong_phase");
}

async fn a_player_has_twenty_matches_at_most(backend: Backend) {
    let world = World::start(backend).await;
    let mut player = world.guest().await;
    let mut other = world.guest().await;
    let start_and_park = async |player: &mut Socket| {
        let id = player.start(untimed_computer()).await;
        player.ok(park(&id)).await;
        id
    };
    for _ in 0..19 {
        start_and_park(&mut player).await;
    }
    let of_days = other.challenge(&player.user, json!({"days": 1})).await;
    player.ok(casual_in(&["classic"])).await;
    assert_eq!(player.outcome(accept(&of_days)).await, "limit_reached", "the ticket keeps the last place");
    player.ok(json!({"type": "queue_leave"})).await;

    let last = start_and_park(&mut player).await;
    assert_eq!(own_matches(&world, &player).await.len(), 20);
    let room = other.ok(json!({"type": "room_create"})).await;
    let join = json!({"type": "room_join", "code": room["code"]});
    for command in [untimed_computer(), casual_in(&["classic"]), json!({"type": "room_create"}), join, accept(&of_days)]
    {
        let refusal = player.call(command).await;
        assert_eq!([&refusal["code"], &refusal["reason"]], ["limit_reached", "too_many_matches"]);
        assert_eq!(refusal["params"]["max"], 20);
    }
    player.ok(json!({"type": "resign", "match": last})).await;
    player.ok(accept(&of_days)).await;
}

async fn a_battle_with_the_computer_can_start_parked_beside_a_search(backend: Backend) {
    let world = World::start(backend).await;
    let mut player = world.parking_guest().await;
    player.ok(casual_in(&["classic"])).await;
    let ticket = world.activity_of(&player).await;
    world.advance(5);
    let start = |timer: Value| json!({"type": "bot_start", "level": "easy", "rules": {"timer": timer}, "parked": true});
    assert_eq!(player.outcome(start(json!(30))).await, "wrong_phase");
    let id = player.start(start(Value::Null)).await;
    player.ok(json!({"type": "ready", "match": id})).await;
    player.event_of(&id, "started").await;
    assert_eq!(world.activity_of(&player).await, ticket);
}
