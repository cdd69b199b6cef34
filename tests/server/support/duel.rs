use deepsix_rules::{Board, Layout, Square};
use serde_json::{Value, json};

use super::{Socket, World};

/// Two players in one match, by seat. It peeks at both fleets, so a test chooses who wins.
pub struct Duel {
    pub id: String,
    pub seats: [Socket; 2],
    /// The latest `seq` that a reply has named.
    pub seq: u64,
}

impl Duel {
    /// Two new guests in a room that seat 0 opens.
    pub async fn in_room(world: &World, rules: Value) -> Duel {
        Duel::hosted([world.guest().await, world.guest().await], rules).await
    }

    pub async fn hosted([mut host, mut guest]: [Socket; 2], rules: Value) -> Duel {
        let room = host.ok(json!({"type": "room_create", "rules": rules, "first": 0})).await;
        guest.ok(json!({"type": "room_join", "code": room["code"]})).await;
        Duel::once_paired([host, guest]).await
    }

    /// A battle of days, for sockets that get parked matches.
    pub async fn of_days(mut seats: [Socket; 2], days: u8) -> Duel {
        let other = seats[1].user.clone();
        let challenge = seats[0].challenge(&other, json!({"days": days})).await;
        let id = seats[1].start(json!({"type": "challenge_accept", "challenge": challenge})).await;
        Duel { id, seats, seq: 1 }
    }

    /// Rated if both have accounts.
    pub async fn queued(mut players: [Socket; 2], ruleset: &str) -> Duel {
        let rated = players.iter().all(|player| player.welcome["player"]["guest"] == false);
        for player in &mut players {
            player.ok(json!({"type": "queue_join", "ruleset": ruleset, "rated": rated})).await;
        }
        Duel::once_paired(players).await
    }

    pub async fn once_paired(mut seats: [Socket; 2]) -> Duel {
        let id = seats[0].paired().await;
        assert_eq!(seats[1].paired().await, id);
        if seats[0].event(&id, 1).await["players"][0]["id"] != seats[0].user.id {
            seats.reverse();
        }
        Duel { id, seats, seq: 1 }
    }

    pub fn seat_of(&self, name: &str) -> usize {
        self.seats.iter().position(|seat| seat.user.name == name).unwrap()
    }

    /// A command for this match, with nothing but its type.
    pub fn command(&self, kind: &str) -> Value {
        json!({"type": kind, "match": self.id})
    }

    /// Sends a command that must be accepted.
    pub async fn act(&mut self, seat: usize, mut command: Value) -> Value {
        command["match"] = json!(self.id);
        let reply = self.seats[seat].ok(command).await;
        self.seq = reply["seq"].as_u64().unwrap_or(self.seq);
        reply
    }

    pub async fn outcome(&mut self, seat: usize, mut command: Value) -> String {
        command["match"] = json!(self.id);
        self.seats[seat].outcome(command).await
    }

    pub async fn started(mut self) -> Duel {
        for seat in 0..2 {
            self.act(seat, json!({"type": "ready"})).await;
        }
        self
    }

    /// The event at `seq`, once both seats have it.
    pub async fn latest(&mut self) -> Value {
        self.seats[1].event(&self.id, self.seq).await;
        self.seats[0].event(&self.id, self.seq).await
    }

    /// Waits for an event that no command caused.
    pub async fn next_event(&mut self) -> Value {
        self.seq += 1;
        self.latest().await
    }

    pub async fn layout(&mut self, seat: usize) -> Layout {
        let sealed =
            self.seats[seat].first_event(&self.id, |event| event["kind"] == "sealed" && event["seat"] == seat).await;
        serde_json::from_value(sealed["layout"].clone()).unwrap()
    }

    /// The seat's next `fire`, at ships or at water for as long as there is any.
    pub async fn aim(&mut self, seat: usize, at_ships: bool) -> Value {
        let state = self.latest().await["next"]["seats"][seat].take();
        let enemy = self.layout(1 - seat).await;
        json!({"type": "fire", "match": self.id, "step": state["step"], "shots": aim(self.seats[seat].events(&self.id), seat, &enemy, &state, at_ships)})
    }

    pub async fn fire(&mut self, seat: usize, at_ships: bool) {
        let fire = self.aim(seat, at_ships).await;
        self.act(seat, fire).await;
    }

    /// Makes moves like `B2`, `bomber:B2` and `radar:B2`, each for the seat that owes one.
    pub async fn play(&mut self, moves: &str) {
        for word in moves.split(' ') {
            let seats = self.latest().await["next"]["seats"].take();
            let seat = usize::from(seats[0]["shots"] == 0);
            let step = &seats[seat]["step"];
            let command = match word.split_once(':').unwrap_or(("cannon", word)) {
                ("radar", at) => json!({"type": "radar", "step": step, "at": at}),
                (weapon, at) => json!({"type": "fire", "step": step, "shots": [{"weapon": weapon, "at": at}]}),
            };
            self.act(seat, command).await;
        }
    }

    /// Makes one move that is owed, for `winner`'s good. False once the match has ended.
    pub async fn step(&mut self, winner: usize) -> bool {
        let next = self.latest().await["next"].take();
        let Some(seat) = (0..2).find(|&seat| next["seats"][seat]["shots"].as_u64() > Some(0)) else {
            return false;
        };
        self.fire(seat, seat == winner).await;
        true
    }

    /// Plays on until `winner` has sunk the other's fleet, and returns `ended`.
    pub async fn finish(&mut self, winner: usize) -> Value {
        while self.step(winner).await {}
        self.latest().await
    }

    pub async fn resign(&mut self, seat: usize) -> Value {
        self.act(seat, json!({"type": "resign"})).await;
        self.latest().await
    }

    pub async fn reconnect(&mut self, world: &World) {
        for seat in &mut self.seats {
            *seat = world.connect(&seat.user).await;
        }
    }
}

/// As many shots as `state` asks for, at open squares of `enemy`.
pub fn aim(events: &[Value], seat: usize, enemy: &Layout, state: &Value, at_ships: bool) -> Value {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let strikes: Vec<Value> =
        events.iter().flat_map(|event| list(&event["strikes"])).filter(|strike| strike["seat"] == seat).collect();
    let impacts = strikes
        .iter()
        .flat_map(|strike| list(&strike["shots"]))
        .flat_map(|shot| list(&shot["impacts"]))
        .map(|impact| impact["at"].clone());
    let closed = impacts.chain(strikes.iter().flat_map(|strike| list(&strike["marked"])));
    let closed: Board = closed.map(|at| at.as_str().unwrap().parse::<Square>().unwrap()).collect();
    let mut open: Vec<Square> =
        (Board::full(events[0]["rules"]["grid"].as_u64().unwrap() as u8) - closed).squares().collect();
    open.sort_by_key(|&square| (enemy.ship_squares().contains(square) != at_ships, Some(square) == enemy.mine));
    open.iter().take(state["shots"].as_u64().unwrap() as usize).map(|at| json!({"at": at})).collect()
}
