//! Taking on the matches of nodes that have no lease.

use std::{sync::Arc, time::Duration};

use super::Node;
use crate::Result;

const BATCH: usize = 200;
/// Leaves matches for the nodes that learn of a loss a heartbeat later.
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(25);

/// A lone server takes every match before it serves. A cluster's node leaves most to its sweep, which shares them.
pub async fn adopt_at_start(node: &Arc<Node>) -> Result<()> {
    if node.bus.nats.is_none() {
        return adopt_orphans(node).await;
    }
    node.health.node_left.notify_one();
    adopt_batch(node).await.map(log_adopted)
}

pub async fn adopt_orphans(node: &Arc<Node>) -> Result<()> {
    let mut total = 0;
    while let adopted @ 1.. = adopt_batch(node).await? {
        total += adopted;
        if node.bus.nats.is_some() {
            tokio::time::sleep(PAUSE_BETWEEN_BATCHES).await;
        }
    }
    log_adopted(total);
    Ok(())
}

/// Two statements on one connection, since all these matches' players are reconnecting and want the others.
async fn adopt_batch(node: &Arc<Node>) -> Result<usize> {
    let mut connection = node.store.write().await?;
    let adopted = connection.adopt_matches(node.id, node.now(), BATCH as u32).await?;
    let running: Vec<_> = adopted.iter().filter(|(_, running)| *running).map(|(hold, _)| *hold).collect();
    if !running.is_empty() {
        let ids: Vec<_> = running.iter().map(|hold| hold.id).collect();
        // If this fails, each actor reads for itself, and so a bad row costs only its own match.
        let mut stored = connection.stored_matches(&ids).await.unwrap_or_default();
        running.into_iter().for_each(|hold| node.matches.open_adopted(node, hold, stored.remove(&hold.id)));
    }
    Ok(adopted.len())
}

fn log_adopted(matches: usize) {
    if matches > 0 {
        tracing::info!(matches, "took over live matches");
    }
}
