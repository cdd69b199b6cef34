//! How players find a match.

mod challenges;
mod days;
mod fair_play;
mod follows;
mod house;
mod no_shows;
mod overview;
mod parking;
mod races;
mod ranked;
mod rematch;
mod rooms;
mod searches;
mod seeks;

use crate::support::*;

const DAY: i64 = 86_400;

fn accept(challenge: &Value) -> Value {
    json!({"type": "challenge_accept", "challenge": challenge})
}

fn cancel(challenge: &Value) -> Value {
    json!({"type": "challenge_cancel", "challenge": challenge})
}

fn casual_in(rulesets: &[&str]) -> Value {
    json!({"type": "queue_join", "rulesets": rulesets, "rated": false})
}

fn untimed_computer() -> Value {
    json!({"type": "bot_start", "level": "easy", "rules": {"timer": null}})
}

async fn own_matches(world: &World, socket: &Socket) -> Vec<Value> {
    serde_json::from_value(world.http().by(&socket.user).get("/me/matches").await["matches"].take()).unwrap()
}

/// Returns once a wave has read all the tickets taken so far, and has paired two newer ones.
async fn after_a_wave(world: &World) {
    Duel::queued([world.guest().await, world.guest().await], "advanced").await.resign(0).await;
}
