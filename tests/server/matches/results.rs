//! What a result changes follows from the match's terms, and from its players as they are when it ends.

use deepsix_protocol::Mode;
use deepsix_referee::record::{self, RecordKind};

use crate::support::*;

on!([sqlite, postgres]:
    a_rating_that_changed_during_a_match_is_not_overwritten,
    both_of_a_players_two_matches_count,
    the_terms_decide_what_a_result_means_and_the_mode_does_not,
);

async fn ranked(world: &World, players: &[User; 2]) -> Duel {
    Duel::queued([world.connect(&players[0]).await, world.connect(&players[1]).await], "classic").await.started().await
}

async fn two_accounts(world: &World) -> [User; 2] {
    [world.http().account("Ada").await, world.http().account("Bo").await]
}

async fn rating_of(world: &World, name: &str) -> Value {
    world.http().get(&format!("/players/{name}")).await["ratings"]["classic"].take()
}

/// Has Bo resign, and returns Ada's change of rating.
async fn ada_wins(duel: &mut Duel) -> Value {
    let ada = duel.seat_of("Ada");
    duel.resign(1 - ada).await["ratings"][ada].take()
}

async fn a_rating_that_changed_during_a_match_is_not_overwritten(backend: Backend) {
    let world = World::start(backend).await;
    let players = two_accounts(&world).await;
    ada_wins(&mut ranked(&world, &players).await).await;
    let mut duel = ranked(&world, &players).await;
    // As a refund would.
    world.database.run("UPDATE ratings SET rating = 1500, deviation = 350, volatility = 0.06, games = 7").await;

    assert_eq!(ada_wins(&mut duel).await, json!({"before": 1500.0, "after": 1662.31}));
    let stored = rating_of(&world, "Ada").await;
    assert_eq!((&stored["rating"], &stored["games"]), (&json!(1662.31), &json!(8)));
}

async fn both_of_a_players_two_matches_count(backend: Backend) {
    let world = World::start(backend).await;
    let players = two_accounts(&world).await;
    let mut set_aside = ranked(&world, &players).await;
    world.database.run("UPDATE participants SET is_activity = FALSE").await;
    let mut current = ranked(&world, &players).await;
    assert_eq!(world.database.count("SELECT count(*) FROM participants").await, 4);

    assert_eq!(ada_wins(&mut set_aside).await, json!({"before": 1500.0, "after": 1662.31}));
    let me = world.http().by(&players[0]).get("/me").await;
    assert_eq!(me["activity"], json!({"kind": "match", "match": current.id}));

    let second = ada_wins(&mut current).await;
    assert_eq!(second["before"], 1662.31);
    let stored = rating_of(&world, "Ada").await;
    assert_eq!((&stored["rating"], &stored["games"]), (&second["after"], &json!(2)));
    assert_eq!(world.http().get("/players/Ada/matches").await["matches"].as_array().unwrap().len(), 2);
    assert_eq!(world.database.count("SELECT count(*) FROM participants").await, 0);
}

async fn the_terms_decide_what_a_result_means_and_the_mode_does_not(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut duel = ranked(&world, &two_accounts(&world).await).await;
    world.stop().await;
    let head: Vec<u8> = world.database.column("SELECT head FROM matches").await.remove(0);
    let mut created = record::decode(&head).next().unwrap().unwrap();
    let RecordKind::Created(setup) = &mut created.kind else { panic!("the first record is not `created`") };
    setup.mode = Mode::Room;
    let head = world.database.bytes(&hex::encode(record::encode(&[created]).unwrap()));
    world.database.run(&format!("UPDATE matches SET mode = 'room', head = {head}")).await;
    world.resume().await;
    duel.reconnect(&world).await;

    assert_eq!(ada_wins(&mut duel).await["after"], 1662.31);
    assert_eq!(rating_of(&world, "Ada").await["rating"], 1662.31);
    assert_eq!(world.http().get("/players/Ada/matches").await["matches"][0]["mode"], "room");
    assert_eq!(admin(&world.database, &["totals"]).await["ended_ranked_matches"], 1);
}
