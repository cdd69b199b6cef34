//! Offers of a rematch.

use crate::support::*;

on_every_backend!(
    both_offers_start_one_unrated_match_that_the_other_side_opens,
    an_offer_is_withdrawn_by_a_cancel_by_time_and_by_another_activity,
    an_offer_survives_a_restart,
);

async fn ended_duel(world: &World) -> Duel {
    let mut duel = Duel::in_room(world, json!({})).await.started().await;
    duel.resign(0).await;
    duel
}

async fn both_offers_start_one_unrated_match_that_the_other_side_opens(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel =
        Duel::queued([world.account("Ada").await, world.account("Bo").await], "classic").await.started().await;
    let first = duel.latest().await["first"].take();
    let earlier = duel.seats[0].event(&duel.id, 1).await;
    duel.resign(0).await;
    let rematch = duel.command("rematch");
    for _ in 0..2 {
        assert_eq!(duel.seats[1].ok(rematch.clone()).await.get("match"), None);
    }
    for socket in &mut duel.seats {
        assert_eq!(
            socket.pushed("rematch_offered").await,
            json!({"type": "rematch_offered", "match": duel.id, "seat": 1})
        );
    }
    let id = duel.seats[0].start(rematch.clone()).await;

    let mut next = Duel::once_paired(duel.seats).await;
    let created = next.latest().await;
    assert_eq!((&next.id, &created["mode"], &created["rematch_of"]), (&id, &json!("rematch"), &json!(duel.id)));
    assert_eq!((&created["rules"], &created["players"][0]["id"]), (&earlier["rules"], &earlier["players"][0]["id"]));
    let mut next = next.started().await;
    assert_eq!(next.latest().await["first"], 1 - first.as_u64().unwrap());
    assert_eq!(next.resign(1).await["ratings"], Value::Null);
    assert_eq!(next.seats[1].start(rematch).await, id);
    assert!(next.seats[1].transcript.iter().all(|message| message["type"] != "rematch_withdrawn"));
}

async fn an_offer_is_withdrawn_by_a_cancel_by_time_and_by_another_activity(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel = ended_duel(&world).await;
    duel.act(1, json!({"type": "rematch_cancel"})).await;
    for way in ["withdraw", "decline", "wait", "host"] {
        duel.act(0, json!({"type": "rematch"})).await;
        for socket in &mut duel.seats {
            socket.pushed("rematch_offered").await;
        }
        match way {
            "wait" => world.advance(120),
            "host" => drop(duel.seats[1].ok(json!({"type": "room_create"})).await),
            _ => drop(duel.act(usize::from(way == "decline"), json!({"type": "rematch_cancel"})).await),
        }
        for socket in &mut duel.seats {
            assert_eq!(socket.pushed("rematch_withdrawn").await["seat"], 0, "{way}");
        }
    }
    assert_eq!(duel.outcome(0, json!({"type": "rematch"})).await, "busy");
}

async fn an_offer_survives_a_restart(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = ended_duel(&world).await;
    duel.act(0, json!({"type": "rematch"})).await;
    world.restart().await;
    duel.reconnect(&world).await;
    assert_eq!(duel.seats[1].welcome["last_match"], duel.id);
    assert_eq!(duel.seats[1].pushed("rematch_offered").await["seat"], 0);
    assert_eq!(duel.act(1, json!({"type": "rematch"})).await["match"], duel.seats[0].paired().await);
}
