use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use deepsix_store::Store;
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};

use super::Clock;

/// The latest good heartbeat.
#[derive(Clone, Copy, Default)]
pub struct GoodBeat {
    pub beat: u64,
    /// Every other node has renewed its lease, and answered over NATS, since this heartbeat of ours.
    pub all_renewed_after: u64,
}

/// What the heartbeat knows, for the rest of the node.
pub struct Health {
    store: Store,
    clock: Clock,
    rewound: AtomicBool,
    troubles_here: AtomicU64,
    troubles_elsewhere: AtomicU64,
    beats_begun: AtomicU64,
    latest: watch::Sender<GoodBeat>,
    /// This node's place among the live nodes, and their number.
    turn: Mutex<(usize, usize)>,
    pub beat_now: Notify,
    /// A lease has ended, so there may be matches to adopt.
    pub node_left: Notify,
    /// An operator command has changed the store.
    pub revised: Notify,
}

impl Health {
    pub fn new(store: Store, clock: Clock) -> Health {
        Health {
            store,
            clock,
            rewound: AtomicBool::new(false),
            troubles_here: AtomicU64::new(0),
            troubles_elsewhere: AtomicU64::new(0),
            beats_begun: AtomicU64::new(0),
            latest: watch::Sender::default(),
            turn: Mutex::new((0, 1)),
            beat_now: Notify::new(),
            node_left: Notify::new(),
            revised: Notify::new(),
        }
    }

    /// Rises whenever a player may have been kept from moving: by the database, NATS, a clock or any node.
    pub fn troubles(&self) -> u64 {
        self.own_troubles() + self.troubles_elsewhere.load(SeqCst)
    }

    /// Those that the other nodes are told of. Passing theirs on as well would echo for ever.
    pub fn own_troubles(&self) -> u64 {
        self.troubles_here.load(SeqCst) + self.store.unanswered() + self.clock.steps()
    }

    /// Whether the count of troubles is still `troubles` once every node has had a good heartbeat after this call.
    pub async fn is_sound_since(&self, troubles: u64) -> bool {
        let begun = self.beats_begun.load(SeqCst);
        self.beat_now.notify_one();
        let decides = |latest: &GoodBeat| {
            latest.beat > begun && (latest.all_renewed_after > begun || self.troubles() != troubles)
        };
        // The sender is `self`, so it can't have gone.
        let _ = self.latest.subscribe().wait_for(decides).await;
        self.troubles() == troubles
    }

    /// Whether this slot of shared work is this node's.
    pub fn has_turn(&self, slot: u64) -> bool {
        let (place, nodes) = *self.turn.lock();
        slot as usize % nodes == place
    }

    pub fn note_trouble(&self) {
        self.troubles_here.fetch_add(1, SeqCst);
    }

    pub fn note_trouble_elsewhere(&self) {
        self.troubles_elsewhere.fetch_add(1, SeqCst);
    }

    /// Says that the store lacks what it had committed. The heartbeat then stops the node.
    pub fn note_rewind(&self, evidence: &str) {
        if !self.rewound.swap(true, SeqCst) {
            tracing::error!(
                evidence,
                "the database is behind what it had committed, as after a restore or an asynchronous failover"
            );
        }
        self.note_trouble();
        self.beat_now.notify_one();
    }

    pub fn is_rewound(&self) -> bool {
        self.rewound.load(SeqCst)
    }

    pub fn begin_beat(&self) -> u64 {
        self.beats_begun.fetch_add(1, SeqCst) + 1
    }

    pub fn finish_beat(&self, latest: GoodBeat, place: usize, nodes: usize) {
        *self.turn.lock() = (place, nodes);
        self.latest.send_replace(latest);
    }
}
