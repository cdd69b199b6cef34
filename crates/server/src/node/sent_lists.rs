//! Swaps the lists of whom each node has sent notices to, so that sockets that may have missed one are checked.
//!
//! It is apart from the checking, or a long pass would miss some rounds and so bring on another.

use std::{collections::HashMap, sync::Arc};

use deepsix_store::NodeId;
use tokio::time::sleep;

use super::Node;
use crate::{
    base::Result,
    bus::{Nats, recheck_sent},
};

/// A lost notice waits for a round of its sender's, and then for one of its receiver's.
const ROUNDS_A_PERIOD: u32 = 4;

/// A failure has been logged, and the next round tries again.
pub async fn run(node: Arc<Node>, nats: Arc<Nats>) {
    let mut unwritten = None;
    let mut seen_rounds = HashMap::new();
    loop {
        sleep(node.process.settings.timing.reconcile.0 / ROUNDS_A_PERIOD).await;
        if let Some(list) = nats.list_sent().or(unwritten.take()) {
            let write = async { node.store.write().await?.set_sent(node.id, &list).await };
            unwritten = write.await.is_err().then_some(list);
        }
        let _ = read_others(&node, &mut seen_rounds).await;
    }
}

async fn read_others(node: &Node, seen_rounds: &mut HashMap<NodeId, u64>) -> Result<()> {
    let lists = node.store.read().await?.sent_besides(node.id).await?;
    let earlier = std::mem::take(seen_rounds);
    for (sender, list) in lists {
        let seen = earlier.get(&sender).copied().unwrap_or(0);
        seen_rounds.insert(sender, recheck_sent(&node.services.bus.hub, &list, seen));
    }
    Ok(())
}
