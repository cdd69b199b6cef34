//! What players do.

use deepsix_protocol::{AbortCause, EndReason, Fault, PlayerId, Reveal, UnixMs};
use deepsix_rules::{Battle, Commitment, Layout, MoveError, Salt, Seat, Shot, Square};
use serde::{Deserialize, Serialize};

use super::Referee;
use crate::{
    MatchRefusal, Pace,
    record::{Record, RecordKind},
    time::MINUTE,
    view::Viewer,
};

type Result<T> = std::result::Result<T, Fault>;

/// A command to a match, with its randomness already drawn.
#[derive(Clone, Serialize, Deserialize)]
pub enum Action {
    /// The actor draws a layout where there is none, since only it knows the rules.
    Ready {
        layout: Option<Layout>,
        salt: Salt,
    },
    Fire {
        step: u32,
        shots: Vec<Shot>,
    },
    Radar {
        step: u32,
        at: Square,
    },
    Resign {
        abort_only: bool,
    },
    Claim,
    TakeSeat,
}

/// How long the server has been there for a match's players, which a claim must allow for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Uptime {
    /// When the server last took the match on.
    pub since: UnixMs,
    /// From then until a battle of days may be claimed.
    pub claim_grace_ms: i64,
}

impl Referee {
    /// The seat that a player acts for. One who holds both must say which.
    pub fn seat_of(&self, player: PlayerId, asked: Option<Seat>) -> Result<Seat> {
        match (Viewer::of(player, self.setup.people()).holds, asked) {
            (holds, Some(seat)) if holds[seat] => Ok(seat),
            ([true, false], None) => Ok(Seat::Zero),
            ([false, true], None) => Ok(Seat::One),
            ([true, true], None) => Err(MatchRefusal::SeatNotNamed.into()),
            _ => Err(MatchRefusal::NotAPlayer.into()),
        }
    }

    /// A refusal changes nothing.
    pub fn act(&mut self, seat: Seat, action: Action, now: UnixMs, uptime: Uptime) -> Result<Vec<Record>> {
        if self.ended {
            return Err(MatchRefusal::Ended.into());
        }
        match action {
            Action::Ready { layout, salt } => self.seal(seat, layout, salt, now),
            Action::Fire { step, shots } => {
                let events = self.battle_mut()?.fire(seat, step, &shots)?;
                Ok(self.record_play(events, now))
            }
            Action::Radar { step, at } => {
                let event = self.battle_mut()?.radar(seat, step, at)?;
                Ok(self.record_play(vec![event], now))
            }
            Action::Resign { abort_only } => self.resign(seat, abort_only, now).map(|record| vec![record]),
            Action::Claim => self.claim(seat, now, uptime).map(|record| vec![record]),
            Action::TakeSeat => self.take_seat(seat, now),
        }
    }

    fn battle_mut(&mut self) -> Result<&mut Battle> {
        self.battle.as_mut().ok_or_else(|| MatchRefusal::NotStarted.into())
    }

    fn seal(&mut self, seat: Seat, layout: Option<Layout>, salt: Salt, now: UnixMs) -> Result<Vec<Record>> {
        if self.has_started() {
            return Err(MatchRefusal::Started.into());
        }
        if self.secrets[seat].is_some() {
            return Err(MatchRefusal::AlreadySealed.into());
        }
        let rules = &self.setup.rules;
        let layout = layout.unwrap_or(Layout::new(Vec::new())).validate(rules)?;
        let battle = self.secrets[seat.other()].as_ref().map(|other| {
            let layouts = Seat::BOTH.map(|each| if each == seat { layout.clone() } else { other.layout.clone() });
            Battle::new(rules.clone(), &layouts, self.setup.first)
        });
        let started = battle.transpose()?.map(|battle| RecordKind::Started {
            first: Some(self.setup.first).filter(|_| !rules.shots.is_simultaneous()),
            seats: battle.seats(),
            deadline: self.fresh_deadline(now).filter(|_| !self.setup.shares_a_device()),
        });
        let commitment = Commitment::of(self.id.0, seat, &layout, &salt);
        let sealed = RecordKind::Sealed { seat, commitment, secret: Reveal::new(layout, salt) };
        Ok([sealed].into_iter().chain(started).map(|kind| self.record(kind, now)).collect())
    }

    fn resign(&mut self, seat: Seat, abort_only: bool, now: UnixMs) -> Result<Record> {
        match (self.has_started(), abort_only) {
            (false, _) => Ok(self.abort(AbortCause::Resigned, Seat::BOTH.map(|each| each == seat), now)),
            (true, false) => Ok(self.end(Some(seat.other()), EndReason::Resigned, None, [false; 2], now)),
            (true, true) => Err(MatchRefusal::TooLateToAbort.into()),
        }
    }

    fn claim(&mut self, seat: Seat, now: UnixMs, uptime: Uptime) -> Result<Record> {
        self.battle_mut()?;
        if self.setup.rules.timer.is_some() {
            return Err(MatchRefusal::ClaimUnderTimer.into());
        }
        if self.awaits(seat) {
            return Err(MatchRefusal::ClaimOnOwnMove.into());
        }
        let Pace { claim_after_ms, days, .. } = self.setup.terms.pace;
        let grace_ms = if days.is_some() { uptime.claim_grace_ms } else { claim_after_ms };
        let wait_ms = (self.last_time + claim_after_ms).max(uptime.since.saturating_add(grace_ms)) - now;
        if wait_ms > 0 {
            return Err(
                MatchRefusal::ClaimTooEarly { minutes: claim_after_ms / MINUTE, wait_ms: wait_ms as u64 }.into()
            );
        }
        Ok(self.end(Some(seat), EndReason::Abandoned, None, [false; 2], now))
    }

    fn take_seat(&mut self, seat: Seat, now: UnixMs) -> Result<Vec<Record>> {
        let seats = self.battle_mut()?.seats();
        if !self.awaits(seat) || self.seated == Some(seat.other()) {
            return Err(MoveError::NotYourTurn.into());
        }
        let deadline = self.fresh_deadline(now).filter(|_| self.deadline.is_none());
        Ok(deadline
            .map(|deadline| self.record(RecordKind::Seated { seat, seats, deadline }, now))
            .into_iter()
            .collect())
    }
}
