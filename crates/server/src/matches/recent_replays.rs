//! The replay files that were built last. Many ask for the same one, and building a long one takes milliseconds.

use std::collections::VecDeque;

use bytes::Bytes;
use deepsix_protocol::MatchId;
use parking_lot::Mutex;

/// The longest take 2 MB or so.
const KEPT: usize = 8;

#[derive(Default)]
pub struct RecentReplays(Mutex<VecDeque<(MatchId, String, Bytes)>>);

impl RecentReplays {
    pub fn get(&self, id: MatchId, tag: &str) -> Option<Bytes> {
        let files = self.0.lock();
        files.iter().find(|(of, with_tag, _)| *of == id && with_tag == tag).map(|(.., json)| json.clone())
    }

    pub fn add(&self, id: MatchId, tag: String, json: Bytes) {
        let mut files = self.0.lock();
        files.retain(|(of, ..)| *of != id);
        files.push_front((id, tag, json));
        files.truncate(KEPT);
    }
}
