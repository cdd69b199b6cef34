use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use deepsix_store::Store;
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};

/// What the heartbeat knows, for the rest of the node.
pub struct Health {
    store: Store,
    troubles: AtomicU64,
    beats_begun: AtomicU64,
    last_good_beat: watch::Sender<u64>,
    /// This node's place among the live nodes, and their number.
    turn: Mutex<(usize, usize)>,
    pub(super) beat_now: Notify,
    /// A lease has ended, so there may be matches to adopt.
    pub(super) node_left: Notify,
    /// An operator command has changed the store.
    pub(super) revised: Notify,
}

impl Health {
    pub(super) fn new(store: Store) -> Health {
        Health {
            store,
            troubles: AtomicU64::new(0),
            beats_begun: AtomicU64::new(0),
            last_good_beat: watch::Sender::new(0),
            turn: Mutex::new((0, 1)),
            beat_now: Notify::new(),
            node_left: Notify::new(),
            revised: Notify::new(),
        }
    }

    /// Rises whenever a player may have been kept from moving: by the database, by NATS, or by any node.
    pub fn troubles(&self) -> u64 {
        self.troubles.load(SeqCst) + self.store.unanswered()
    }

    /// The count of troubles as of a good heartbeat that begins after this call.
    pub async fn confirm(&self) -> u64 {
        let begun = self.beats_begun.load(SeqCst);
        self.beat_now.notify_one();
        // The sender is `self`, so it can't have gone.
        let _ = self.last_good_beat.subscribe().wait_for(|&beat| beat > begun).await;
        self.troubles()
    }

    /// Whether this slot of shared work is this node's.
    pub fn has_turn(&self, slot: u64) -> bool {
        let (place, nodes) = *self.turn.lock();
        slot as usize % nodes == place
    }

    pub(super) fn note_trouble(&self) {
        self.troubles.fetch_add(1, SeqCst);
    }

    pub(super) fn begin_beat(&self) -> u64 {
        self.beats_begun.fetch_add(1, SeqCst) + 1
    }

    pub(super) fn finish_beat(&self, beat: u64, place: usize, nodes: usize) {
        *self.turn.lock() = (place, nodes);
        self.last_good_beat.send_replace(beat);
    }
}
