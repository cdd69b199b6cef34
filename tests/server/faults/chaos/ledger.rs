use std::{
    collections::{BTreeMap, HashMap},
    sync::{Mutex, MutexGuard},
};

use deepsix_rules::Layout;
use serde_json::Value;

use crate::support::eventually;

/// All that any player was ever told.
#[derive(Default)]
pub struct Ledger(Mutex<Entries>);

#[derive(Default)]
pub struct Entries {
    /// Each match's events, without their owners' secrets.
    pub shown: HashMap<String, Vec<Value>>,
    pub acknowledged: Vec<Acknowledged>,
    /// How often each error code and close code was met.
    pub errors: BTreeMap<String, usize>,
    pub layouts: HashMap<(String, usize), Layout>,
    pub newest_match: Option<String>,
    pub winding_down: bool,
    pub tournaments_are_over: bool,
    /// How often the store has lost commits. What a socket from before that is told proves nothing.
    pub rewinds: usize,
    time_outs: usize,
    rated_matches: usize,
}

#[derive(Debug)]
pub struct Acknowledged {
    pub command: Value,
    pub seat: usize,
    pub seq: usize,
}

impl Entries {
    /// Fails at once if anyone was shown another event in this place.
    pub fn note_shown(&mut self, id: &str, mut event: Value) {
        let fields = event.as_object_mut().unwrap();
        let [layout, ..] = ["layout", "salt", "shots"].map(|secret| fields.remove(secret));
        if let Some(layout) = layout {
            let seat = event["seat"].as_u64().unwrap() as usize;
            self.layouts.insert((id.into(), seat), serde_json::from_value(layout).unwrap());
        }
        let event_log = self.shown.entry(id.into()).or_default();
        if let Some(earlier) = event_log.get(event["seq"].as_u64().unwrap() as usize - 1) {
            return assert_eq!(*earlier, event, "match {id} has two histories");
        }
        match event["kind"].as_str().unwrap() {
            "created" => self.newest_match = Some(id.into()),
            "timed_out" => self.time_outs += 1,
            "ended" => self.rated_matches += usize::from(!event["ratings"].is_null()),
            _ => {}
        }
        event_log.push(event);
    }

    /// Forgets all that came after these `seq`s, and the matches that have none.
    pub fn rewind(&mut self, stored: &HashMap<String, usize>) {
        let last_of = |id: &str| stored.get(id).copied().unwrap_or(0);
        self.shown.iter_mut().for_each(|(id, event_log)| event_log.truncate(last_of(id)));
        let before = self.acknowledged.len();
        self.acknowledged.retain(|each| each.seq <= last_of(each.command["match"].as_str().unwrap()));
        assert!(self.acknowledged.len() < before, "the failover lost nothing");
        self.newest_match.take_if(|id| last_of(id) == 0);
        self.rewinds += 1;
    }
}

impl Ledger {
    pub fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn note_error(&self, what: String) {
        *self.entries().errors.entry(what).or_default() += 1;
    }

    pub fn time_outs(&self) -> usize {
        self.entries().time_outs
    }

    pub fn rated_matches(&self) -> usize {
        self.entries().rated_matches
    }

    /// Waits until play is under way again.
    pub async fn progress(&self) {
        let enough = self.entries().acknowledged.len() + 40;
        eventually("play to go on", async || self.entries().acknowledged.len() >= enough).await;
    }

    pub fn wind_down(&self) {
        self.entries().winding_down = true;
    }
}
