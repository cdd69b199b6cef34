//! Two players at one device.

use crate::support::*;

on_every_backend!(
    pass_and_play_stops_the_clock_for_each_hand_over,
    pass_and_play_gives_each_salvo_seat_a_clock_of_its_own,
);

/// A pass-and-play match, and the socket that holds both of its seats.
struct Device {
    socket: Socket,
    id: String,
}

impl Device {
    async fn start(world: &World, rules: Value) -> Device {
        let mut socket = world.guest().await;
        let id = socket.start(json!({"type": "local_start", "rules": rules, "first": 0})).await;
        assert_eq!(socket.outcome(json!({"type": "ready", "match": id})).await, "bad_request");
        let mut device = Device { socket, id };
        device.seal().await;
        device
    }

    async fn seal(&mut self) -> Value {
        let ready = json!({"type": "ready", "layout": {"ships": [{"at": "A1", "len": 2, "dir": "across"}]}});
        self.act(0, ready.clone()).await;
        self.act(1, ready).await
    }

    /// The match's latest event, or the refusal's code.
    async fn act(&mut self, seat: usize, mut command: Value) -> Value {
        command["match"] = json!(self.id);
        command["seat"] = json!(seat);
        let reply = self.socket.call(command).await;
        match reply["seq"].as_u64() {
            Some(seq) => self.socket.event(&self.id, seq).await,
            None => reply["code"].clone(),
        }
    }

    async fn take_seat(&mut self, seat: usize) -> Value {
        self.act(seat, json!({"type": "take_seat"})).await
    }

    async fn fire(&mut self, seat: usize, step: u32, at: &str) -> Value {
        self.act(seat, json!({"type": "fire", "step": step, "shots": [{"at": at}]})).await
    }

    async fn verifies(&self, world: &World) -> bool {
        verify(world.http().get(&format!("/matches/{}", self.id)).await.to_string()).await.0 == 0
    }
}

async fn pass_and_play_stops_the_clock_for_each_hand_over(backend: Backend) {
    let mut world = World::start(backend).await;
    let mut device = Device::start(&world, json!({"fleet": [2], "timer": 10})).await;
    assert_eq!(device.take_seat(1).await, "not_your_turn");
    world.advance(3_600);
    assert_eq!(device.take_seat(0).await["next"]["deadline"], world.now() + 10_000);
    assert_eq!(device.fire(0, 0, "A1").await["next"]["deadline"], world.now() + 10_000);
    assert_eq!(device.fire(0, 1, "J9").await.pointer("/next/deadline"), Some(&Value::Null));

    world.restart().await;
    world.advance(3_600);
    device.socket = world.connect(&device.socket.user).await;
    assert_eq!(device.take_seat(1).await["seq"], 8);
    world.advance(10);
    let timed_out = device.socket.event_of(&device.id, "timed_out").await;
    assert_eq!((&timed_out["seats"], &timed_out["next"]["deadline"]), (&json!([1]), &Value::Null));
    device.take_seat(0).await;
    assert_eq!(device.fire(0, 2, "B1").await["winner"], 0);
    assert!(device.verifies(&world).await);

    device.id = device.socket.start(json!({"type": "rematch", "match": device.id})).await;
    assert_eq!(device.socket.event(&device.id, 1).await["mode"], "local");
    assert_eq!(device.seal().await["first"], 1);
}

async fn pass_and_play_gives_each_salvo_seat_a_clock_of_its_own(backend: Backend) {
    let world = World::start(backend).await;
    let mut device = Device::start(&world, json!({"fleet": [2], "timer": 10, "shots": "salvo"})).await;
    device.take_seat(0).await;
    assert_eq!(device.take_seat(1).await, "not_your_turn");
    world.advance(10);
    let timed_out = device.socket.event_of(&device.id, "timed_out").await;
    assert_eq!((&timed_out["seats"], &timed_out["next"]["deadline"]), (&json!([0]), &Value::Null));
    world.advance(3_600);
    assert_eq!(device.take_seat(1).await["next"]["deadline"], world.now() + 10_000);
    assert_eq!(device.fire(1, 0, "A1").await["kind"], "fired");

    device.take_seat(1).await;
    assert_eq!(device.fire(1, 1, "B1").await.pointer("/next/deadline"), Some(&Value::Null));
    device.take_seat(0).await;
    assert_eq!(device.fire(0, 1, "A1").await["winner"], 1);
    assert!(device.verifies(&world).await);
}
