//! Taking and giving up the right to run matches.

use std::time::Duration;

use deepsix_store::{NodeId, Result, Store};
use uuid::Uuid;

use super::peers::Peers;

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

    /// Takes the lease under a fresh id. `None` while a server that this one can't work beside holds one.
    pub async fn try_take(&mut self) -> Result<Option<NodeId>> {
        let taken = self.take_unless_rivalled().await.inspect_err(|_| self.rivals.forget())?;
        if taken {
            self.previous = Some(std::mem::replace(&mut self.id, NodeId(Uuid::new_v4())));
        }
        Ok(self.previous.filter(|_| taken))
    }

    async fn take_unless_rivalled(&mut self) -> Result<bool> {
        let mut transaction = self.store.begin().await?;
        let leases = transaction.lock_leases().await?;
        self.rivals.observe(&leases, 0);
        for lease in &leases {
            // The new id is there already if an earlier try committed and its answer was lost.
            if lease.node == self.id || Some(lease.node) == self.previous {
                transaction.remove_lease(lease.node, None).await?;
            } else if (self.lone || lease.lone)
                && !(self.rivals.stillness(lease) >= self.term
                    && transaction.remove_lease(lease.node, Some(lease.beat)).await?)
            {
                return Ok(false);
            }
        }
        transaction.add_lease(self.id, self.lone).await?;
        transaction.commit().await.map(|()| true)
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
