//! Entrants are paired whatever else they are doing.

use super::*;

on_every_backend!(an_untimed_match_is_parked_and_cannot_be_claimed_meanwhile);
on!([sqlite, postgres]: a_ticket_and_a_room_give_way, a_timed_match_is_waited_for_even_in_another_tournament);

async fn a_ticket_and_a_room_give_way(backend: Backend) {
    let world = World::start(backend).await;
    let arena = Held::new(&world, json!({})).await;
    let [mut searcher, mut host] = arena.guests().await;
    assert_eq!(world.activity_of(&host).await, Value::Null);
    searcher.ok(json!({"type": "queue_join", "ruleset": "classic", "rated": false})).await;
    host.ok(json!({"type": "room_create"})).await;
    arena.start().await;
    met(&mut searcher, &mut host).await;
    assert_eq!(world.database.count("SELECT count(*) FROM seeks").await, 0);
}

async fn an_untimed_match_is_parked_and_cannot_be_claimed_meanwhile(backend: Backend) {
    // So that the parked match fills the entrant's allowance.
    let world = World::with(backend, |settings| settings.limits.matches_per_player = 1.try_into().unwrap()).await;
    let arena = Held::new(&world, json!({"rules": {"timer": 60}})).await;
    let [entrant, mut rival] = arena.guests().await;
    let Duel { id: untimed, seats: [mut entrant, mut friend], .. } =
        Duel::hosted([entrant, world.guest().await], json!({})).await.started().await;
    world.advance(10 * MINUTE);
    arena.start().await;
    let battle = started(&mut entrant, &mut rival).await;
    let own = world.http().by(&entrant.user).get("/me/matches").await["matches"].take();
    assert!(own.as_array().unwrap().iter().any(|each| each["id"] == untimed && each["parked"] == true));

    let claim = json!({"type": "claim", "match": untimed});
    let refusal = friend.call(claim.clone()).await;
    assert_eq!(json!([refusal["code"], refusal["reason"]]), json!(["too_early", "opponent_in_tournament"]));
    entrant.ok(arena.leave()).await;
    rival.ok(json!({"type": "resign", "match": battle})).await;
    world.advance(10 * MINUTE - 1);
    assert_eq!(friend.call(claim.clone()).await["retry_after_ms"], 1000);
    world.advance(1);
    friend.ok(claim).await;
}

async fn a_timed_match_is_waited_for_even_in_another_tournament(backend: Backend) {
    let world = World::start(backend).await;
    let cup = Held::new(&world, json!({"format": "knockout"})).await;
    let other_cup = Held::by(&world, &cup.organiser, json!({"format": "knockout"})).await;
    let [mut first, mut second] = cup.guests().await;
    first.ok(other_cup.join()).await;
    second.ok(other_cup.join()).await;
    cup.start().await;
    let id = started(&mut first, &mut second).await;
    other_cup.start().await;
    let waiting = other_cup.once("a wait", |details| details["rounds"][0][0]["deadline"].is_i64()).await;
    assert_eq!(json!([waiting["rounds"][0][0]["deadline"], waiting["matches"]]), json!([world.now() + 900_000, []]));
    second.ok(json!({"type": "resign", "match": id})).await;
    other_cup.beat(&mut second, &mut first).await;
    assert_eq!(other_cup.finished().await["standings"][0]["player"]["id"], second.user.id);
    assert_eq!(cup.finished().await["standings"][0]["player"]["id"], first.user.id);
}
