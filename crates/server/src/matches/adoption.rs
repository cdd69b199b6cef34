//! Taking on the matches of nodes that have no lease.

use std::{sync::Arc, time::Duration};

use deepsix_protocol::MatchId;
use deepsix_store::{Adopted, Connection, NodeId, Ownership};

use super::{Matches, actor::Start};
use crate::base::Result;

const BATCH: usize = 200;
/// Of one node's running matches. Listing those reads all its matches, so it is done only once.
const RUNNING_LISTED: u32 = 100_000;
/// Of the rest. Few, since the allocator would keep the memory of a long list.
const LISTED_AT_A_TIME: u32 = 1_000;
/// Leaves matches for the nodes that learn of a loss a heartbeat later.
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(25);

struct Batch {
    last_owner: NodeId,
    matches: Vec<MatchId>,
}

impl Matches {
    /// A lone server takes every match before it serves. A cluster's node leaves most to its sweep, which shares them.
    /// Returns those that need an actor, for [`resume_all`](Self::resume_all).
    pub async fn adopt_at_start(&self) -> Result<Vec<Ownership>> {
        let mut total = 0;
        let mut to_resume = Vec::new();
        let mut take = |adopted: Vec<Adopted>| {
            total += adopted.len();
            to_resume.extend(running(adopted));
        };
        let owners = self.store.read().await?.owners_without_a_lease().await?;
        if self.bus.nats.is_some() {
            self.health.node_left.notify_one();
            if let Some(batch) = self.orphans(&owners, true).await?.first() {
                take(self.adopt(&mut self.store.write().await?, batch).await?);
            }
        } else {
            let mut has_adopted = true;
            while std::mem::take(&mut has_adopted) {
                for batch in self.orphans(&owners, false).await? {
                    let adopted = self.adopt(&mut self.store.write().await?, &batch).await?;
                    has_adopted |= !adopted.is_empty();
                    take(adopted);
                }
            }
        }
        log_adopted(total);
        Ok(to_resume)
    }

    /// Starts the clocks of matches that were adopted.
    pub async fn resume_all(self: &Arc<Self>, running: &[Ownership]) -> Result<()> {
        let mut connection = self.store.read().await?;
        for batch in running.chunks(BATCH) {
            self.resume(&mut connection, batch).await;
        }
        Ok(())
    }

    /// Running matches come before idle ones.
    pub async fn adopt_orphans(self: &Arc<Self>) -> Result<()> {
        let owners = self.store.read().await?.owners_without_a_lease().await?;
        let mut total = self.adopt_and_resume(self.orphans(&owners, true).await?).await?;
        while let adopted @ 1.. = self.adopt_and_resume(self.orphans(&owners, false).await?).await? {
            total += adopted;
        }
        log_adopted(total);
        Ok(())
    }

    /// Returns how many it got.
    async fn adopt_and_resume(self: &Arc<Self>, batches: Vec<Batch>) -> Result<usize> {
        let mut total = 0;
        for batch in batches {
            // One connection for both, since all these matches' players are reconnecting and want the others.
            let mut connection = self.store.write().await?;
            let adopted = self.adopt(&mut connection, &batch).await?;
            if adopted.is_empty() {
                continue;
            }
            total += adopted.len();
            self.resume(&mut connection, &running(adopted)).await;
            drop(connection);
            tokio::time::sleep(PAUSE_BETWEEN_BATCHES).await;
        }
        Ok(total)
    }

    async fn orphans(&self, owners: &[NodeId], only_running: bool) -> Result<Vec<Batch>> {
        let limit = if only_running { RUNNING_LISTED } else { LISTED_AT_A_TIME };
        let mut batches = Vec::new();
        for &last_owner in owners {
            let matches = self.store.read().await?.matches_left_by(last_owner, self.node, only_running, limit).await?;
            batches.extend(matches.chunks(BATCH).map(|matches| Batch { last_owner, matches: matches.into() }));
        }
        Ok(batches)
    }

    async fn adopt(&self, connection: &mut Connection, batch: &Batch) -> Result<Vec<Adopted>> {
        Ok(connection.adopt_matches(&batch.matches, batch.last_owner, self.node, self.clock.now()).await?)
    }

    async fn resume(self: &Arc<Self>, connection: &mut Connection, running: &[Ownership]) {
        if running.is_empty() {
            return;
        }
        let ids: Vec<_> = running.iter().map(|ownership| ownership.match_id).collect();
        // If this fails, each actor reads for itself, and so a bad row costs only its own match.
        let mut stored = connection.stored_matches(&ids).await.unwrap_or_default();
        for &ownership in running {
            let rows = stored.remove(&ownership.match_id).map(|stored| Box::new((ownership, stored)));
            self.open(ownership.match_id, rows.map_or(Start::Load, Start::Adopted));
        }
    }
}

fn running(adopted: Vec<Adopted>) -> Vec<Ownership> {
    adopted.into_iter().filter(|each| each.running).map(|each| each.ownership).collect()
}

fn log_adopted(matches: usize) {
    if matches > 0 {
        tracing::info!(matches, "took over live matches");
    }
}
