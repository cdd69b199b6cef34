//! Taking and giving up the right to run matches.

use std::time::Duration;

use deepsix_store::{NodeId, Result, Store};
use uuid::Uuid;

use super::{peers::Peers, reach};
use crate::bus::Nats;

/// Who holds a lease that this process can't work beside.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Rival {
    #[error("another node can't be reached over NATS. It crashed a moment ago, or a route between NATS servers is cut")]
    OutOfReach,
    #[error(
        "another server holds this database, or crashed a moment ago. Only servers with `--nats-url` can share one"
    )]
    Lone,
}

/// This process's claim on the store.
pub struct LeaseHolder {
    store: Store,
    lone: bool,
    /// How long a rival's lease must stand still. It is zero where a file lock has proved that there is no rival.
    term: Duration,
    id: NodeId,
    previous: Option<NodeId>,
    rivals: Peers,
}

impl LeaseHolder {
    pub fn new(store: Store, lone: bool, term: Duration) -> LeaseHolder {
        LeaseHolder { store, lone, term, id: NodeId(Uuid::new_v4()), previous: None, rivals: Peers::default() }
    }

    /// Takes the lease under a fresh id, unless there is a rival.
    pub async fn try_take(&mut self, nats: Option<&Nats>) -> Result<Result<NodeId, Rival>> {
        if let Some(rival) = self.take_unless_rivalled(nats).await.inspect_err(|_| self.rivals.forget())? {
            return Ok(Err(rival));
        }
        Ok(Ok(*self.previous.insert(std::mem::replace(&mut self.id, NodeId(Uuid::new_v4())))))
    }

    async fn take_unless_rivalled(&mut self, nats: Option<&Nats>) -> Result<Option<Rival>> {
        // Asked before the leases are locked. A node that joins in between is a rival until the next try.
        let reached = self.nodes_in_reach(nats).await?;
        let mut transaction = self.store.begin().await?;
        let leases = transaction.lock_leases().await?;
        self.rivals.observe(&leases, 0);
        let mut rival = None;
        for lease in &leases {
            let is_lone = self.lone || lease.lone;
            if self.is_own(lease.node) {
                transaction.remove_lease(lease.node, None).await?;
            } else if !reached.contains(&lease.node) {
                let has_lapsed = self.rivals.stillness(lease) >= self.term;
                if has_lapsed && transaction.remove_lease(lease.node, Some(lease.beat)).await? {
                    continue;
                }
                rival = rival.max(Some(if is_lone { Rival::Lone } else { Rival::OutOfReach }));
            }
        }
        if rival.is_none() {
            transaction.add_lease(self.id, self.lone).await?;
        }
        // Even with a rival, or nodes that recover together would each wait for the others' old leases to lapse.
        transaction.commit().await.map(|()| rival)
    }

    /// The new id has a lease already if an earlier try committed and its answer was lost.
    fn is_own(&self, node: NodeId) -> bool {
        node == self.id || Some(node) == self.previous
    }

    async fn nodes_in_reach(&self, nats: Option<&Nats>) -> Result<Vec<NodeId>> {
        let Some(nats) = nats else { return Ok(Vec::new()) };
        let leases = self.store.write().await?.leases().await?;
        let others = leases.iter().filter(|lease| !lease.lone && !self.is_own(lease.node));
        Ok(reach::answering(nats, others.map(|lease| lease.node).collect()).await)
    }

    /// Lets another node take over at once, instead of after a term.
    pub async fn release(&self) -> Result<()> {
        let mut connection = self.store.write().await?;
        for id in self.previous.into_iter().chain([self.id]) {
            connection.remove_lease(id, None).await?;
        }
        Ok(())
    }
}
