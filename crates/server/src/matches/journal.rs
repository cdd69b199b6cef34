//! Group commit: many matches' records go to disk together.

use std::time::Duration;

use deepsix_store::{Append, DedicatedConnection, Error, WriterTurn};
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep_until},
};

use crate::base::{
    metrics::{BATCH_SIZE, COMMIT_TIME},
    settings::Settings,
};

/// `Ok(false)` means that the ownership was lost.
type Receipt = oneshot::Sender<Result<bool, Error>>;

pub struct Journal(mpsc::Sender<(Append, Receipt)>);

impl Journal {
    /// The journal, and the task that does its writing.
    pub fn new(connection: DedicatedConnection, settings: &Settings) -> (Journal, impl Future<Output = ()> + use<>) {
        let most = settings.limits.journal_batch.get() as usize;
        let (sender, queue) = mpsc::channel(most);
        (Journal(sender), write_batches(connection, queue, most, settings.database.gather))
    }

    /// Returns once the records are on disk. False if the ownership was lost, and nothing was written.
    pub async fn append(&self, append: Append) -> Result<bool, Error> {
        let stopped = || Error::Unreachable("the journal has stopped".into());
        let (receipt, outcome) = oneshot::channel();
        self.0.send((append, receipt)).await.map_err(|_| stopped())?;
        outcome.await.map_err(|_| stopped())?
    }
}

async fn write_batches(
    mut connection: DedicatedConnection,
    mut queue: mpsc::Receiver<(Append, Receipt)>,
    most: usize,
    gather: Duration,
) {
    let commit_time = metrics::histogram!(COMMIT_TIME);
    let batch_size = metrics::histogram!(BATCH_SIZE);
    let mut waiting = Vec::new();
    while queue.recv_many(&mut waiting, most).await > 0 {
        let started = Instant::now();
        let turn = connection.wait_for_turn().await;
        // Those who came meanwhile would otherwise have to wait for a second turn.
        let room = most - waiting.len();
        waiting.extend(std::iter::from_fn(|| queue.try_recv().ok()).take(room));
        waiting.sort_unstable_by_key(|(append, _)| append.ownership.match_id);
        let (batch, receipts): (Vec<Append>, Vec<Receipt>) = waiting.drain(..).unzip();
        write(&mut connection, turn, &batch, receipts).await;
        commit_time.record(started.elapsed());
        batch_size.record(batch.len() as u32);

        // A lone match is written at once. Once moves overlap, a commit costs more than a short wait.
        let busy = batch.len() > 1 || !queue.is_empty();
        if busy && queue.len() < most && started.elapsed() < gather {
            sleep_until(started + gather).await;
        }
    }
}

async fn write(connection: &mut DedicatedConnection, turn: WriterTurn, batch: &[Append], receipts: Vec<Receipt>) {
    let outcome = connection.append(turn, batch).await;
    // A refused statement wrote nothing, so each match can try alone and only the culprit fails.
    // A write that got no answer is never tried again.
    let mut one_by_one = batch.len() > 1
        && matches!(outcome, Err(Error::Overloaded(_) | Error::Denied(_) | Error::Rejected(_) | Error::Taken));
    for (append, receipt) in batch.iter().zip(receipts) {
        let written = if one_by_one {
            let turn = connection.wait_for_turn().await;
            connection.append(turn, std::slice::from_ref(append)).await.map(|written| !written.is_empty())
        } else {
            outcome
                .as_ref()
                .map(|written| written.binary_search(&append.ownership.match_id).is_ok())
                .map_err(Error::clone)
        };
        one_by_one &= !matches!(written, Err(Error::Unreachable(_)));
        // An actor that has gone needs no answer.
        let _ = receipt.send(written);
    }
}
