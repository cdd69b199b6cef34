//! What the workers and the runner share.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    time::Instant,
};

use anyhow::{Error, Result};
use tokio::sync::{Notify, Semaphore};

use crate::report::Tally;

/// Workers that sign in at once, which keeps inside a listener's backlog.
const SIGN_INS_AT_ONCE: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// A worker moves when a move falls due.
    Paced,
    /// A worker moves as soon as its last move is answered.
    FlatOut,
    /// A worker resigns and leaves.
    Closing,
}

/// The moves that one worker has yet to make.
#[derive(Default)]
pub(crate) struct MoveQueue {
    /// When each fell due. The first stays until it is answered.
    pub pending: RefCell<VecDeque<Instant>>,
    pub wake: Notify,
    /// Between matches a worker takes no moves: waiting for an opponent is no move's latency.
    pub in_battle: Cell<bool>,
}

impl MoveQueue {
    pub fn push(&self, due: Instant) {
        if self.in_battle.get() {
            self.pending.borrow_mut().push_back(due);
            self.wake.notify_one();
        }
    }

    pub fn complete(&self, due: Instant) {
        self.pending.borrow_mut().pop_front_if(|first| *first == due);
    }
}

pub(crate) struct Shared {
    /// One for each worker.
    pub queues: Vec<MoveQueue>,
    pub mode: Cell<Mode>,
    pub sign_in_permits: Semaphore,
    /// Workers whose first battle has started.
    pub started: Cell<usize>,
    pub tally: RefCell<Tally>,
    pub failures: Cell<u64>,
    pub first_failure: RefCell<Option<Error>>,
}

impl Shared {
    pub fn new(workers: u32) -> Result<Shared> {
        Ok(Shared {
            queues: (0..workers).map(|_| MoveQueue::default()).collect(),
            mode: Cell::new(Mode::Paced),
            sign_in_permits: Semaphore::new(SIGN_INS_AT_ONCE),
            started: Cell::new(0),
            tally: RefCell::new(Tally::new()?),
            failures: Cell::new(0),
            first_failure: RefCell::new(None),
        })
    }

    /// Drops the moves still pending.
    pub fn switch_to(&self, mode: Mode) {
        self.mode.set(mode);
        for queue in &self.queues {
            queue.pending.borrow_mut().clear();
            if mode != Mode::Paced {
                queue.wake.notify_one();
            }
        }
    }

    pub fn fail(&self, error: Error) {
        self.failures.set(self.failures.get() + 1);
        self.tally.borrow_mut().errors += 1;
        self.first_failure.borrow_mut().get_or_insert(error);
    }

    /// Ends a measurement. A move still pending counts with its wait so far, so that a stall can't hide.
    pub fn take_tally(&self, now: Instant) -> Result<Tally> {
        let mut tally = self.tally.replace(Tally::new()?);
        for queue in &self.queues {
            for due in queue.pending.borrow().iter() {
                tally.unanswered += 1;
                tally.record_wait(now.saturating_duration_since(*due));
            }
        }
        Ok(tally)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::plan::Rate;

    #[test]
    fn moves_that_a_stalled_server_never_answers_count_from_their_due_times() {
        let shared = Shared::new(2).unwrap();
        let start = Instant::now();
        let second = Duration::from_secs(1);
        shared.queues[0].in_battle.set(true);
        for queue in &shared.queues {
            (0..4).for_each(|seconds| queue.push(start + second * seconds));
        }
        shared.queues[0].complete(start);

        let stage = shared.take_tally(start + second * 4).unwrap().into_stage(Rate::PerSecond(2), second * 4);
        assert_eq!((stage.moves, stage.unanswered), (0, 3));
        assert_eq!([stage.p50_ms, stage.max_ms].map(|ms| (ms / 10.0).round()), [200.0, 300.0]);
    }
}
