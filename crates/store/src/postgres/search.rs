//! Finding the host that serves, without waiting out those that are silent.

use std::{collections::VecDeque, time::Duration};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::time::timeout;

use crate::OpenError;

/// The longest that a host has to itself, though it may still answer later. With less, a busy machine would swing
/// between two poolers of one database, and replace its connections each time.
const HEAD_START: Duration = Duration::from_secs(2);

/// Tries the hosts `0..count` in order, starting from `first` and wrapping round. Fails with each host's cause.
pub async fn first_to_serve<T, F: Future<Output = Result<T, OpenError>>>(
    count: usize,
    first: usize,
    limit: Duration,
    attempt: impl Fn(usize) -> F,
) -> Result<(usize, T), Vec<OpenError>> {
    let mut failures: Vec<_> = (0..count).map(|_| OpenError::no_answer()).collect();
    let head_start = HEAD_START.min(limit.div_f64(count as f64));
    let search = async {
        let mut waiting: VecDeque<_> = (first..count).chain(0..first).collect();
        let mut trying = FuturesUnordered::new();
        let mut not_up = Vec::new();
        loop {
            if let Some(host) = waiting.pop_front() {
                let outcome = attempt(host);
                trying.push(async move { (host, outcome.await) });
            }
            match timeout(head_start, trying.next()).await {
                Ok(Some((host, Ok(found)))) => return Some((host, found)),
                Ok(Some((host, Err(failure)))) => {
                    not_up.extend(matches!(failure, OpenError::NotUp(_)).then_some(host));
                    failures[host] = failure;
                }
                Ok(None) => return None,
                // While one host is silent, a standby may be promoted.
                Err(_) => waiting.extend(not_up.drain(..)),
            }
        }
    };
    timeout(limit, search).await.ok().flatten().ok_or(failures)
}

#[cfg(test)]
mod tests {
    use tokio::time::{Instant, sleep};

    use super::*;

    #[derive(Clone, Copy)]
    enum Host {
        /// After so many milliseconds.
        Answers(u64),
        /// It is read-only until so many milliseconds have passed.
        Promoted(u128),
        Down,
        Refuses,
        Silent,
    }
    use Host::*;

    /// The host found or the causes, and the milliseconds that it took.
    async fn search(hosts: &[Host], first: usize) -> (String, u128) {
        let start = Instant::now();
        let attempt = |host: usize| async move {
            match hosts[host] {
                Answers(after) => sleep(Duration::from_millis(after)).await,
                Promoted(at) if start.elapsed().as_millis() >= at => {}
                Promoted(_) | Down => return Err(OpenError::NotUp("down".into())),
                Refuses => return Err(OpenError::Unusable("refused".into())),
                Silent => std::future::pending().await,
            }
            Ok(())
        };
        let outcome = match first_to_serve(hosts.len(), first, Duration::from_secs(5), attempt).await {
            Ok((host, ())) => host.to_string(),
            Err(failures) => failures.iter().map(OpenError::to_string).collect::<Vec<_>>().join(", "),
        };
        (outcome, start.elapsed().as_millis())
    }

    #[tokio::test(start_paused = true)]
    async fn hosts_are_tried_in_order_from_the_current_one() {
        assert_eq!(search(&[Answers(400), Answers(0)], 0).await, ("0".into(), 400));
        assert_eq!(search(&[Answers(0), Answers(400)], 1).await, ("1".into(), 400));
        assert_eq!(search(&[Answers(0), Down, Refuses], 1).await, ("0".into(), 0));
    }

    #[tokio::test(start_paused = true)]
    async fn a_silent_host_costs_only_its_head_start_and_a_slow_one_still_serves() {
        assert_eq!(search(&[Silent, Answers(0)], 0).await, ("1".into(), 2000));
        assert_eq!(search(&[Silent, Silent, Silent, Answers(0)], 0).await, ("3".into(), 3750));
        assert_eq!(search(&[Silent, Promoted(3000)], 0).await, ("1".into(), 4000));
        assert_eq!(search(&[Answers(4200), Down], 0).await, ("0".into(), 4200));
    }

    #[tokio::test(start_paused = true)]
    async fn a_failure_gives_the_cause_for_each_host() {
        assert_eq!(search(&[Down, Refuses], 1).await, ("down, refused".into(), 0));
        assert_eq!(search(&[Silent, Down], 0).await, ("it does not answer, down".into(), 5000));
    }
}
