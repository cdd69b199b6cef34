//! What the clock does.

use deepsix_protocol::{AbortCause, UnixMs};
use deepsix_rules::{Battle, BattleEvent, Seat};

use super::Referee;
use crate::{
    record::{Record, RecordKind},
    time::SECOND,
};

/// For players to reconnect after a fault of the server's.
const GRACE_MS: i64 = 20 * SECOND;

impl Referee {
    /// When the running clock runs out.
    pub fn deadline(&self) -> Option<UnixMs> {
        self.deadline
    }

    /// When [`expire`](Self::expire) is due.
    pub fn due(&self) -> UnixMs {
        self.deadline.unwrap_or(self.last_time + self.setup.terms.pace.abort_after_ms)
    }

    /// What follows from nobody having moved in time.
    pub fn expire(&mut self, now: UnixMs) -> Vec<Record> {
        match (self.deadline, &mut self.battle) {
            (None, _) => vec![self.abort(AbortCause::Idle, [false; 2], now)],
            (Some(_), None) => vec![self.abort(AbortCause::NotReady, Seat::BOTH.map(|seat| self.awaits(seat)), now)],
            (Some(_), Some(battle)) => {
                let events = battle.time_out(self.seated.as_ref().map_or(&Seat::BOTH, std::slice::from_ref));
                self.record_play(events, now)
            }
        }
    }

    /// Moves the last record's time onto a clock that has been stepped since, for a claim and an idle abort.
    pub fn rebase(&mut self, onto_the_clock: impl FnOnce(UnixMs) -> UnixMs) {
        self.last_time = onto_the_clock(self.last_time);
    }

    /// Starts a running clock afresh after a fault of the server's.
    pub fn resume(&mut self, now: UnixMs) -> Option<Record> {
        self.deadline?;
        let seats = self.battle.as_ref().map(Battle::seats);
        let deadline =
            if self.has_started() { self.fresh_deadline(now)? } else { now + self.setup.terms.pace.ready_within_ms? };
        Some(self.record(RecordKind::Resumed { seats, deadline: deadline + GRACE_MS }, now))
    }

    pub(super) fn fresh_deadline(&self, now: UnixMs) -> Option<UnixMs> {
        self.setup.rules.timer.map(|seconds| now + UnixMs::from(seconds) * SECOND)
    }

    pub(super) fn deadline_after(&self, event: &BattleEvent, now: UnixMs) -> Option<UnixMs> {
        let seats = event.next()?;
        let simultaneous = self.setup.rules.shots.is_simultaneous();
        let deadline = match event {
            BattleEvent::Scanned { .. } => return self.deadline,
            BattleEvent::Locked { .. } | BattleEvent::TimedOut { .. } if simultaneous => self.deadline,
            _ => self.fresh_deadline(now),
        };
        let keeps_the_device = !simultaneous && self.seated.is_some_and(|seat| seats[seat].shots > 0);
        deadline.filter(|_| keeps_the_device || !self.setup.shares_a_device())
    }
}
