//! Arenas and knockouts.

mod arenas;
mod cheats;
mod keeping;
mod knockouts;
mod organising;
mod summoning;

use deepsix_protocol::Role;

use crate::support::*;

const MINUTE: i64 = 60;
const DAY: i64 = 86_400;

/// A tournament, and its organiser.
struct Held<'a> {
    world: &'a World,
    organiser: User,
    id: String,
    path: String,
    /// As it was made.
    made: Value,
}

impl<'a> Held<'a> {
    /// By a new moderator, if the form asks for what only they may.
    async fn new(world: &'a World, form: Value) -> Held<'a> {
        let organiser = match form.get("rated").or(form.get("listed")) {
            Some(_) => world.staff("Organiser", Role::Moderator).await,
            None => world.http().account("Organiser").await,
        };
        Held::by(world, &organiser, form).await
    }

    async fn by(world: &'a World, organiser: &User, form: Value) -> Held<'a> {
        let (status, mut answer) =
            world.http().by(organiser).call("POST", "/tournaments", completed(world, form)).await;
        assert_eq!(status, 201, "{answer}");
        Held::found(world, organiser, answer["tournament"].take())
    }

    fn found(world: &'a World, organiser: &User, made: Value) -> Held<'a> {
        let id = made["id"].as_str().unwrap().to_owned();
        Held { world, organiser: organiser.clone(), path: format!("/tournaments/{id}"), id, made }
    }

    fn join(&self) -> Value {
        json!({"type": "tournament_join", "tournament": self.id})
    }

    fn leave(&self) -> Value {
        json!({"type": "tournament_leave", "tournament": self.id})
    }

    /// New guests, who are seeded in this order.
    async fn guests<const COUNT: usize>(&self) -> [Socket; COUNT] {
        let mut guests = Vec::new();
        for _ in 0..COUNT {
            guests.push(self.entered(self.world.guest().await).await);
        }
        guests.try_into().ok().unwrap()
    }

    async fn account(&self, name: &str) -> Socket {
        self.entered(self.world.account(name).await).await
    }

    async fn entered(&self, mut socket: Socket) -> Socket {
        socket.ok(self.join()).await;
        socket
    }

    async fn order(&self, method: &str, rest: &str) -> Value {
        self.world.http().by(&self.organiser).ok(method, &format!("{}{rest}", self.path), Value::Null).await
    }

    async fn start(&self) {
        assert_eq!(self.order("POST", "/start").await["tournament"]["state"], "running");
    }

    async fn details(&self) -> Value {
        self.world.http().get(&self.path).await
    }

    /// The first reading of it that fits.
    async fn once(&self, what: &str, fits: impl Fn(&Value) -> bool) -> Value {
        let mut details = Value::Null;
        eventually(what, async || {
            details = self.details().await;
            fits(&details)
        })
        .await;
        details
    }

    async fn finished(&self) -> Value {
        self.once("the finish", |details| details["tournament"]["state"] == "finished").await
    }

    async fn counted(&self, id: &str) -> Value {
        self.once("a result to count", |details| items(&details["standings"]).iter().all(|line| line["match"] != id))
            .await
    }

    /// Waits for the two to be paired, has the second resign once the battle has started, and lets it count.
    async fn beat(&self, winner: &mut Socket, loser: &mut Socket) -> String {
        let id = started(winner, loser).await;
        loser.ok(json!({"type": "resign", "match": id})).await;
        self.counted(&id).await;
        id
    }

    /// Each line's rank, name, points and games.
    async fn table(&self) -> Value {
        let line = |each: &Value| json!([each["rank"], each["player"]["name"], each["points"], each["games"]]);
        self.details().await["standings"].as_array().unwrap().iter().map(line).collect()
    }

    /// Oldest first.
    async fn matches(&self) -> Vec<Value> {
        let mut matches = self.world.http().all_pages(&format!("{}/matches?limit=7", self.path), "matches").await;
        matches.reverse();
        matches
    }
}

/// It starts in an hour, unless the form says otherwise.
fn completed(world: &World, form: Value) -> Value {
    let mut whole = json!({"name": "Friday Cup", "format": "arena", "starts": world.now() + 3_600_000});
    whole.as_object_mut().unwrap().extend(form.as_object().unwrap().clone());
    whole
}

/// Waits for the two to be given a match together.
async fn met(one: &mut Socket, other: &mut Socket) -> String {
    let id = one.paired().await;
    assert_eq!(other.paired().await, id);
    id
}

async fn started(one: &mut Socket, other: &mut Socket) -> String {
    let id = met(one, other).await;
    for socket in [one, other] {
        socket.ok(json!({"type": "ready", "match": id})).await;
    }
    id
}

/// Waits for the push with that state and status.
async fn told(socket: &mut Socket, state: &str, status: &str) -> Value {
    let fits = |push: &Value| push["tournament"]["state"] == state && push["status"] == status;
    socket.take(&format!("to be {status} in a {state} tournament"), fits).await
}

/// The reason of a command's refusal.
async fn refused(socket: &mut Socket, command: Value) -> Value {
    socket.call(command).await["reason"].take()
}

/// Returns once a whole round of the server's has passed over its tournaments, so that a test can see what it didn't do.
async fn a_round_has_passed(world: &World, organiser: &User) {
    // A knockout with nobody in it is cancelled when its time comes. In a cluster each has its own node.
    for _ in 0..if world.settings.nats.url.is_some() { 8 } else { 2 } {
        let empty = Held::by(world, organiser, json!({"format": "knockout", "starts": world.now()})).await;
        empty.once("its cancelling", |details| details["tournament"]["state"] == "cancelled").await;
    }
}
