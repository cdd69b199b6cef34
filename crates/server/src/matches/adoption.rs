//! Taking on the matches of nodes that have no lease.

use std::{sync::Arc, time::Duration};

use super::{Matches, actor::Start};
use crate::base::Result;

const BATCH: u32 = 200;
/// Leaves matches for the nodes that learn of a loss a heartbeat later.
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(25);

impl Matches {
    /// A lone server takes every match before it serves. A cluster's node leaves most to its sweep, which shares them.
    pub async fn adopt_at_start(self: &Arc<Self>) -> Result<()> {
        if self.bus.nats.is_none() {
            return self.adopt_orphans().await;
        }
        self.health.node_left.notify_one();
        self.adopt_batch().await.map(log_adopted)
    }

    pub async fn adopt_orphans(self: &Arc<Self>) -> Result<()> {
        let mut total = 0;
        while let adopted @ 1.. = self.adopt_batch().await? {
            total += adopted;
            if self.bus.nats.is_some() {
                tokio::time::sleep(PAUSE_BETWEEN_BATCHES).await;
            }
        }
        log_adopted(total);
        Ok(())
    }

    /// Two statements on one connection, since all these matches' players are reconnecting and want the others.
    async fn adopt_batch(self: &Arc<Self>) -> Result<usize> {
        let mut connection = self.store.write().await?;
        let adopted = connection.adopt_matches(self.node, self.clock.now(), BATCH).await?;
        let running: Vec<_> = adopted.iter().filter(|each| each.running).map(|each| each.ownership).collect();
        if !running.is_empty() {
            let ids: Vec<_> = running.iter().map(|ownership| ownership.match_id).collect();
            // If this fails, each actor reads for itself, and so a bad row costs only its own match.
            let mut stored = connection.stored_matches(&ids).await.unwrap_or_default();
            for ownership in running {
                let rows = stored.remove(&ownership.match_id).map(|stored| Box::new((ownership, stored)));
                self.open(ownership.match_id, rows.map_or(Start::Load, Start::Adopted));
            }
        }
        Ok(adopted.len())
    }
}

fn log_adopted(matches: usize) {
    if matches > 0 {
        tracing::info!(matches, "took over live matches");
    }
}
