//! Plays a replay's moves again on the revealed layouts, and compares every result.

use deepsix_rules::{Battle, BattleEvent, Commitment, Layout, Outcome, Rules, Seat, SeatState, Shot, Strike};

use super::{Replay, Verified, VerifyError};
use crate::{AbortCause, EndReason, Event, EventKind, MAX_EVENTS, Mode, Next, Reveal, http::MatchSummary};

type Check = Result<(), String>;

fn ensure(holds: bool, otherwise: &str) -> Check {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

impl Replay {
    /// Checks `seq`, seals, layouts, strikes, radar counts, `next.seats` and the winner; not times or ratings.
    pub fn verify(&self) -> Result<Verified, VerifyError> {
        let ending = self.events.iter().find_map(|event| match &event.kind {
            EventKind::Ended { winner, reason, reveal, .. } => Some((*winner, *reason, &**reveal)),
            _ => None,
        });
        let (winner, reason, reveal) =
            ending.ok_or_else(|| VerifyError::NotAReplay("the match has not ended".into()))?;
        let mut checker = Checker {
            summary: &self.summary,
            reveal,
            ever_started: self.events.iter().any(|event| matches!(event.kind, EventKind::Started { .. })),
            commitments: [None; 2],
            layouts: [None, None],
            battle: None,
            owed: None,
            ended: false,
        };
        for (index, (seq, event)) in (1..).zip(&self.events).enumerate() {
            let Err(mut cause) = checker.check(seq, event, &self.events[index + 1..]) else { continue };
            // Skipping an event that mattered puts the blame on a later one.
            if let Some(skipped) = self.events[..index].iter().find(|event| event.kind == EventKind::Unknown) {
                cause += &format!(" (seq {} was skipped: its `kind` is unknown to this version)", skipped.seq);
            }
            return Err(VerifyError::Broken { seq, cause });
        }
        Ok(Verified { commitments: checker.commitments, started: checker.ever_started, winner, reason })
    }
}

struct Checker<'a> {
    summary: &'a MatchSummary,
    reveal: &'a [Option<Reveal>; 2],
    ever_started: bool,
    commitments: [Option<Commitment>; 2],
    layouts: [Option<Layout>; 2],
    battle: Option<Battle>,
    /// The `fired` that the last event made due, by closing a simultaneous round.
    owed: Option<BattleEvent>,
    ended: bool,
}

impl Checker<'_> {
    fn rules(&self) -> &Rules {
        &self.summary.rules
    }

    fn check(&mut self, seq: u32, event: &Event, later: &[Event]) -> Check {
        if event.seq != seq {
            return Err(format!("it is missing or out of place: seq {} stands there", event.seq));
        }
        ensure(!self.ended, "it follows the end of the match")?;
        ensure(
            matches!(event.kind, EventKind::Created { .. }) == (seq == 1),
            "`created` must be the first event, and only that",
        )?;
        if let Some(owed) = self.owed.take() {
            return compare(&owed, &event.kind);
        }
        match &event.kind {
            EventKind::Created { players, rules, mode, .. } => {
                rules.check_ranges().map_err(|error| error.to_string())?;
                let same_players = players.iter().zip(&self.summary.players).all(|(a, b)| a.player.id == b.player.id);
                ensure(
                    same_players && (rules, *mode) == (self.rules(), self.summary.mode),
                    "its players, rules or mode differ from those of `match`",
                )
            }
            EventKind::Sealed { seat, commitment, .. } => self.check_seal(*seat, *commitment),
            EventKind::Started { first, next } => self.check_start(*first, next),
            EventKind::Resumed { .. } | EventKind::Seated { .. } => {
                ensure(seats_after(&event.kind) == self.battle.as_ref().map(Battle::seats), WRONG_NEXT)
            }
            EventKind::Ended { winner, reason, cause, .. } => self.check_end(seq, *winner, *reason, *cause),
            EventKind::Unknown => Ok(()),
            kind => self.check_move(kind, later),
        }
    }

    fn check_seal(&mut self, seat: Seat, commitment: Commitment) -> Check {
        ensure(self.commitments[seat].replace(commitment).is_none(), "this seat has sealed already")?;
        let Some(Reveal { layout, salt }) = &self.reveal[seat] else {
            return ensure(!self.ever_started, "this seal is never opened");
        };
        ensure(
            Commitment::of(self.summary.id.0, seat, layout, salt) == commitment,
            "the revealed layout and salt don't match this seal",
        )?;
        let legal = layout.validate(self.rules()).map_err(|error| format!("the sealed layout is illegal: {error}"))?;
        self.layouts[seat] = Some(legal);
        Ok(())
    }

    fn check_start(&mut self, first: Option<Seat>, next: &Next) -> Check {
        let ([Some(zero), Some(one)], None) = (self.layouts.clone(), &self.battle) else {
            return Err("a battle starts once, after both seals".into());
        };
        ensure(first.is_none() == self.rules().shots.is_simultaneous(), "`first` doesn't suit the shot rule")?;
        let battle = Battle::new(self.rules().clone(), &[zero, one], first.unwrap_or(Seat::Zero))
            .map_err(|error| error.to_string())?;
        ensure(self.battle.insert(battle).seats() == next.seats, WRONG_NEXT)
    }

    fn check_move(&mut self, kind: &EventKind, later: &[Event]) -> Check {
        let battle = self.battle.as_mut().ok_or("the battle has not started")?;
        let step = |seat: Seat| battle.seats()[seat].step;
        let results = match kind {
            EventKind::Fired { strikes, .. } => {
                let strike = strikes.first().ok_or("nothing is fired")?;
                battle.fire(strike.seat, step(strike.seat), &shots_of(strike))
            }
            EventKind::Locked { seat, shots, .. } => {
                lock(battle, *seat, shots.clone().or_else(|| shots_landed(*seat, later)))
            }
            EventKind::Scanned { seat, at, .. } => battle.radar(*seat, step(*seat), *at).map(|event| vec![event]),
            EventKind::TimedOut { seats, .. } if battle.rules().timer.is_some() => {
                Ok(battle.time_out(if self.summary.mode == Mode::Local { seats } else { &Seat::BOTH }))
            }
            _ => return Err("these rules have no such event".into()),
        };
        let mut results = results.map_err(|error| format!("the move is illegal: {error}"))?.into_iter();
        compare(&results.next().ok_or("no move was owed")?, kind)?;
        self.owed = results.next();
        Ok(())
    }

    fn check_end(&mut self, seq: u32, winner: Option<Seat>, reason: EndReason, cause: Option<AbortCause>) -> Check {
        self.ended = true;
        let battle = self.battle.as_ref();
        let holds = match battle.and_then(Battle::outcome) {
            Some(outcome) => (winner, (reason, cause)) == (outcome.winner(), EndReason::of(outcome)),
            None => match (reason, winner, battle) {
                (EndReason::Resigned, Some(_), Some(_)) => true,
                (EndReason::Abandoned, Some(winner), Some(battle)) => {
                    self.rules().timer.is_none() && battle.seats_to_move().eq([winner.other()])
                }
                (EndReason::Aborted, None, _) => match cause {
                    Some(AbortCause::Resigned | AbortCause::NotReady) => battle.is_none(),
                    Some(AbortCause::TooLong) => seq > MAX_EVENTS,
                    Some(AbortCause::Idle) => self.rules().timer.is_none() || self.summary.mode == Mode::Local,
                    Some(AbortCause::Timeout) | None => false,
                    Some(_) => true,
                },
                _ => false,
            },
        };
        ensure(holds, "the battle doesn't give this winner and reason")?;
        let summary_agrees =
            self.summary.winner.flatten() == winner && self.summary.reason.is_none_or(|given| given == reason);
        ensure(summary_agrees, "its winner or reason differs from that of `match`")
    }
}

impl EndReason {
    /// How a match ends when its battle has this outcome.
    pub fn of(outcome: Outcome) -> (EndReason, Option<AbortCause>) {
        match outcome {
            Outcome::WonBySinking(_) => (EndReason::Sunk, None),
            Outcome::WonOnTime(_) => (EndReason::Timeout, None),
            Outcome::Draw => (EndReason::Draw, None),
            Outcome::BothTimedOut => (EndReason::Aborted, Some(AbortCause::Timeout)),
            _ => (EndReason::Unknown, None),
        }
    }
}

const WRONG_NEXT: &str = "`next.seats` is not what the rules give";

fn seats_after(kind: &EventKind) -> Option<[SeatState; 2]> {
    kind.next().map(|next| next.seats)
}

fn shots_of(strike: &Strike) -> Vec<Shot> {
    strike.shots.iter().map(|report| report.shot()).collect()
}

/// A spectator's `locked` has no shots, so they are read from the round's `fired`.
fn shots_landed(seat: Seat, later: &[Event]) -> Option<Vec<Shot>> {
    let strikes = later.iter().find_map(|event| match &event.kind {
        EventKind::Fired { strikes, .. } => Some(strikes),
        _ => None,
    })?;
    strikes.iter().find(|strike| strike.seat == seat).map(shots_of)
}

/// Any legal shots stand in for those that never landed, and for illegal ones, whose `fired` is then blamed.
fn lock(
    battle: &mut Battle,
    seat: Seat,
    shots: Option<Vec<Shot>>,
) -> Result<Vec<BattleEvent>, deepsix_rules::MoveError> {
    let state = battle.seats()[seat];
    battle.fire(seat, state.step, &shots.unwrap_or_default()).or_else(|_| {
        let open = battle.open_squares(seat.other()).squares();
        battle.fire(seat, state.step, &open.take(state.shots.into()).map(Shot::cannon).collect::<Vec<_>>())
    })
}

fn compare(expected: &BattleEvent, found: &EventKind) -> Check {
    let shows_shots = matches!(found, EventKind::Locked { shots: Some(_), .. });
    let expected = EventKind::from_battle(expected, found.next().and_then(|next| next.deadline), [shows_shots; 2]);
    if expected == *found {
        return Ok(());
    }
    let should_be = serde_json::to_string(&expected).unwrap_or_default();
    Err(format!("it disagrees with the rules and the sealed layouts, which give {should_be}"))
}
