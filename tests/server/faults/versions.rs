//! Nodes of different versions on one database.

use crate::support::*;

on!([sqlite, postgres]:
    a_match_with_a_newer_record_waits_untouched_for_a_version_that_can_read_it,
    an_ended_match_with_a_newer_record_is_never_shown_in_part,
);
on!([cluster]: each_node_declines_a_newer_match_once_and_one_that_can_read_it_adopts_it);

/// An intact record, number 5, of a kind that doesn't exist yet.
fn newer_record() -> Vec<u8> {
    let mut frame = vec![2, 3, 5, 0, 99];
    frame.extend(crc::Crc::<u16>::new(&crc::CRC_16_IBM_3740).checksum(&frame).to_le_bytes());
    frame
}

/// A started match, and the same match as a newer version has carried it on.
struct Rewritten {
    duel: Duel,
    known: Vec<u8>,
}

impl Rewritten {
    async fn new(world: &mut World, rules: Value) -> Rewritten {
        let duel = Duel::in_room(world, rules).await.started().await;
        world.stop().await;
        let id = world.database.id(&duel.id);
        let known: Vec<u8> =
            world.database.column(&format!("SELECT recent FROM live_matches WHERE id = {id}")).await.remove(0);
        let rewritten = Rewritten { duel, known };
        rewritten.store(world, &[&rewritten.known[..], &newer_record()].concat(), 5).await;
        world.resume().await;
        rewritten
    }

    /// Stands in for a node of the newer version.
    async fn make_readable(&self, world: &World) {
        self.store(world, &self.known, 4).await;
    }

    async fn store(&self, world: &World, records: &[u8], seq: u32) {
        let database = &world.database;
        let records = database.bytes(&hex::encode(records));
        let id = database.id(&self.duel.id);
        database.run(&format!("UPDATE live_matches SET recent = {records}, seq = {seq} WHERE id = {id}")).await;
    }

    async fn column(&self, world: &World, name: &str) -> i64 {
        let id = world.database.id(&self.duel.id);
        world.database.count(&format!("SELECT {name} FROM live_matches WHERE id = {id}")).await
    }
}

async fn declined_by(world: &World, nodes: i64) {
    let declined = async || world.database.count("SELECT count(*) FROM declined_matches").await == nodes;
    eventually("the match to be declined", declined).await;
}

async fn a_match_with_a_newer_record_waits_untouched_for_a_version_that_can_read_it(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut newer = Rewritten::new(&mut world, json!({"preset": "quick_7", "timer": 30})).await;
    declined_by(&world, 1).await;
    let fence = newer.column(&world, "fence").await;
    let id = newer.duel.id.clone();

    let mut player = Socket::open(world.address()).await;
    player.send(json!({"type": "hello", "token": newer.duel.seats[0].user.token})).await;
    assert_eq!((player.closed().await, player.events(&id).len()), (1012, 0));
    assert_eq!(world.guest().await.outcome(json!({"type": "watch", "match": id})).await, "unavailable");
    assert_eq!(world.http().error("GET", &format!("/matches/{id}"), Value::Null).await, "503 unavailable");
    try_admin(&world.database, &["abort", &id]).await.refused(1, &["a newer version"]);

    // Closing an expired room takes a sweep, which would have adopted or woken the match.
    let mut host = world.guest().await;
    host.ok(json!({"type": "room_create"})).await;
    world.advance(2 * 86_400);
    host.activity(None).await;
    assert_eq!((newer.column(&world, "fence").await, newer.column(&world, "seq").await), (fence, 5));

    world.stop().await;
    newer.make_readable(&world).await;
    world.resume().await;
    newer.duel.reconnect(&world).await;
    assert_eq!(newer.duel.next_event().await["kind"], "resumed");
    assert_eq!(newer.duel.finish(0).await["reason"], "sunk");
}

async fn each_node_declines_a_newer_match_once_and_one_that_can_read_it_adopts_it(backend: Backend) {
    let mut world = World::start(backend).await;
    // With no clock it is read only when it is due, and so would be aborted as idle.
    let mut newer = Rewritten::new(&mut world, json!({"preset": "quick_7", "timer": null})).await;
    world.advance(2 * 86_400);
    declined_by(&world, 2).await;
    assert_eq!(newer.column(&world, "seq").await, 5);

    newer.make_readable(&world).await;
    world.database.run("DELETE FROM declined_matches WHERE node = (SELECT node FROM declined_matches LIMIT 1)").await;
    newer.duel.reconnect(&world).await;
    assert_eq!(newer.duel.next_event().await["cause"], "idle");
}

async fn an_ended_match_with_a_newer_record_is_never_shown_in_part(backend: Backend) {
    let world = World::start(backend).await;
    let mut duel =
        Duel::queued([world.account("Ada").await, world.account("Bo").await], "classic").await.started().await;
    duel.resign(0).await;
    world
        .database
        .run(&format!("UPDATE matches SET tail = {}", world.database.bytes(&hex::encode(newer_record()))))
        .await;

    for path in [&format!("/matches/{}", duel.id), "/players/Ada/matches"] {
        assert_eq!(world.http().error("GET", path, Value::Null).await, "503 unavailable");
    }
    assert_eq!(duel.outcome(0, json!({"type": "rematch"})).await, "unavailable");
}
