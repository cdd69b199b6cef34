use std::{
    hash::{BuildHasher, Hash, RandomState},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

const SLOTS: usize = 1 << 16;

/// Remembers keys in a fixed table of their hashes. A new key may push an old one out.
pub struct Known {
    slots: Box<[AtomicU64]>,
    hasher: RandomState,
}

impl Known {
    pub fn new() -> Known {
        Known { slots: (0..SLOTS).map(|_| AtomicU64::new(0)).collect(), hasher: RandomState::new() }
    }

    pub fn remember(&self, key: impl Hash) {
        let hash = self.hasher.hash_one(key);
        self.slots[hash as usize % SLOTS].store(hash, Relaxed);
    }

    pub fn has(&self, key: impl Hash) -> bool {
        let hash = self.hasher.hash_one(key);
        self.slots[hash as usize % SLOTS].load(Relaxed) == hash
    }
}
