use std::{num::NonZeroU32, sync::Arc};

use deepsix_protocol::{ErrorCode, Fault};
use tokio::sync::Semaphore;

use crate::Result;

/// Runs heavy work off the async threads, a few jobs at a time.
pub struct Workers {
    what: &'static str,
    running: Arc<Semaphore>,
    waiting: Semaphore,
}

impl Workers {
    pub fn new(what: &'static str, threads: NonZeroU32, waiting: NonZeroU32) -> Workers {
        Workers {
            what,
            running: Arc::new(Semaphore::new(threads.get() as usize)),
            waiting: Semaphore::new(waiting.get() as usize),
        }
    }

    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let too_many =
            |_| Fault::new(ErrorCode::RateLimited, format!("the server is busy {}", self.what)).retry_after_ms(1000);
        let place = self.waiting.try_acquire().map_err(too_many)?;
        // The job holds the permit, since it runs on even if its caller goes away.
        let thread = Arc::clone(&self.running).acquire_owned().await;
        drop(place);
        let outcome = tokio::task::spawn_blocking(move || (job(), drop(thread)).0).await;
        outcome.map_err(|_| Fault::new(ErrorCode::Unavailable, format!("the server failed while {}", self.what)))
    }
}
