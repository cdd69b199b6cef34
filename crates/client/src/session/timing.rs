use std::time::Duration;

use crate::Error;

/// The most that a server's `retry_after_ms` is heeded.
const LONGEST_ASKED_WAIT: Duration = Duration::from_secs(60);

/// A [`Session`](crate::Session)'s timeouts and waits.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Timing {
    /// The longest wait before the first attempt to reconnect. It doubles with each failure. 250 ms by default.
    pub first_retry: Duration,
    /// Where that doubling stops. 8 s by default, well within the 20 s that a restart adds to a clock.
    pub longest_retry: Duration,
    /// How long the server may say nothing before it is pinged. 20 s by default.
    pub quiet: Duration,
    /// How long the server may take to answer before the connection is given up. 10 s by default.
    pub answer: Duration,
}

impl Default for Timing {
    fn default() -> Timing {
        Timing {
            first_retry: Duration::from_millis(250),
            longest_retry: Duration::from_secs(8),
            quiet: Duration::from_secs(20),
            answer: Duration::from_secs(10),
        }
    }
}

impl Timing {
    /// The wait that the server asked for, if it did, and then the back-off.
    pub(super) fn wait_after(&self, cause: &Error, failures: u32) -> Duration {
        let asked = match cause {
            Error::Refused(fault) => Duration::from_millis(fault.retry_after_ms.unwrap_or(0)),
            _ => Duration::ZERO,
        };
        asked.min(LONGEST_ASKED_WAIT).saturating_add(self.back_off(failures))
    }

    /// Jitter keeps the clients of a restarted server from all returning at once.
    fn back_off(&self, failures: u32) -> Duration {
        let ceiling = self.first_retry.saturating_mul(2_u32.saturating_pow(failures)).min(self.longest_retry);
        rand::random_range(ceiling / 2..=ceiling)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use deepsix_protocol::{ErrorCode, Fault};

    use super::*;

    #[test]
    fn the_wait_that_the_server_asks_for_comes_first_up_to_a_limit() {
        for (asked_ms, heeded_ms) in [(3000, 3000), (u64::MAX, 60_000)] {
            let refusal = Fault::new(ErrorCode::RateLimited, "busy").retry_after_ms(asked_ms);
            let wait = Timing::default().wait_after(&refusal.into(), 0);
            assert!((heeded_ms + 125..=heeded_ms + 250).contains(&wait.as_millis()));
        }
    }

    #[test]
    fn the_wait_doubles_up_to_a_limit_and_is_jittered() {
        for (failures, ceiling_ms) in [(0, 250), (1, 500), (4, 4000), (5, 8000), (u32::MAX, 8000)] {
            let waits: HashSet<_> = (0..50).map(|_| Timing::default().back_off(failures)).collect();
            assert!(waits.iter().all(|wait| (ceiling_ms / 2..=ceiling_ms).contains(&wait.as_millis())));
            assert!(waits.len() > 25);
        }
    }
}
