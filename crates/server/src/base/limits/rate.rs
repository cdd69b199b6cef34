use std::{
    hash::{BuildHasher, Hash, RandomState},
    marker::PhantomData,
    num::NonZeroU32,
    sync::Arc,
    time::Duration,
};

use deepsix_protocol::Fault;
use governor::{
    NotUntil, Quota, RateLimiter,
    middleware::NoOpMiddleware,
    state::{InMemoryState, NotKeyed, keyed::DashMapStateStore},
};

use crate::base::{Clock, Refusal, Result, settings::Rate};

type Limiter<Key, State> = RateLimiter<Key, State, Clock, NoOpMiddleware<Duration>>;

fn quota(rate: Rate) -> Option<Quota> {
    let one_every = (rate.refill.0 / rate.burst.get()).max(Duration::from_nanos(1));
    Some(Quota::with_period(one_every)?.allow_burst(rate.burst))
}

fn refusal(what: &'static str, until: &NotUntil<Duration>, clock: &Clock) -> Fault {
    let wait = until.wait_time_from(<Clock as governor::clock::Clock>::now(clock));
    Refusal::TooOften { what, wait_ms: wait.as_millis() as u64 + 1 }.into()
}

/// A fixed number of allowances for keys to hash into, which bounds the memory.
pub struct Buckets {
    what: &'static str,
    limiter: Option<Limiter<u64, DashMapStateStore<u64>>>,
    hasher: RandomState,
    count: u64,
    burst: NonZeroU32,
}

impl Buckets {
    pub fn new(what: &'static str, rate: Option<Rate>, count: u32, clock: &Clock) -> Buckets {
        let limiter = rate.and_then(quota).map(|quota| RateLimiter::dashmap_with_clock(quota, clock.clone()));
        let burst = rate.map_or(NonZeroU32::MAX, |rate| rate.burst);
        Buckets { what, limiter, hasher: RandomState::new(), count: count.into(), burst }
    }
}

/// A rate that each key has to itself.
#[derive(Clone)]
pub struct RateLimit<Key>(Arc<Buckets>, PhantomData<fn(Key)>);

impl<Key> From<Buckets> for RateLimit<Key> {
    fn from(buckets: Buckets) -> Self {
        RateLimit(Arc::new(buckets), PhantomData)
    }
}

impl<Key: Hash> RateLimit<Key> {
    pub fn check(&self, key: Key) -> Result<()> {
        self.charge(key, 1)
    }

    /// Spends `cost` of the allowance, or nothing. A cost above the whole allowance spends all of it.
    pub fn charge(&self, key: Key, cost: u32) -> Result<()> {
        let (Buckets { what, limiter: Some(limiter), hasher, count, burst }, Some(cost)) =
            (&*self.0, NonZeroU32::new(cost))
        else {
            return Ok(());
        };
        match limiter.check_key_n(&(hasher.hash_one(key) % count), cost.min(*burst)) {
            Ok(Err(until)) => Err(refusal(what, &until, limiter.clock())),
            _ => Ok(()),
        }
    }

    pub fn forget_idle(&self) {
        if let Some(limiter) = &self.0.limiter {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

/// One socket's rate.
pub struct SocketRateLimit(Option<Limiter<NotKeyed, InMemoryState>>);

impl SocketRateLimit {
    pub fn new(rate: Option<Rate>, clock: &Clock) -> Self {
        SocketRateLimit(rate.and_then(quota).map(|quota| RateLimiter::direct_with_clock(quota, clock.clone())))
    }

    pub fn check(&self, what: &'static str) -> Result<()> {
        let Some(limiter) = &self.0 else {
            return Ok(());
        };
        limiter.check().map_err(|until| refusal(what, &until, limiter.clock()))
    }
}
