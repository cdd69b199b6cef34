//! Taking on the matches of nodes that have no lease.

use std::{sync::Arc, time::Duration};

use deepsix_protocol::MatchId;
use deepsix_store::{Adopted, Connection, NodeId, Ownership};

use super::{Matches, actor::Start};
use crate::base::Result;

const BATCH: usize = 200;
/// Of one node's matches. Listing them reads them all, so it is not done for each batch.
const LISTED_AT_A_TIME: u32 = 100_000;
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
        let mut adopted = Vec::new();
        if self.bus.nats.is_some() {
            self.health.node_left.notify_one();
            if let Some(batch) = self.orphans().await?.first() {
                adopted = self.adopt(&mut self.store.write().await?, batch).await?;
            }
        } else {
            while self.adopt_listed(&mut adopted).await? >= LISTED_AT_A_TIME as usize {}
        }
        log_adopted(adopted.len());
        Ok(running(adopted))
    }

    /// Starts the clocks of matches that were adopted.
    pub async fn resume_all(self: &Arc<Self>, running: &[Ownership]) -> Result<()> {
        let mut connection = self.store.read().await?;
        for batch in running.chunks(BATCH) {
            self.resume(&mut connection, batch).await;
        }
        Ok(())
    }

    pub async fn adopt_orphans(self: &Arc<Self>) -> Result<()> {
        let mut total = 0;
        for batch in self.orphans().await? {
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
        log_adopted(total);
        Ok(())
    }

    /// Adds to `adopted`, and returns how many it added.
    async fn adopt_listed(&self, adopted: &mut Vec<Adopted>) -> Result<usize> {
        let before = adopted.len();
        for batch in self.orphans().await? {
            adopted.extend(self.adopt(&mut self.store.write().await?, &batch).await?);
        }
        Ok(adopted.len() - before)
    }

    /// Each lost node's running matches come before its idle ones.
    async fn orphans(&self) -> Result<Vec<Batch>> {
        let mut connection = self.store.read().await?;
        let mut batches = Vec::new();
        for last_owner in connection.owners_without_a_lease().await? {
            let matches = connection.matches_left_by(last_owner, self.node, LISTED_AT_A_TIME).await?;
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
