use std::{collections::HashMap, hash::Hash, num::NonZeroU32, sync::Arc};

use parking_lot::Mutex;

use crate::base::{Refusal, Result};

/// A bound on how many of something are open at once, in all and for each key.
pub struct Cap<Key> {
    what: &'static str,
    most: NonZeroU32,
    most_per_key: Option<NonZeroU32>,
    open: Arc<Mutex<Open<Key>>>,
}

struct Open<Key> {
    total: u32,
    by_key: HashMap<Key, u32>,
}

/// One counted under a [`Cap`], until it is dropped.
pub struct Permit<Key: Hash + Eq> {
    key: Option<Key>,
    open: Arc<Mutex<Open<Key>>>,
}

impl<Key: Hash + Eq + Copy> Cap<Key> {
    pub fn new(what: &'static str, most: NonZeroU32, most_per_key: Option<NonZeroU32>) -> Self {
        Cap { what, most, most_per_key, open: Arc::new(Mutex::new(Open { total: 0, by_key: HashMap::new() })) }
    }

    /// Without a key, it counts only towards the total.
    pub fn enter(&self, key: Option<Key>) -> Result<Permit<Key>> {
        let mut open = self.open.lock();
        if open.total >= self.most.get() {
            return Err(Refusal::ServerFull(self.what).into());
        }
        let limited = key.zip(self.most_per_key);
        if let Some((key, most)) = limited {
            let count = open.by_key.entry(key).or_default();
            if *count >= most.get() {
                return Err(Refusal::TooManyFromAddress(self.what).into());
            }
            *count += 1;
        }
        open.total += 1;
        Ok(Permit { key: limited.map(|(key, _)| key), open: Arc::clone(&self.open) })
    }
}

impl<Key: Hash + Eq> Drop for Permit<Key> {
    fn drop(&mut self) {
        let mut open = self.open.lock();
        open.total -= 1;
        if let Some(key) = self.key.take()
            && let Some(count @ 2..) = open.by_key.remove(&key)
        {
            open.by_key.insert(key, count - 1);
        }
    }
}
