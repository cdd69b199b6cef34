//! Finds a store that has lost commits, as after a restore or the promotion of an asynchronous standby.
//!
//! A database loses only its latest commits. So a renewal of the lease that is still there vouches for all before it,
//! and the latest news that sockets were given stands for the rest.

use deepsix_store::{DedicatedConnection, Result};

use crate::bus::Fact;

/// Describes one of these facts that the store lacks.
pub async fn find_loss(connection: &mut DedicatedConnection, facts: &[Fact]) -> Result<Option<String>> {
    if facts.is_empty() {
        return Ok(None);
    }
    let mut matches = Vec::new();
    let mut players = Vec::new();
    for &fact in facts {
        match fact {
            Fact::Match { id, .. } => matches.push(id),
            Fact::Player { id, .. } => players.push(id),
        }
    }
    let stored = connection.progress_of(&matches, &players).await?;
    // Deletion and retention take rows away too, but never a live match.
    let has_ended =
        |wanted| facts.iter().any(|fact| matches!(*fact, Fact::Match { id, ended: true, .. } if id == wanted));
    Ok(facts.iter().find_map(|&fact| match fact {
        Fact::Match { id, seq, .. } => match stored.seqs.get(&id) {
            Some(&stored) => (stored < seq).then(|| format!("match {id} is at seq {stored}, and was at {seq}")),
            None => (!has_ended(id)).then(|| format!("match {id} is gone")),
        },
        Fact::Player { id, version } => {
            (*stored.versions.get(&id)? < version).then(|| format!("player {id} has an earlier activity"))
        }
    }))
}
