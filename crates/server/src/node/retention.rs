//! Deletes what has outlived its use, in batches small enough that no move waits long behind one.

use std::{sync::Arc, time::Duration};

use deepsix_store::Result;
use tokio::time::sleep;

use super::Node;
use crate::lobby::ABORTS_COUNT_FOR;

const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy)]
enum Kind {
    Tokens,
    Guests,
    UnrankedMatches,
    Aborts,
}

pub async fn run(node: Arc<Node>) {
    loop {
        // The first sweep waits too, so that players who were kept out by an outage can come back first.
        sleep(node.app.settings.retention.interval.0).await;
        for kind in [Kind::Tokens, Kind::Guests, Kind::UnrankedMatches, Kind::Aborts] {
            match sweep(&node, kind).await {
                Ok(0) => {}
                Ok(rows) => tracing::debug!(?kind, rows, "swept"),
                Err(error) => tracing::warn!(?kind, %error, "a sweep failed, and the next will try again"),
            }
        }
    }
}

async fn sweep(node: &Node, kind: Kind) -> Result<u64> {
    let (keep, now) = (&node.app.settings.retention, node.now());
    let (batch, mut total) = (keep.batch.get(), 0);
    loop {
        let mut transaction = node.store.begin().await?;
        let rows = match kind {
            Kind::Tokens => transaction.sweep_tokens(now - keep.tokens.milliseconds(), batch).await,
            Kind::Guests => transaction.sweep_guests(now - keep.guests.milliseconds(), batch).await,
            Kind::UnrankedMatches => {
                transaction.sweep_unranked_matches(now - keep.unranked_matches.milliseconds(), batch).await
            }
            Kind::Aborts => transaction.sweep_aborts(now - ABORTS_COUNT_FOR, batch).await,
        }?;
        transaction.commit().await?;
        total += rows;
        if rows < batch.into() {
            return Ok(total);
        }
        sleep(PAUSE_BETWEEN_BATCHES).await;
    }
}
