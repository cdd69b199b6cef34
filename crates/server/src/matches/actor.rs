//! One task a match, which keeps it running whatever goes wrong.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use deepsix_protocol::MatchId;
use deepsix_store::{LatestSeq, Ownership, StoredMatch};
use futures_util::FutureExt;
use tokio::sync::{mpsc, oneshot};

use super::{
    Failure, Matches, ending::abort_unfolded, failure::FailureCounts, live::LiveMatch, notices::announce_activity,
    registry::Message,
};
use crate::{
    base::{
        Refusal,
        metrics::{Counted, LIVE_MATCHES},
    },
    bus::{Notice, distinct},
};

const FAILURES_TO_ABORT: u32 = 3;
const PAUSE_BETWEEN_RELOADS: Duration = Duration::from_millis(250);
/// While even the abort fails, the pause doubles this many times, to about half a minute.
const MOST_DOUBLINGS: u32 = 7;
/// Longer than an outage takes to stop the node, which logs that once for all its matches.
const RELOADS_TO_WARN: u32 = 20;

/// Where an actor first gets its state. After any failure it loads it.
pub enum Start {
    Load,
    /// From the match's creator, once that has committed. If the sender is dropped instead, the state is loaded.
    New(oneshot::Receiver<Box<LiveMatch>>),
    /// From an adoption, which reads many matches at once.
    Adopted(Box<(Ownership, StoredMatch)>),
}

struct Actor {
    matches: Arc<Matches>,
    id: MatchId,
    inbox: mpsc::Receiver<Message>,
    failures: FailureCounts,
    /// A failure may have come between a commit and its notices.
    viewers_may_lag: bool,
    /// The last record that the store is known to have held.
    committed: u32,
}

pub async fn run(matches: Arc<Matches>, id: MatchId, inbox: mpsc::Receiver<Message>, mut start: Start) {
    let _counted = Counted::new(LIVE_MATCHES);
    let mut actor =
        Actor { matches, id, inbox, failures: FailureCounts::default(), viewers_may_lag: false, committed: 0 };
    loop {
        let attempt = AssertUnwindSafe(actor.attempt(std::mem::replace(&mut start, Start::Load))).catch_unwind();
        match attempt.await.unwrap_or_else(|_| Err(Failure::Broken("its actor panicked".into()))) {
            Ok(()) => break,
            Err(failure) => Box::pin(actor.back_off(failure)).await,
        }
    }
    actor.matches.registry.inboxes.remove(&id);
    actor.inbox.close();
    while let Some(message) = actor.inbox.recv().await {
        message.reply(None);
    }
}

impl Actor {
    /// Runs the match until it ends, goes idle or is found to be another node's.
    async fn attempt(&mut self, start: Start) -> Result<(), Failure> {
        let live = match Box::pin(self.open(start)).await {
            Err(Failure::Newer) => return Box::pin(self.decline()).await,
            outcome => outcome?,
        };
        let Some(mut live) = live else {
            return Ok(());
        };
        let outcome = live.run(&self.matches, &mut self.inbox, &mut self.failures).await;
        self.committed = live.committed();
        outcome
    }

    async fn open(&mut self, start: Start) -> Result<Option<Box<LiveMatch>>, Failure> {
        match start {
            Start::Load => {}
            Start::New(handover) => match handover.await {
                Ok(live) => return Ok(Some(live)),
                Err(_) => self.viewers_may_lag = true,
            },
            Start::Adopted(rows) => return LiveMatch::resume(&self.matches, rows.0, &rows.1).await.map(Some),
        }
        let Matches { store, node, clock, .. } = &*self.matches;
        let live = if self.failures.broken < FAILURES_TO_ABORT {
            LiveMatch::load(&self.matches, self.id, self.committed).await?
        } else {
            tracing::error!(match_id = %self.id, "aborting a match that keeps failing");
            abort_unfolded(store.begin().await?, self.id, Some(*node), clock.now()).await?;
            None
        };
        if self.viewers_may_lag {
            self.have_viewers_catch_up().await?;
        }
        Ok(live)
    }

    async fn have_viewers_catch_up(&self) -> deepsix_store::Result<()> {
        let Matches { store, bus, .. } = &*self.matches;
        let mut connection = store.read().await?;
        let Some(location) = connection.locate_match(self.id).await? else {
            return Ok(());
        };
        for LatestSeq { match_id, seq } in connection.latest_seqs(&[self.id]).await? {
            bus.publish_to_viewers(match_id, location.people, Notice::Latest { match_id, seq });
        }
        for state in connection.player_states(&distinct(location.people).collect::<Vec<_>>()).await? {
            announce_activity(bus, &state);
        }
        Ok(())
    }

    async fn decline(&self) -> Result<(), Failure> {
        let mut transaction = self.matches.store.begin().await?;
        transaction.decline_match(self.id, self.matches.node).await?;
        transaction.commit().await?;
        tracing::warn!(match_id = %self.id, "left a match for a node of the newer version that wrote it");
        Ok(())
    }

    /// Notes a failure. If the last attempt failed too, it answers `unavailable` for a while, so that a failing store
    /// is not hammered and nobody waits on it.
    async fn back_off(&mut self, failure: Failure) {
        let FailureCounts { broken, in_a_row } = &mut self.failures;
        *in_a_row = in_a_row.saturating_add(1);
        if let Failure::Broken(cause) = failure {
            *broken = broken.saturating_add(1);
            tracing::error!(match_id = %self.id, cause, failures = *broken, "the match failed");
        } else if *in_a_row == RELOADS_TO_WARN {
            tracing::warn!(match_id = %self.id, cause = %failure, "the match keeps reloading");
        } else {
            tracing::debug!(match_id = %self.id, cause = %failure, "reloading the match");
        }
        self.viewers_may_lag = true;
        if *in_a_row == 1 {
            return;
        }
        let doublings = broken.saturating_sub(FAILURES_TO_ABORT).min(MOST_DOUBLINGS);
        let refuse_all = async {
            while let Some(message) = self.inbox.recv().await {
                message.reply(Some(Err(Refusal::Recovering.into())));
            }
        };
        let _ = tokio::time::timeout(PAUSE_BETWEEN_RELOADS * (1 << doublings), refuse_all).await;
    }
}
