//! What clients read, as against what they play: replays, histories, standings and catching up with a long match.
//!
//! Reads have a thread and connections of their own. However many come, they slow only each other.

use std::{sync::Arc, time::Duration};

use deepsix_protocol::ErrorCode;
use tokio::{
    runtime::{Builder, Handle},
    task::JoinHandle,
    time::{Instant, sleep, timeout},
};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{
    Refusal, Result,
    limits::{FairQueue, RateLimit, Share},
    settings::Settings,
    workers::lower_priority,
};

const WHAT: &str = "reading";
/// What any read costs, in events or rows.
const OVERHEAD: u32 = 20;
/// A read that learns its size only to be refused has still asked the database. A queue of them, each as quick as
/// that, would fill the cores that play needs.
const PAUSE_AFTER_A_REFUSAL: Duration = Duration::from_millis(10);

/// Its thread ends when the last clone is dropped.
#[derive(Clone)]
pub struct Reads {
    rate: RateLimit<Share>,
    turns: FairQueue,
    /// For the wait, and again for the read. A read is shed before its statement would count as failed.
    patience: Duration,
    runtime: Handle,
    _stop: Arc<DropGuard>,
}

impl Reads {
    pub fn new(settings: &Settings, rate: RateLimit<Share>) -> std::io::Result<Reads> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let stop = CancellationToken::new();
        let reads = Reads {
            rate,
            turns: FairQueue::new(WHAT, settings.database.read_connections, settings.limits.waiting_jobs),
            patience: settings.database.timeout.0 / 2,
            runtime: runtime.handle().clone(),
            _stop: Arc::new(stop.clone().drop_guard()),
        };
        std::thread::Builder::new().name(WHAT.into()).spawn(move || {
            lower_priority();
            runtime.block_on(stop.cancelled());
        })?;
        Ok(reads)
    }

    /// Charges for a read of that many events or rows, and runs it in the reader's turn. It may use one connection of
    /// the readers' store.
    pub async fn run<T: Send + 'static>(
        &self,
        reader: Share,
        size: u32,
        read: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        self.turns.check_room(reader)?;
        self.charge(reader, OVERHEAD.saturating_add(size))?;
        let shed = |_| Refusal::WorkersBusy(WHAT);
        let turn = timeout(self.patience, self.turns.wait_for_turn(reader)).await.map_err(shed)?;
        let patience = self.patience;
        let reading = self.runtime.spawn(async move {
            let _turn = turn;
            let began = Instant::now();
            let outcome = timeout(patience, read).await.map_err(shed)?;
            match outcome.as_ref().map_err(|fault| fault.code) {
                Err(ErrorCode::RateLimited) => sleep(PAUSE_AFTER_A_REFUSAL).await,
                // The database gives up on a lock after as long, by a clock of its own, and may be the first to say so.
                Err(ErrorCode::Unavailable) if began.elapsed() >= patience / 2 => {
                    return Err(Refusal::WorkersBusy(WHAT).into());
                }
                _ => {}
            }
            outcome
        });
        reading.await.map_err(|_| Refusal::WorkerFailed(WHAT))?
    }

    /// For one that goes at its client's pace, and so takes no turn. It holds no connection while it waits for them.
    pub fn spawn<T: Send + 'static>(&self, read: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
        self.runtime.spawn(read)
    }

    /// For a read that learns its size on the way.
    pub fn charge(&self, reader: Share, size: u32) -> Result<()> {
        self.rate.charge(reader, size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Clock, limits::RateLimits};

    #[tokio::test]
    async fn a_failure_that_comes_late_counts_as_shed() {
        let mut settings = Settings::default();
        settings.database.timeout = "2ms".parse().unwrap();
        let reads = Reads::new(&settings, RateLimits::new(None, 1, &Clock::system()).reads).unwrap();
        let patience = reads.patience;
        let starved = async move {
            std::thread::sleep(patience / 2);
            Err::<(), _>(Refusal::Recovering.into())
        };
        assert_eq!(reads.run(Share::SERVER, 0, starved).await.unwrap_err().code, ErrorCode::RateLimited);
    }
}
