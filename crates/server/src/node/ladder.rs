//! Keeps the boards and the seasons in step with time.

use std::time::Duration;

use tokio::{sync::oneshot, time::sleep};

use crate::contests::Contests;

const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(20);

/// Drops `caught_up` once it has done all that fell due while no server ran.
pub async fn run(contests: Contests, period: Duration, caught_up: oneshot::Sender<()>) {
    // Any failure has been logged, and the next round finds the same work.
    while contests.reschedule_season().await.is_err() {
        sleep(period).await;
    }
    let mut caught_up = Some(caught_up);
    loop {
        let _ = contests.keep_seasons().await;
        while contests.keep_boards().await == Ok(true) {
            sleep(PAUSE_BETWEEN_BATCHES).await;
        }
        caught_up.take();
        sleep(period).await;
    }
}
