//! What the tables and the conductor share.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    time::Instant,
};

use anyhow::{Error, Result};
use tokio::sync::{Notify, Semaphore};

use crate::report::Tally;

/// Tables that sign in at once, which keeps inside a listener's backlog.
const ARRIVING_AT_ONCE: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// A table moves when a move falls due.
    Paced,
    /// A table moves as soon as its last move is answered.
    FlatOut,
    /// A table resigns and leaves.
    Closing,
}

/// The moves that one table owes.
#[derive(Default)]
pub(crate) struct Cues {
    /// When each fell due. The first stays until it is answered.
    pub owed: RefCell<VecDeque<Instant>>,
    pub bell: Notify,
    /// Between matches a table takes no moves: waiting for an opponent is no move's latency.
    pub in_battle: Cell<bool>,
}

impl Cues {
    pub fn owe(&self, due: Instant) {
        if self.in_battle.get() {
            self.owed.borrow_mut().push_back(due);
            self.bell.notify_one();
        }
    }

    pub fn settle(&self, due: Instant) {
        self.owed.borrow_mut().pop_front_if(|first| *first == due);
    }
}

pub(crate) struct Floor {
    pub tables: Vec<Cues>,
    pub mode: Cell<Mode>,
    pub door: Semaphore,
    /// Tables whose first battle has started.
    pub seated: Cell<usize>,
    pub tally: RefCell<Tally>,
    pub failures: Cell<u64>,
    pub first_failure: RefCell<Option<Error>>,
}

impl Floor {
    pub fn new(tables: u32) -> Result<Floor> {
        Ok(Floor {
            tables: (0..tables).map(|_| Cues::default()).collect(),
            mode: Cell::new(Mode::Paced),
            door: Semaphore::new(ARRIVING_AT_ONCE),
            seated: Cell::new(0),
            tally: RefCell::new(Tally::new()?),
            failures: Cell::new(0),
            first_failure: RefCell::new(None),
        })
    }

    /// Drops the moves still owed.
    pub fn switch_to(&self, mode: Mode) {
        self.mode.set(mode);
        for table in &self.tables {
            table.owed.borrow_mut().clear();
            if mode != Mode::Paced {
                table.bell.notify_one();
            }
        }
    }

    pub fn fail(&self, error: Error) {
        self.failures.set(self.failures.get() + 1);
        self.tally.borrow_mut().errors += 1;
        self.first_failure.borrow_mut().get_or_insert(error);
    }

    /// Ends a measurement. A move still owed counts with its wait so far, so that a stall can't hide.
    pub fn take_tally(&self, now: Instant) -> Result<Tally> {
        let mut tally = self.tally.replace(Tally::new()?);
        for table in &self.tables {
            for due in table.owed.borrow().iter() {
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
        let floor = Floor::new(2).unwrap();
        let start = Instant::now();
        let second = Duration::from_secs(1);
        floor.tables[0].in_battle.set(true);
        for table in &floor.tables {
            (0..4).for_each(|seconds| table.owe(start + second * seconds));
        }
        floor.tables[0].settle(start);

        let stage = floor.take_tally(start + second * 4).unwrap().into_stage(Rate::PerSecond(2), second * 4);
        assert_eq!((stage.moves, stage.unanswered), (0, 3));
        assert_eq!([stage.p50_ms, stage.max_ms].map(|ms| (ms / 10.0).round()), [200.0, 300.0]);
    }
}
