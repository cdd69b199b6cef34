//! A match as a state machine: an action and the time go in, and records come out.
//!
//! It has no I/O, no clock and no randomness, and knows nothing of where a match came from.

mod actions;
mod deadlines;
mod no_shows;

pub use actions::{Action, Uptime};
use deepsix_protocol::{AbortCause, EndReason, MAX_EVENTS, MatchId, Reveal, UnixMs};
use deepsix_rules::{Battle, BattleEvent, Seat};

use crate::{
    Setup,
    record::{Ending, Record, RecordKind},
};

/// Its caller stores the records that a call returns before it shows them, and throws the referee away if it can't.
/// It calls [`expire`](Self::expire) once [`due`](Self::due) has passed, and [`resume`](Self::resume) after a fault.
#[derive(Clone, PartialEq)]
pub struct Referee {
    id: MatchId,
    setup: Setup,
    secrets: [Option<Reveal>; 2],
    battle: Option<Battle>,
    ended: bool,
    seq: u32,
    last_time: UnixMs,
    /// When the match was created, or last resumed.
    waiting_since: UnixMs,
    deadline: Option<UnixMs>,
    /// On a shared device, the seat whose clock runs.
    seated: Option<Seat>,
}

impl Referee {
    /// A new match, and its first record.
    pub fn open(id: MatchId, mut setup: Setup, now: UnixMs) -> (Referee, Record) {
        setup.ready_by = setup.terms.pace.ready_within_ms.map(|period| now + period);
        let record = Record { seq: 1, time: now, kind: RecordKind::Created(Box::new(setup.clone())) };
        (Referee::at_creation(id, setup, now), record)
    }

    /// The state after these records, or `None` if they are not a match's log.
    pub fn fold(id: MatchId, records: &[Record]) -> Option<Referee> {
        let (Record { time, kind: RecordKind::Created(setup), .. }, rest) = records.split_first()? else {
            return None;
        };
        let mut referee = Referee::at_creation(id, (**setup).clone(), *time);
        for record in rest {
            if let RecordKind::Played { event, .. } = &record.kind {
                referee.battle.as_mut()?.apply(event);
            }
            referee.note(record)?;
        }
        Some(referee)
    }

    fn at_creation(id: MatchId, setup: Setup, time: UnixMs) -> Referee {
        let deadline = setup.ready_by;
        Referee {
            id,
            setup,
            secrets: [None, None],
            battle: None,
            ended: false,
            seq: 1,
            last_time: time,
            waiting_since: time,
            deadline,
            seated: None,
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn seq(&self) -> u32 {
        self.seq
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn has_started(&self) -> bool {
        self.battle.is_some()
    }

    /// Whether the match waits for that seat's layout or shots.
    pub fn awaits(&self, seat: Seat) -> bool {
        !self.ended
            && self.battle.as_ref().map_or(self.secrets[seat].is_none(), |battle| battle.seats()[seat].shots > 0)
    }

    /// Takes in all of a record but a move's effect on the battle, which a live move has had already.
    fn note(&mut self, record: &Record) -> Option<()> {
        match &record.kind {
            RecordKind::Created(_) => return None,
            RecordKind::Sealed { seat, secret, .. } => self.secrets[*seat] = Some(secret.clone()),
            RecordKind::Started { seats, deadline, .. } => {
                let layouts = self.reveal()?.map(|secret| secret.layout);
                self.battle = Some(Battle::resume_unchecked(self.setup.rules.clone(), &layouts, *seats));
                self.deadline = *deadline;
            }
            RecordKind::Played { deadline, .. } => {
                self.deadline = *deadline;
                self.seated = self.seated.filter(|_| deadline.is_some());
            }
            RecordKind::Resumed { deadline, .. } => {
                self.deadline = Some(*deadline);
                self.waiting_since = record.time;
            }
            RecordKind::Seated { seat, deadline, .. } => {
                self.deadline = Some(*deadline);
                self.seated = Some(*seat);
            }
            RecordKind::Ended(_) => {
                self.deadline = None;
                self.ended = true;
            }
        }
        self.seq = record.seq;
        self.last_time = record.time;
        Some(())
    }

    fn reveal(&self) -> Option<[Reveal; 2]> {
        Some([self.secrets[0].clone()?, self.secrets[1].clone()?])
    }

    fn record(&mut self, kind: RecordKind, now: UnixMs) -> Record {
        let record = Record { seq: self.seq + 1, time: now, kind };
        self.note(&record);
        record
    }

    /// Records what the battle has just done, and the end of the match if that follows.
    fn record_play(&mut self, events: Vec<BattleEvent>, now: UnixMs) -> Vec<Record> {
        let mut records = Vec::with_capacity(events.len());
        for event in events {
            let deadline = self.deadline_after(&event, now);
            records.push(self.record(RecordKind::Played { event, deadline }, now));
        }
        if let Some(outcome) = self.battle.as_ref().and_then(Battle::outcome) {
            let (reason, cause) = EndReason::of(outcome);
            records.push(self.end(outcome.winner(), reason, cause, [false; 2], now));
        } else if self.seq >= MAX_EVENTS {
            records.push(self.abort(AbortCause::TooLong, [false; 2], now));
        }
        records
    }

    /// Ends the match with no winner. `blamed` are the seats that brought it about.
    pub fn abort(&mut self, cause: AbortCause, blamed: [bool; 2], now: UnixMs) -> Record {
        self.end(None, EndReason::Aborted, Some(cause), blamed, now)
    }

    fn end(
        &mut self,
        winner: Option<Seat>,
        reason: EndReason,
        cause: Option<AbortCause>,
        blamed: [bool; 2],
        now: UnixMs,
    ) -> Record {
        let ending = Ending {
            winner,
            reason,
            cause,
            reveal: self.reveal().filter(|_| self.has_started()),
            ratings: None,
            blamed,
            shots_spent: Seat::BOTH.map(|seat| self.battle.as_ref().map_or(0, |battle| battle.shots_spent(seat))),
            silent: [false; 2],
        };
        self.record(RecordKind::Ended(Box::new(ending)), now)
    }
}
