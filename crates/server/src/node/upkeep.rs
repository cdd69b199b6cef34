//! What must happen even though nobody asks: adopting matches, and ending what is overdue.

use std::sync::Arc;

use super::Node;
use crate::{api::Services, base::Result};

const SWEEPS_BETWEEN_SLOW_CHORES: u64 = 5;

pub async fn run(node: Arc<Node>) {
    let Node { process, health, services, .. } = &*node;
    let mut troubles_swept = health.troubles();
    for round in 1.. {
        let _ = tokio::time::timeout(process.settings.timing.sweep.0, health.node_left.notified()).await;
        let troubles = health.troubles();
        // A failure has been logged, and the next sweep finds the same work.
        if sweep(services, troubles != troubles_swept).await.is_ok() {
            troubles_swept = troubles;
        }
        if round % SWEEPS_BETWEEN_SLOW_CHORES == 0 {
            process.rates.forget_idle();
            if health.has_turn(round / SWEEPS_BETWEEN_SLOW_CHORES) {
                let _ = services.lobby.drop_stranded_tickets().await;
            }
        }
    }
}

async fn sweep(Services { matches, lobby, .. }: &Services, after_trouble: bool) -> Result<()> {
    matches.adopt_orphans().await?;
    // After trouble, a match may be this node's though the answer that said so was lost.
    matches.wake_due(after_trouble).await?;
    lobby.withdraw_expired_offers().await?;
    lobby.close_expired_rooms().await
}
