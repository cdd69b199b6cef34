use std::time::Duration;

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
    /// Jitter keeps the clients of a restarted server from all returning at once.
    pub(super) fn back_off(&self, failures: u32) -> Duration {
        let ceiling = self.first_retry.saturating_mul(2_u32.saturating_pow(failures)).min(self.longest_retry);
        rand::random_range(ceiling / 2..=ceiling)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_wait_doubles_up_to_a_limit_and_is_jittered() {
        for (failures, ceiling_ms) in [(0, 250), (1, 500), (4, 4000), (5, 8000), (u32::MAX, 8000)] {
            let waits: HashSet<_> = (0..50).map(|_| Timing::default().back_off(failures)).collect();
            assert!(waits.iter().all(|wait| (ceiling_ms / 2..=ceiling_ms).contains(&wait.as_millis())));
            assert!(waits.len() > 25);
        }
    }
}
