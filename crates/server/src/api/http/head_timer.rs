//! The wait for a request's headers. hyper has one time-out for it, which also runs while a connection is idle.

use std::{
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Poll},
    time::{Duration, Instant},
};

use hyper::rt;
use tokio::time::{Sleep, sleep};

/// One connection's timer, which hyper starts whenever it is ready for a request. It overrules hyper's deadline.
pub struct HeadTimer {
    idle_timeout: Duration,
    request_timeout: Duration,
    is_new: AtomicBool,
    has_read: Arc<AtomicBool>,
}

impl HeadTimer {
    /// Also returns what to call with the bytes of each read.
    pub fn new(idle_timeout: Duration, request_timeout: Duration) -> (HeadTimer, impl FnMut(&[u8])) {
        let has_read = Arc::new(AtomicBool::new(false));
        let timer = HeadTimer { idle_timeout, request_timeout, is_new: true.into(), has_read: Arc::clone(&has_read) };
        (timer, move |_: &[u8]| has_read.store(true, Relaxed))
    }
}

impl rt::Timer for HeadTimer {
    fn sleep(&self, _: Duration) -> Pin<Box<dyn rt::Sleep>> {
        self.has_read.store(false, Relaxed);
        let is_idle = !self.is_new.swap(false, Relaxed);
        Box::pin(Wait {
            sleep: Box::pin(sleep(if is_idle { self.idle_timeout } else { self.request_timeout })),
            idle_until: is_idle.then(|| Arc::clone(&self.has_read)),
            request_timeout: self.request_timeout,
        })
    }

    fn sleep_until(&self, _: Instant) -> Pin<Box<dyn rt::Sleep>> {
        self.sleep(Duration::ZERO)
    }
}

struct Wait {
    sleep: Pin<Box<Sleep>>,
    idle_until: Option<Arc<AtomicBool>>,
    request_timeout: Duration,
}

impl rt::Sleep for Wait {}

impl Future for Wait {
    type Output = ();

    /// hyper polls this after each read that leaves the headers unfinished, so a read need not wake it.
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        if self.idle_until.take_if(|has_read| has_read.load(Relaxed)).is_some() {
            let due = sleep(self.request_timeout);
            self.sleep.set(due);
        }
        self.sleep.as_mut().poll(context)
    }
}
