//! A player may have several seeks, and only one activity.

use sqlx::{Connection, PgConnection};

use crate::support::*;

on_every_backend!(a_player_holds_several_offers_until_they_take_up_an_activity);
on!([postgres]: one_who_waited_for_a_players_lock_sees_what_its_holder_did);

async fn a_player_holds_several_offers_until_they_take_up_an_activity(backend: Backend) {
    let world = World::start(backend).await;
    let user = world.http().guest().await;
    let mut duels = Vec::new();
    for _ in 0..2 {
        let mut duel = Duel::hosted([world.connect(&user).await, world.guest().await], json!({})).await.started().await;
        duel.resign(0).await;
        duels.push(duel);
    }
    for duel in &mut duels {
        duel.act(0, json!({"type": "rematch"})).await;
        assert_eq!(duel.seats[1].pushed("rematch_offered").await["match"], duel.id);
    }
    assert_eq!(world.http().by(&user).get("/me").await["activity"], Value::Null);
    assert_eq!(world.database.count("SELECT count(*) FROM seeks").await, 2);

    world.connect(&user).await.ok(json!({"type": "room_create"})).await;
    for duel in &mut duels {
        assert_eq!(duel.seats[1].pushed("rematch_withdrawn").await["match"], duel.id);
    }
    assert_eq!(world.database.count("SELECT count(*) FROM seeks").await, 1);
}

async fn one_who_waited_for_a_players_lock_sees_what_its_holder_did(backend: Backend) {
    let world = World::start(backend).await;
    let user = world.http().guest().await;
    let mut holder = PgConnection::connect(&world.database.url).await.unwrap();
    sqlx::raw_sql("BEGIN; SELECT FROM player_states FOR UPDATE").execute(&mut holder).await.unwrap();

    // Both begin to read the player before either has changed anything.
    let mut tabs = [world.connect(&user).await, world.connect(&user).await];
    let room = tabs[0].send(json!({"type": "room_create"})).await;
    let battle = tabs[1].send(json!({"type": "local_start"})).await;
    let waiting =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    eventually("both to wait for the lock", async || world.database.count(waiting).await == 2).await;
    holder.close().await.unwrap();

    let replies = [tabs[0].reply(room).await, tabs[1].reply(battle).await];
    let mut outcomes =
        replies.each_ref().map(|reply| if reply["type"] == "ok" { "ok" } else { reply["code"].as_str().unwrap() });
    outcomes.sort_unstable();
    assert_eq!(outcomes, ["busy", "ok"]);
}
