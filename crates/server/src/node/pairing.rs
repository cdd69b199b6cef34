//! Runs the lobby's waves, and has each pair's match started by the part whose queue it came from.

use std::sync::Arc;

use deepsix_protocol::WEEKLY_RULESET;
use futures_util::{StreamExt, stream};

use crate::{
    base::{Clock, health::Health, settings::Period},
    contests::Contests,
    lobby::{Lobby, Pair, Wave},
};

const MATCHES_STARTED_AT_ONCE: usize = 3;

pub async fn run(lobby: Lobby, contests: Contests, health: Arc<Health>, period: Period) {
    let wall_clock = Clock::system();
    let period_ms = period.milliseconds();
    loop {
        // Waves fall in the middle of slots of the wall clock, and the nodes take the slots in turn.
        let slot = (wall_clock.now() + period_ms / 2) / period_ms;
        wall_clock.sleep_until(slot * period_ms + (period_ms + 1) / 2).await;
        if !health.has_turn(slot as u64) {
            continue;
        }
        // A failure has been logged, and the next wave finds the same tickets.
        let Wave { pairs, for_the_house } = lobby.find_wave().await.unwrap_or_default();
        stream::iter(pairs).for_each_concurrent(MATCHES_STARTED_AT_ONCE, |pair| start(&lobby, &contests, pair)).await;
        let meet_the_house = async |bot| drop(lobby.start_against_the_house(&bot).await);
        stream::iter(for_the_house).for_each_concurrent(MATCHES_STARTED_AT_ONCE, meet_the_house).await;
    }
}

async fn start(lobby: &Lobby, contests: &Contests, pair: Pair) {
    let _ = match &*pair.ruleset {
        WEEKLY_RULESET => contests.start_weekly(&pair).await,
        _ => lobby.start_ranked_or_casual(&pair).await,
    };
}
