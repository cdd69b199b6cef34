use std::{
    num::NonZeroU32,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
};

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use super::{
    Refusal, Result,
    limits::{FairQueue, Share},
};

type Job = Box<dyn FnOnce() + Send>;

/// Threads for heavy work, which give way to those that serve moves. They end when the last clone is dropped.
#[derive(Clone)]
pub struct Workers {
    turns: FairQueue,
    jobs: mpsc::Sender<Job>,
}

impl Workers {
    pub fn new(what: &'static str, threads: NonZeroU32, waiting: NonZeroU32) -> std::io::Result<Workers> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..threads.get() {
            let queue = Arc::clone(&queue);
            std::thread::Builder::new().name(what.into()).spawn(move || {
                lower_priority();
                for job in std::iter::from_fn(|| queue.lock().recv().ok()) {
                    // A panic drops the job's answer, which tells its caller.
                    let _ = catch_unwind(AssertUnwindSafe(job));
                }
            })?;
        }
        Ok(Workers { turns: FairQueue::new(what, threads, waiting), jobs })
    }

    /// Refuses the job if too many wait.
    pub async fn run<T: Send + 'static>(&self, share: Share, job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        self.turns.check_room(share)?;
        self.run_however_busy(share, job).await
    }

    /// Whether [`run`](Self::run) would take a job now.
    pub fn check_room(&self, share: Share) -> Result<()> {
        self.turns.check_room(share)
    }

    /// For jobs that something else bounds, such as the number of matches. It takes its turn in a task
    /// of its own: a future that its owner has set aside would be handed the turn, and keep it from all behind.
    pub fn spawn<T: Send + 'static>(
        &self,
        share: Share,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> AbortOnDropHandle<Result<T>> {
        let workers = self.clone();
        AbortOnDropHandle::new(tokio::spawn(async move { workers.run_however_busy(share, job).await }))
    }

    async fn run_however_busy<T: Send + 'static>(
        &self,
        share: Share,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let turn = self.turns.wait_for_turn(share).await;
        let (answer, outcome) = oneshot::channel();
        // Failing to send drops the answer too.
        let _ = self.jobs.send(Box::new(move || {
            let done = job();
            drop(turn);
            let _ = answer.send(done);
        }));
        outcome.await.map_err(|_| Refusal::WorkerFailed(self.turns.what()).into())
    }
}

/// Only Linux has a niceness for each thread. A refusal just leaves the thread as it was.
pub(super) fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

#[cfg(test)]
mod tests {
    use deepsix_protocol::ErrorCode;
    use futures_util::FutureExt;

    use super::*;

    fn one_thread() -> Workers {
        Workers::new("testing", NonZeroU32::MIN, NonZeroU32::MIN).unwrap()
    }

    #[tokio::test]
    async fn a_panic_costs_only_its_own_job() {
        let workers = one_thread();
        assert_eq!(
            workers.run::<()>(Share::SERVER, || panic!("on purpose")).await.unwrap_err().code,
            ErrorCode::Unavailable
        );
        assert_eq!(workers.run(Share::SERVER, || 7).await, Ok(7));
    }

    #[tokio::test]
    async fn jobs_past_those_that_may_wait_are_refused() {
        let workers = one_thread();
        let (started, has_started) = oneshot::channel();
        let (release, released) = mpsc::channel();
        let mut running = Box::pin(workers.run(Share::SERVER, move || (started.send(()), released.recv()).1));
        assert!((&mut running).now_or_never().is_none());
        has_started.await.unwrap();
        let mut waiting = Box::pin(workers.run(Share::SERVER, || 2));
        assert!((&mut waiting).now_or_never().is_none());
        assert_eq!(workers.run(Share::SERVER, || 3).await.unwrap_err().code, ErrorCode::RateLimited);
        release.send(1).unwrap();
        assert_eq!((running.await, waiting.await), (Ok(Ok(1)), Ok(2)));
    }

    /// As the computer's fleet waits, while its match's actor draws the player's.
    #[tokio::test]
    async fn a_spawned_job_that_nobody_awaits_holds_up_no_other() {
        let workers = Workers::new("testing", NonZeroU32::MIN, NonZeroU32::MAX).unwrap();
        let (release, released) = mpsc::channel();
        let mut running = Box::pin(workers.run(Share::SERVER, move || released.recv()));
        assert!((&mut running).now_or_never().is_none());
        let mut set_aside = Box::pin(workers.spawn(Share::SERVER, || 2));
        assert!((&mut set_aside).now_or_never().is_none());
        tokio::task::yield_now().await;
        release.send(1).unwrap();
        assert_eq!(workers.run(Share::SERVER, || 3).await, Ok(3));
        assert_eq!(set_aside.await.unwrap(), Ok(2));
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn jobs_run_at_a_lower_priority_than_their_callers() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let before = niceness();
        assert_eq!((one_thread().run(Share::SERVER, niceness).await, niceness()), (Ok((before + 10).min(19)), before));
    }
}
