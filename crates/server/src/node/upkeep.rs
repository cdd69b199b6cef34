//! What must happen even though nobody asks: adopting matches, and ending what is overdue.

use std::sync::Arc;

use super::Node;
use crate::{
    Result,
    lobby::{rematch, rooms, waves},
};

/// Small enough that several nodes share one's matches.
const ADOPTED_AT_A_TIME: u32 = 100;
/// Small enough for one statement's time limit.
const ADOPTED_ALONE_AT_A_TIME: u32 = 2_000;
const SWEEPS_BETWEEN_SLOW_CHORES: u64 = 5;

pub async fn run(node: Arc<Node>) {
    let mut troubles_swept = node.health.troubles();
    for round in 1.. {
        let _ = tokio::time::timeout(node.app.settings.timing.sweep.0, node.health.node_left.notified()).await;
        let troubles = node.health.troubles();
        // A failure has been logged, and the next sweep finds the same work.
        if sweep(&node, troubles != troubles_swept).await.is_ok() {
            troubles_swept = troubles;
        }
        if round % SWEEPS_BETWEEN_SLOW_CHORES == 0 {
            node.app.guards.forget_idle();
            if node.health.has_turn(round / SWEEPS_BETWEEN_SLOW_CHORES) {
                let _ = waves::drop_stranded_tickets(&node).await;
            }
        }
    }
}

async fn sweep(node: &Arc<Node>, after_trouble: bool) -> Result<()> {
    adopt_orphans(node).await?;
    // After trouble, a match may be this node's though the answer that said so was lost.
    let due = node.store.read().await?.matches_to_wake(node.id, node.now(), after_trouble).await?;
    for id in due {
        node.matches.open(node, id);
    }
    rematch::withdraw_expired(node).await?;
    rooms::close_expired(node).await
}

/// A lone server takes every match before it serves. A cluster's node leaves most to its sweep, which shares them.
pub async fn adopt_at_start(node: &Arc<Node>) -> Result<()> {
    let mut total = adopt(node, ADOPTED_AT_A_TIME).await?;
    while node.bus.nats.is_none()
        && let adopted @ 1.. = adopt(node, ADOPTED_ALONE_AT_A_TIME).await?
    {
        total += adopted;
    }
    log_adopted(total);
    node.health.node_left.notify_one();
    Ok(())
}

/// Takes no more until the last are loaded, so that every node gets a share, and an idle one the most.
async fn adopt_orphans(node: &Arc<Node>) -> Result<()> {
    let mut total = 0;
    while let adopted @ 1.. = adopt(node, ADOPTED_AT_A_TIME).await? {
        total += adopted;
        node.matches.loads_begun().await;
    }
    log_adopted(total);
    Ok(())
}

async fn adopt(node: &Arc<Node>, most: u32) -> Result<usize> {
    let adopted = node.store.write().await?.adopt_matches(node.id, node.now(), most).await?;
    for &(id, _) in adopted.iter().filter(|(_, running)| *running) {
        node.matches.open(node, id);
    }
    Ok(adopted.len())
}

fn log_adopted(matches: usize) {
    if matches > 0 {
        tracing::info!(matches, "took over live matches");
    }
}
