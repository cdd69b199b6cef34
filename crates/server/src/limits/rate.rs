use std::{
    hash::{BuildHasher, Hash, RandomState},
    marker::PhantomData,
    time::Duration,
};

use deepsix_protocol::{ErrorCode, Fault};
use governor::{
    NotUntil, Quota, RateLimiter,
    middleware::NoOpMiddleware,
    state::{InMemoryState, NotKeyed, keyed::DashMapStateStore},
};

use crate::{
    Clock, Result,
    settings::{Rate, Settings},
};

type Limiter<Key, State> = RateLimiter<Key, State, Clock, NoOpMiddleware<Duration>>;

/// `None` where rates are lifted.
fn quota(rate: Rate, settings: &Settings) -> Option<Quota> {
    let one_every = (rate.refill.0 / rate.burst.get()).max(Duration::from_nanos(1));
    Some(Quota::with_period(one_every)?.allow_burst(rate.burst)).filter(|_| !settings.no_rate_limits)
}

fn refusal(what: &str, until: &NotUntil<Duration>, clock: &Clock) -> Fault {
    let wait = until.wait_time_from(<Clock as governor::clock::Clock>::now(clock));
    Fault::new(ErrorCode::RateLimited, format!("too many {what}: wait a moment"))
        .retry_after_ms(wait.as_millis() as u64 + 1)
}

/// A rate that each key has to itself. Keys hash into a fixed number of buckets, which bounds the memory.
pub struct RateBy<Key> {
    what: &'static str,
    limiter: Option<Limiter<u64, DashMapStateStore<u64>>>,
    hasher: RandomState,
    buckets: u64,
    key: PhantomData<fn(Key)>,
}

impl<Key: Hash> RateBy<Key> {
    pub fn new(what: &'static str, rate: Rate, settings: &Settings, clock: &Clock) -> Self {
        let limiter = quota(rate, settings).map(|quota| RateLimiter::dashmap_with_clock(quota, clock.clone()));
        RateBy {
            what,
            limiter,
            hasher: RandomState::new(),
            buckets: settings.limits.rate_buckets.get().into(),
            key: PhantomData,
        }
    }

    pub fn check(&self, key: Key) -> Result<()> {
        let Some(limiter) = &self.limiter else {
            return Ok(());
        };
        limiter
            .check_key(&(self.hasher.hash_one(key) % self.buckets))
            .map_err(|until| refusal(self.what, &until, limiter.clock()))
    }

    pub fn forget_idle(&self) {
        if let Some(limiter) = &self.limiter {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

/// One socket's rate.
pub struct RateOfOne(Option<Limiter<NotKeyed, InMemoryState>>);

impl RateOfOne {
    pub fn new(rate: Rate, settings: &Settings, clock: &Clock) -> Self {
        RateOfOne(quota(rate, settings).map(|quota| RateLimiter::direct_with_clock(quota, clock.clone())))
    }

    pub fn check(&self, what: &str) -> Result<()> {
        self.0
            .as_ref()
            .map_or(Ok(()), |limiter| limiter.check().map_err(|until| refusal(what, &until, limiter.clock())))
    }
}
