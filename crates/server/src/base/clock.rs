//! The wall clock, which names moments, and the monotonic one, which measures spans.
//!
//! Deadlines are shown and stored as wall-clock times, so a step of that clock is noticed, and the times from before it
//! are moved onto the clock as it now runs.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicI64, AtomicU64, Ordering::SeqCst},
    },
    time::{Duration, Instant, SystemTime},
};

use deepsix_protocol::UnixMs;
use parking_lot::Mutex;
use tokio::sync::watch;

/// Milliseconds on the monotonic clock, which means nothing outside this process.
pub type SteadyMs = i64;

/// Less than this is no step. NTP's slewing moves both clocks alike.
const LEAST_STEP_MS: i64 = 1000;
const STEPS_KEPT: usize = 16;

/// The time that players live by: deadlines, cooldowns, rates and dates. Leases and database time-outs
/// always use real time.
#[derive(Debug, Clone)]
pub struct Clock(Arc<Shared>);

/// Time that moves only when told to.
#[derive(Debug, Clone)]
pub struct ManualClock(Arc<watch::Sender<Reading>>);

#[derive(Debug)]
struct Shared {
    source: Source,
    /// The wall clock less the monotonic one, as of the latest step.
    offset: AtomicI64,
    step_count: AtomicU64,
    /// Oldest first.
    steps: Mutex<VecDeque<Step>>,
}

#[derive(Debug)]
enum Source {
    System { since: Instant },
    Manual(ManualClock),
}

#[derive(Debug, Clone, Copy)]
struct Reading {
    wall: UnixMs,
    steady: SteadyMs,
}

#[derive(Debug, Clone, Copy)]
struct Step {
    from: UnixMs,
    by_ms: i64,
}

impl ManualClock {
    pub fn starting_at(now: UnixMs) -> ManualClock {
        ManualClock(Arc::new(watch::Sender::new(Reading { wall: now, steady: 0 })))
    }

    pub fn advance(&self, by: Duration) {
        let by_ms = by.as_millis() as i64;
        self.0.send_modify(|now| *now = Reading { wall: now.wall + by_ms, steady: now.steady + by_ms });
    }

    /// Sets the wall clock forward or back, with no time passing.
    pub fn step(&self, by_ms: i64) {
        self.0.send_modify(|now| now.wall += by_ms);
    }

    pub fn clock(&self) -> Clock {
        Clock::of(Source::Manual(self.clone()))
    }
}

impl Source {
    fn read(&self) -> Reading {
        match self {
            Source::Manual(manual) => *manual.0.borrow(),
            Source::System { since } => Reading {
                wall: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as UnixMs),
                steady: since.elapsed().as_millis() as SteadyMs,
            },
        }
    }
}

impl Clock {
    pub fn system() -> Clock {
        Clock::of(Source::System { since: Instant::now() })
    }

    fn of(source: Source) -> Clock {
        let Reading { wall, steady } = source.read();
        let offset = AtomicI64::new(wall - steady);
        Clock(Arc::new(Shared { source, offset, step_count: AtomicU64::new(0), steps: Mutex::default() }))
    }

    pub fn now(&self) -> UnixMs {
        let reading = self.0.source.read();
        if self.step_in(reading).is_some() {
            self.note_step();
        }
        reading.wall
    }

    pub(crate) fn steady(&self) -> SteadyMs {
        self.0.source.read().steady
    }

    /// How many times the wall clock has been stepped.
    pub(crate) fn steps(&self) -> u64 {
        self.now();
        self.0.step_count.load(SeqCst)
    }

    /// The wall clock less the monotonic one. It changes only by steps.
    pub(crate) fn offset(&self) -> i64 {
        self.now();
        self.0.offset.load(SeqCst)
    }

    /// A stored moment of the past, on the clock as it now runs. `None` if it lies ahead for no known reason, as after
    /// a step back that came before this process.
    pub(crate) fn rebase(&self, stored: UnixMs) -> Option<UnixMs> {
        let now = self.now();
        // A time that came round again after a step back is taken for the later one, which shortens no span.
        let came_before = |time: UnixMs, step: &Step| time <= step.from && (step.by_ms > 0 || time > now);
        let steps = self.0.steps.lock();
        let time =
            steps.iter().fold(stored, |time, step| if came_before(time, step) { time + step.by_ms } else { time });
        (time <= now + LEAST_STEP_MS).then_some(time.min(now))
    }

    /// The stored time before which everything is at least that old, whatever steps forward there have been.
    pub(crate) fn ago(&self, span_ms: i64) -> UnixMs {
        let start = self.now() - span_ms;
        let steps = self.0.steps.lock();
        let forward = steps.iter().rev().filter(|step| step.by_ms > 0);
        forward.fold(start, |time, step| if time < step.from + step.by_ms { time - step.by_ms } else { time })
    }

    /// Sleeps for as long as it is now until `time`, even if the wall clock is stepped meanwhile.
    pub(crate) fn sleep_until(&self, time: UnixMs) -> impl Future<Output = ()> {
        let Reading { wall, steady } = self.0.source.read();
        self.sleep_until_steady(steady + time - wall)
    }

    pub(crate) async fn sleep_until_steady(&self, time: SteadyMs) {
        match &self.0.source {
            Source::Manual(manual) => drop(manual.0.subscribe().wait_for(|now| now.steady >= time).await),
            Source::System { .. } => {
                tokio::time::sleep(Duration::from_millis((time - self.steady()).max(0) as u64)).await
            }
        }
    }

    fn step_in(&self, Reading { wall, steady }: Reading) -> Option<Step> {
        let by_ms = wall - steady - self.0.offset.load(SeqCst);
        (by_ms.abs() >= LEAST_STEP_MS).then_some(Step { from: wall - by_ms, by_ms })
    }

    fn note_step(&self) {
        let mut steps = self.0.steps.lock();
        // Another thread may have noted it, or this one may only have been paused between its looks at the two clocks.
        let Some(step) = self.step_in(self.0.source.read()) else {
            return;
        };
        if steps.len() == STEPS_KEPT {
            steps.pop_front();
        }
        steps.push_back(step);
        self.0.step_count.fetch_add(1, SeqCst);
        self.0.offset.fetch_add(step.by_ms, SeqCst);
        tracing::warn!(by_ms = step.by_ms, "the system's clock was stepped, so running turns start afresh");
    }
}

impl governor::clock::Clock for Clock {
    type Instant = Duration;

    fn now(&self) -> Duration {
        match &self.0.source {
            Source::Manual(_) => Duration::from_millis(self.steady() as u64),
            Source::System { since } => since.elapsed(),
        }
    }
}

#[cfg(test)]
mod tests {
    use deepsix_referee::time::{DAY, HOUR, MINUTE};

    use super::*;

    #[test]
    fn a_stored_time_keeps_its_age_through_steps() {
        for steps in [&[HOUR][..], &[-HOUR], &[HOUR, -HOUR], &[DAY, HOUR], &[-HOUR, -HOUR]] {
            let manual = ManualClock::starting_at(100 * DAY);
            let clock = manual.clock();
            let before = clock.now();
            for &by_ms in steps {
                manual.advance(Duration::from_secs(60));
                manual.step(by_ms);
                clock.now();
            }
            let age = |stored| clock.rebase(stored).map(|time| clock.now() - time);
            assert_eq!(clock.steps(), steps.len() as u64);
            assert!(age(before) <= Some(steps.len() as i64 * MINUTE), "{steps:?}");
            if steps != [HOUR, -HOUR] {
                assert_eq!(age(before), Some(steps.len() as i64 * MINUTE), "{steps:?}");
            }
            assert_eq!(age(clock.now()), Some(0), "{steps:?}");
        }
    }

    #[test]
    fn a_step_forward_ages_nothing() {
        let manual = ManualClock::starting_at(100 * DAY);
        let clock = manual.clock();
        manual.step(7 * DAY);
        assert_eq!(clock.ago(DAY), 99 * DAY);
        manual.advance(Duration::from_secs(2 * 86_400));
        assert_eq!(clock.ago(DAY), 108 * DAY);
    }

    #[test]
    fn a_time_ahead_has_no_age_unless_it_is_close() {
        let clock = ManualClock::starting_at(DAY).clock();
        assert_eq!((clock.rebase(DAY + 500), clock.rebase(DAY + HOUR)), (Some(DAY), None));
    }
}
