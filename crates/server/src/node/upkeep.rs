//! What must happen even though nobody asks: adopting matches, and ending what is overdue.

use std::sync::Arc;

use super::Node;
use crate::{
    Result,
    lobby::{rematch, rooms, waves},
};

/// Small enough that several nodes share one's matches.
const ADOPTED_AT_A_TIME: u32 = 100;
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

pub async fn adopt_orphans(node: &Arc<Node>) -> Result<()> {
    let mut total = 0;
    loop {
        let adopted = node.store.write().await?.adopt_matches(node.id, node.now(), ADOPTED_AT_A_TIME).await?;
        if adopted.is_empty() {
            break;
        }
        total += adopted.len();
        for (id, _) in adopted.into_iter().filter(|(_, running)| *running) {
            node.matches.open(node, id);
        }
    }
    if total > 0 {
        tracing::info!(matches = total, "took over live matches");
    }
    Ok(())
}
