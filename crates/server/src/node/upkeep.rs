//! What must happen even though nobody asks: adopting matches, and ending what is overdue.

use std::sync::Arc;

use super::{Node, adoption};
use crate::{
    Result,
    lobby::{rematch, rooms, waves},
};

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
    adoption::adopt_orphans(node).await?;
    // After trouble, a match may be this node's though the answer that said so was lost.
    let due = node.store.read().await?.matches_to_wake(node.id, node.now(), after_trouble).await?;
    for id in due {
        node.matches.open(node, id);
    }
    rematch::withdraw_expired(node).await?;
    rooms::close_expired(node).await
}
