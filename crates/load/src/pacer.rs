//! When each move falls due. The timetable never waits for the server.

use std::{
    thread,
    time::{Duration, Instant},
};

use tokio::sync::mpsc;

/// Moves fall due on whole milliseconds, so that a high rate doesn't wake the thread for each.
fn offset(index: u64, per_second: u32) -> Duration {
    Duration::from_millis(index * 1000 / u64::from(per_second))
}

/// Sends each move's time when it comes, until the receiver is dropped.
/// It has a thread because tokio's timers run up to 2 ms late, which would count as the server's latency.
pub(crate) fn start(per_second: u32) -> mpsc::Receiver<Instant> {
    let (sender, receiver) = mpsc::channel(4096);
    let start = Instant::now();
    thread::spawn(move || {
        for due in (0..).map(|index| start + offset(index, per_second)) {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            if sender.blocking_send(due).is_err() {
                break;
            }
        }
    });
    receiver
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_second_holds_exactly_the_rate() {
        for rate in [1, 7, 999, 5000, 33_333] {
            let before = |seconds| (0..).take_while(|&index| offset(index, rate).as_secs() < seconds).count();
            assert_eq!([before(1), before(3)], [rate as usize, 3 * rate as usize]);
        }
    }
}
