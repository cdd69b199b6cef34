//! What must happen even though nobody asks: adopting matches, and ending what is overdue.

use std::sync::Arc;

use super::Node;
use crate::{api::Services, base::Result};

const SWEEPS_BETWEEN_SLOW_CHORES: u64 = 5;

pub async fn run(node: Arc<Node>) {
    let Node { process, health, services, .. } = &*node;
    let mut clock_steps = process.clock.steps();
    let mut clock_offset = process.clock.offset();
    for round in 1.. {
        let _ = tokio::time::timeout(process.settings.timing.sweep.0, health.node_left.notified()).await;
        if std::mem::replace(&mut clock_steps, process.clock.steps()) != clock_steps {
            services.matches.rouse_all();
        }
        let offset = process.clock.offset();
        if offset >= clock_offset || services.lobby.follow_step_back(clock_offset - offset).await.is_ok() {
            clock_offset = offset;
        }
        // A failure has been logged, and the next sweep finds the same work.
        let _ = sweep(services).await;
        if round % SWEEPS_BETWEEN_SLOW_CHORES == 0 {
            process.rates.forget_idle();
            if health.has_turn(round / SWEEPS_BETWEEN_SLOW_CHORES) {
                let _ = services.lobby.drop_stranded_tickets().await;
            }
        }
    }
}

async fn sweep(Services { matches, lobby, moderation, .. }: &Services) -> Result<()> {
    matches.adopt_orphans().await?;
    matches.wake_due().await?;
    lobby.withdraw_expired_offers().await?;
    lobby.close_expired_challenges().await?;
    lobby.close_expired_rooms().await?;
    Ok(moderation.lift_ended_bans().await?)
}
