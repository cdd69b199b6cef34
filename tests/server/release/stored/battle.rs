//! Plays on in any kind of match, from whatever state it is in.

use deepsix_rules::Layout;

use crate::support::*;

pub struct Battle {
    pub id: String,
    /// By seat. The computer, in seat 1, has none.
    pub sockets: Vec<Socket>,
    computers_fleet: Option<Layout>,
    seq: u64,
}

impl Battle {
    /// Connects each of `users`, by seat, to the match that they are in.
    pub async fn rejoin(world: &World, id: &str, users: &[User], computers_fleet: Option<Layout>) -> Battle {
        let mut sockets = Vec::new();
        let mut seq = 0;
        for user in users {
            let mut socket = world.connect(user).await;
            assert_eq!(socket.welcome["activity"]["match"], id);
            seq = socket.welcome["seq"].as_u64().unwrap();
            socket.event(id, seq).await;
            sockets.push(socket);
        }
        Battle { id: id.into(), sockets, computers_fleet, seq }
    }

    pub async fn act(&mut self, seat: usize, mut command: Value) {
        command["match"] = json!(self.id);
        command["seat"] = json!(seat);
        self.seq = self.sockets[seat].ok(command).await["seq"].as_u64().unwrap();
    }

    pub async fn seal_the_rest(&mut self) {
        for seat in 0..self.sockets.len() {
            if !self.sockets[seat].events(&self.id).iter().any(|event| is_seal_of(seat, event)) {
                self.act(seat, json!({"type": "ready"})).await;
            }
        }
    }

    /// Waits until a person owes shots, and returns their seat and its state. `None` once the match has ended.
    pub async fn next_turn(&mut self) -> Option<(usize, Value)> {
        loop {
            let mut latest = Value::Null;
            for socket in &mut self.sockets {
                latest = socket.event(&self.id, self.seq).await;
            }
            if latest["kind"] == "ended" {
                return None;
            }
            let states = &latest["next"]["seats"];
            if let Some(seat) = (0..self.sockets.len()).find(|&seat| states[seat]["shots"].as_u64() > Some(0)) {
                return Some((seat, states[seat].clone()));
            }
            self.seq += 1;
        }
    }

    pub async fn fire(&mut self, seat: usize, state: &Value, at_ships: bool) {
        let enemy = self.fleet(1 - seat).await;
        let shots = aim(self.sockets[seat].events(&self.id), seat, &enemy, state, at_ships);
        self.act(seat, json!({"type": "fire", "step": state["step"], "shots": shots})).await;
    }

    /// Seat 0 never misses, and so the result is the same on every run.
    pub async fn win_for_seat_0(mut self) {
        self.seal_the_rest().await;
        while let Some((seat, state)) = self.next_turn().await {
            self.fire(seat, &state, seat == 0).await;
        }
        let ended = self.sockets[0].event(&self.id, self.seq).await;
        assert_eq!(json!([ended["winner"], ended["reason"]]), json!([0, "sunk"]), "{}", self.id);
    }

    async fn fleet(&mut self, seat: usize) -> Layout {
        let Some(socket) = self.sockets.get_mut(seat) else {
            return self.computers_fleet.clone().unwrap();
        };
        let mut sealed = socket.first_event(&self.id, |event| is_seal_of(seat, event)).await;
        serde_json::from_value(sealed["layout"].take()).unwrap()
    }
}

fn is_seal_of(seat: usize, event: &Value) -> bool {
    event["kind"] == "sealed" && event["seat"] == seat
}
