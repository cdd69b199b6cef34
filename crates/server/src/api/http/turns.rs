//! Keeps a burst of requests from standing between a move and its answer.
//!
//! tokio runs its tasks in the order that they woke, so a move would wait behind hundreds of connections.

use std::{future::poll_fn, pin::pin, task::ready};

use tokio::{sync::Semaphore, task::yield_now};

/// A quarter of a millisecond's work, or so.
const CONNECTIONS_A_ROUND: usize = 8;

pub struct Turns(Semaphore);

impl Turns {
    pub fn new() -> Turns {
        Turns(Semaphore::new(CONNECTIONS_A_ROUND))
    }

    /// Runs a connection, each time after all else that is ready. It holds no turn while it waits for anything.
    pub async fn take<T>(&self, connection: impl Future<Output = T>) -> T {
        let mut connection = pin!(connection);
        let wait_for_turn = async || {
            let turn = self.0.acquire().await;
            yield_now().await;
            turn
        };
        let mut next_turn = pin!(wait_for_turn());
        poll_fn(|context| {
            let _turn = ready!(next_turn.as_mut().poll(context));
            next_turn.set(wait_for_turn());
            connection.as_mut().poll(context)
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    };

    use tokio::{sync::watch, task::JoinSet};

    use super::*;

    #[tokio::test]
    async fn a_task_that_wakes_after_a_burst_runs_before_nearly_all_of_it() {
        let turns = Arc::new(Turns::new());
        let served = Arc::new(AtomicUsize::new(0));
        let waiting = watch::Sender::new(0);
        let burst = watch::Sender::new(());
        let mut connections = JoinSet::new();
        for _ in 0..500 {
            let (turns, served, waiting, mut request) =
                (turns.clone(), served.clone(), waiting.clone(), burst.subscribe());
            let connection = async move {
                waiting.send_modify(|count| *count += 1);
                request.changed().await.unwrap();
                served.fetch_add(1, Relaxed);
            };
            connections.spawn(async move { turns.take(connection).await });
        }
        waiting.subscribe().wait_for(|&count| count == 500).await.unwrap();

        burst.send_replace(());
        let count = served.clone();
        let served_before_the_move = tokio::spawn(async move { count.load(Relaxed) }).await.unwrap();
        connections.join_all().await;
        assert!(
            served_before_the_move <= CONNECTIONS_A_ROUND && served.load(Relaxed) == 500,
            "{served_before_the_move}"
        );
    }
}
