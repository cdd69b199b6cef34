use std::{
    sync::{Arc, LazyLock},
    time::{Duration, Instant, SystemTime},
};

use deepsix_protocol::UnixMs;
use tokio::sync::watch;

/// The time that players live by: deadlines, cooldowns, rates and dates. Leases and database time-outs
/// always use real time.
#[derive(Debug, Clone, Default)]
pub struct Clock(Option<ManualClock>);

/// Time that moves only when told to.
#[derive(Debug, Clone)]
pub struct ManualClock(Arc<watch::Sender<UnixMs>>);

impl ManualClock {
    pub fn starting_at(now: UnixMs) -> ManualClock {
        ManualClock(Arc::new(watch::Sender::new(now)))
    }

    pub fn advance(&self, by: Duration) {
        self.0.send_modify(|now| *now += by.as_millis() as UnixMs);
    }

    pub fn clock(&self) -> Clock {
        Clock(Some(self.clone()))
    }
}

impl Clock {
    pub fn system() -> Clock {
        Clock(None)
    }

    pub fn now(&self) -> UnixMs {
        match &self.0 {
            Some(manual) => *manual.0.borrow(),
            None => SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as UnixMs),
        }
    }

    pub(crate) async fn sleep_until(&self, time: UnixMs) {
        match &self.0 {
            Some(manual) => drop(manual.0.subscribe().wait_for(|&now| now >= time).await),
            None => tokio::time::sleep(Duration::from_millis((time - self.now()).max(0) as u64)).await,
        }
    }
}

impl governor::clock::Clock for Clock {
    type Instant = Duration;

    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        match &self.0 {
            Some(_) => Duration::from_millis(Clock::now(self) as u64),
            None => START.elapsed(),
        }
    }
}
