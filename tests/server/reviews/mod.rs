//! Battles' reviews, and the leads that come of them.

mod leads;
mod routes;

use crate::support::*;

async fn review_of(world: &World, duel: &Duel) -> Value {
    world.http().get(&format!("/matches/{}/analysis", duel.id)).await
}
