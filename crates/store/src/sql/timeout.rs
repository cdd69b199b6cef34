use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::{Error, Result};

/// A time limit on our side, since the database's own can't fire when it, or the way to it, hangs.
#[derive(Clone)]
pub(crate) struct QueryTimeout {
    pub limit: Duration,
    unanswered: Arc<AtomicU64>,
}

impl QueryTimeout {
    pub fn new(limit: Duration) -> QueryTimeout {
        QueryTimeout { limit, unanswered: Arc::default() }
    }

    pub fn unanswered(&self) -> u64 {
        self.unanswered.load(Relaxed)
    }

    pub fn note_unanswered(&self) {
        self.unanswered.fetch_add(1, Relaxed);
    }

    /// Boxes `work` at once: sqlx's futures are large, and would swell every task that might run one.
    pub fn within<T>(&self, work: impl Future<Output = sqlx::Result<T>>) -> impl Future<Output = Result<T>> {
        let work = Box::pin(tokio::time::timeout(self.limit, work));
        async move {
            let answer = match work.await {
                Ok(answer) => answer.map_err(Error::from),
                Err(_) => Err(Error::Unreachable(format!("timed out after {:?}", self.limit))),
            };
            if matches!(answer, Err(Error::Unreachable(_))) {
                self.note_unanswered();
            }
            answer
        }
    }
}
