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

/// While SQLite's other writers are falling behind. Larger batches keep the server so busy with moves that no match can end.
const MOST_AHEAD_OF_OTHERS: usize = 1024;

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
    while queue.recv_many(&mut waiting, 1).await > 0 {
        let started = Instant::now();
        let turn = fill_at_its_turn(&connection, &mut queue, &mut waiting, most).await;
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

/// Waits first, so that moves which come meanwhile need no second turn.
async fn fill_at_its_turn<Move>(
    connection: &DedicatedConnection,
    queue: &mut mpsc::Receiver<Move>,
    batch: &mut Vec<Move>,
    most: usize,
) -> WriterTurn {
    let turn = connection.wait_for_turn().await;
    let most = if turn.jumps_the_queue { most.min(MOST_AHEAD_OF_OTHERS) } else { most };
    if !queue.is_empty() {
        queue.recv_many(batch, most - batch.len()).await;
    }
    turn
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

#[cfg(test)]
mod tests {
    use deepsix_store::{Location, Options, Store};

    use super::*;

    async fn size_of_the_next_batch(store: &Store, waiting: usize) -> usize {
        let (sender, mut queue) = mpsc::channel(waiting);
        (0..waiting).for_each(|_| sender.try_send(()).unwrap());
        let mut batch = Vec::new();
        fill_at_its_turn(&store.dedicated(), &mut queue, &mut batch, 4096).await;
        batch.len()
    }

    #[tokio::test]
    async fn a_batch_is_small_only_while_sqlites_other_writers_are_behind() {
        let folder = tempfile::tempdir().unwrap();
        let options = Options { connections: 1, read_connections: 1, timeout: Duration::from_secs(60) };
        let store = Store::open(&Location::Sqlite(folder.path().join("deepsix.db")), options).await.unwrap();
        assert_eq!(size_of_the_next_batch(&store, 3000).await, 3000);
        assert_eq!(size_of_the_next_batch(&store, 5000).await, 4096);

        let _slow_writer = store.begin().await.unwrap();
        assert_eq!(size_of_the_next_batch(&store, 3000).await, 1024);
    }
}
