//! What a player does next, given only what the server has told it.

use std::collections::HashMap;

use rand::{RngExt, rngs::StdRng};
use serde_json::{Value, json};

use super::ledger::Entries;
use crate::support::aim;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Plays rated matches in this rule set, and moves at once.
    Rival(&'static str),
    /// Starts ten-second battles against the computer and never fires, so that deadlines keep falling due.
    Idler,
    /// Plays whatever battle a tournament gives them, and moves at once.
    Entrant,
}

/// What one socket has been told.
#[derive(Default)]
pub struct Knowledge {
    pub activity: Value,
    pub event_logs: HashMap<String, Vec<Value>>,
}

pub enum Plan {
    Wait,
    Send(Value),
    /// A command to the player's match, and their seat in it.
    Move(Value, usize),
    Retire,
}

impl Role {
    pub fn plan(self, player: &str, known: &Knowledge, ledger: &Entries, rng: &mut StdRng) -> Plan {
        match (known.activity["kind"].as_str(), self) {
            (None, Role::Entrant) if !ledger.tournaments_are_over => Plan::Wait,
            (None, _) if ledger.winding_down => Plan::Retire,
            (None, Role::Rival(ruleset)) => Plan::Send(json!({"type": "queue_join", "ruleset": ruleset})),
            // Seldom, so that the idlers' clocks are out of step.
            (None, Role::Idler) if rng.random_ratio(1, 20) => {
                Plan::Send(json!({"type": "bot_start", "level": "easy", "rules": {"timer": 10}}))
            }
            (Some("queue"), _) if ledger.winding_down => Plan::Send(json!({"type": "queue_leave"})),
            (Some("match"), _) => {
                let id = known.activity["match"].as_str().unwrap();
                let Some(event_log) = known.event_logs.get(id) else {
                    return Plan::Wait;
                };
                let seat = usize::from(event_log[0]["players"][0]["id"] != player);
                self.next_move(id, event_log, seat, ledger, rng).map_or(Plan::Wait, |mut command| {
                    command["match"] = json!(id);
                    Plan::Move(command, seat)
                })
            }
            _ => Plan::Wait,
        }
    }

    fn next_move(
        self,
        id: &str,
        event_log: &[Value],
        seat: usize,
        ledger: &Entries,
        rng: &mut StdRng,
    ) -> Option<Value> {
        let has = |kind: &str| event_log.iter().any(|event| event["kind"] == kind);
        if has("ended") {
            return None;
        }
        if !event_log.iter().any(|event| event["kind"] == "sealed" && event["seat"] == seat) {
            return Some(json!({"type": "ready"}));
        }
        if self == Role::Idler {
            return (ledger.winding_down || has("resumed") || has("timed_out")).then(|| json!({"type": "resign"}));
        }
        let state = &event_log.last()?["next"]["seats"][seat];
        if state["shots"].as_u64()? == 0 {
            return None;
        }
        if rng.random_ratio(1, 100) {
            return Some(json!({"type": "resign"}));
        }
        // Peeking keeps matches short. Until the enemy has been told of its own fleet, any will do to aim by.
        let enemy = [1 - seat, seat].iter().find_map(|&seat| ledger.layouts.get(&(id.into(), seat)))?;
        let shots = aim(event_log, seat, enemy, state, rng.random_bool(0.8));
        Some(json!({"type": "fire", "step": state["step"], "shots": shots}))
    }
}
