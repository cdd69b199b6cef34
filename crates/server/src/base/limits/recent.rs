use std::{
    hash::{BuildHasher, Hash, RandomState},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

const SLOTS: usize = 1 << 16;

/// Remembers keys in a fixed table of their hashes. A new key may push an old one out.
pub struct RecentSet {
    slots: Box<[AtomicU64]>,
    hasher: RandomState,
}

impl RecentSet {
    pub fn new() -> RecentSet {
        RecentSet { slots: (0..SLOTS).map(|_| AtomicU64::new(0)).collect(), hasher: RandomState::new() }
    }

    pub fn insert(&self, key: impl Hash) {
        let hash = self.hasher.hash_one(key);
        self.slots[hash as usize % SLOTS].store(hash, Relaxed);
    }

    pub fn contains(&self, key: impl Hash) -> bool {
        let hash = self.hasher.hash_one(key);
        self.slots[hash as usize % SLOTS].load(Relaxed) == hash
    }
}
