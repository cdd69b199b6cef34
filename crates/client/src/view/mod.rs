mod grid;
#[cfg(test)]
mod tests;

use deepsix_protocol::{
    AbortCause, EndReason, Event, EventKind, MatchId, Mode, Next, PlayerId, RatingChange, Replay, SeatedPlayer,
    TournamentId, UnixMs, Verified, VerifyError, http::MatchSummary,
};
use deepsix_rules::{Board, Commitment, Rules, Seat};
pub use grid::{Cell, GridView};

use crate::Error;

/// A match's events, folded into what one viewer knows. A [`Session`](crate::Session) keeps these up to date.
///
/// One can also be folded from a replay:
///
/// ```no_run
/// use deepsix_client::{MatchView, protocol::Replay, rules::Seat};
///
/// # fn show(replay: Replay) -> Result<(), Box<dyn std::error::Error>> {
/// let mut events = replay.events.into_iter();
/// let mut view = MatchView::new(replay.summary.id, None, events.next().ok_or("no events")?)?;
/// for event in events {
///     view.apply(event)?;
///     println!("Seat 0 has {:?} afloat", view.grid(Seat::Zero).afloat());
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct MatchView {
    summary: MatchSummary,
    holds: [bool; 2],
    events: Vec<Event>,
    grids: [GridView; 2],
    commitments: [Option<Commitment>; 2],
    /// The `step` of each seat's latest accepted move.
    moved_at: [Option<u32>; 2],
    next: Option<Next>,
    deadline: Option<UnixMs>,
    ending: Option<Ending>,
}

/// A move that the match is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owed {
    /// A `ready`.
    #[non_exhaustive]
    Layout {
        /// Whose it is.
        seat: Seat,
    },
    /// A `fire`, before which the radar may be used.
    #[non_exhaustive]
    Shots {
        /// Whose it is.
        seat: Seat,
        /// The `step` that it must carry.
        step: u32,
        /// How many shots it must hold.
        count: usize,
        /// The fuel at hand.
        fuel: u16,
        /// The open squares of the other side's grid.
        open: Board,
    },
}

/// How a match ended.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Ending {
    /// `None` after a draw or an abort.
    pub winner: Option<Seat>,
    /// Why it ended.
    pub reason: EndReason,
    /// Why it was aborted.
    pub cause: Option<AbortCause>,
    /// Each seat's rating, if the match was rated.
    pub ratings: Option<[RatingChange; 2]>,
}

impl MatchView {
    /// Starts from a match's first event. With no `viewer`, or one who doesn't play, it is a spectator's view.
    pub fn new(id: MatchId, viewer: Option<PlayerId>, created: Event) -> Result<MatchView, Error> {
        let (1, EventKind::Created { players, rules, mode, ruleset, deadline, days, tournament, .. }) =
            (created.seq, &created.kind)
        else {
            return Err(Error::Protocol("a match must begin with `created`".into()));
        };
        rules.check_ranges().map_err(|error| Error::Protocol(error.to_string()))?;
        let mut summary =
            MatchSummary::new(id, *mode, ruleset.clone(), rules.clone(), (**players).clone(), created.time);
        summary.days = *days;
        summary.tournament = *tournament;
        Ok(MatchView {
            summary,
            holds: players.each_ref().map(|seated| Some(seated.player.id) == viewer),
            grids: [GridView::new(rules), GridView::new(rules)],
            commitments: [None; 2],
            moved_at: [None; 2],
            next: None,
            deadline: *deadline,
            ending: None,
            events: vec![created],
        })
    }

    /// Folds the next event in. One that was seen is skipped, and a gap is an error.
    pub fn apply(&mut self, event: Event) -> Result<(), Error> {
        if event.seq <= self.seq() {
            return Ok(());
        }
        if event.seq != self.seq() + 1 {
            return Err(Error::Protocol(format!("seq {} follows seq {}", event.seq, self.seq())));
        }
        self.note_move(&event.kind);
        self.note_clock(&event.kind);
        match &event.kind {
            EventKind::Sealed { seat, commitment, layout, .. } => {
                self.commitments[*seat] = Some(*commitment);
                self.grids[*seat].layout.clone_from(layout);
            }
            EventKind::Fired { strikes, .. } => {
                strikes.iter().for_each(|strike| self.grids[strike.seat.other()].take(strike));
            }
            EventKind::Ended { winner, reason, cause, reveal, ratings, .. } => {
                self.ending = Some(Ending { winner: *winner, reason: *reason, cause: *cause, ratings: *ratings });
                self.summary.winner = Some(*winner);
                for (grid, reveal) in self.grids.iter_mut().zip(reveal.iter()) {
                    grid.layout = grid.layout.take().or_else(|| Some(reveal.as_ref()?.layout.clone()));
                }
            }
            _ => {}
        }
        self.events.push(event);
        Ok(())
    }

    fn note_move(&mut self, kind: &EventKind) {
        let mover = match kind {
            EventKind::Locked { seat, .. } | EventKind::Scanned { seat, .. } => Some(*seat),
            EventKind::Fired { strikes, .. } if !self.rules().shots.is_simultaneous() => {
                strikes.first().map(|strike| strike.seat)
            }
            _ => None,
        };
        if let (Some(seat), Some(next)) = (mover, self.next) {
            self.moved_at[seat] = Some(next.seats[seat].step);
        }
    }

    fn note_clock(&mut self, kind: &EventKind) {
        if !matches!(kind, EventKind::Created { .. } | EventKind::Sealed { .. } | EventKind::Unknown) {
            self.next = kind.next().copied();
            self.deadline = match kind {
                EventKind::Resumed { deadline, .. } => Some(*deadline),
                _ => self.next.and_then(|next| next.deadline),
            };
        }
    }

    pub(crate) fn into_events(self) -> Vec<Event> {
        self.events
    }

    pub(crate) fn summary(&self) -> &MatchSummary {
        &self.summary
    }

    pub(crate) fn moved_at(&self, seat: Seat, step: u32) -> bool {
        self.moved_at[seat] == Some(step)
    }

    /// What the viewer owes, as of the latest event. In pass-and-play, seat 0's move comes first.
    pub fn owed(&self) -> Option<Owed> {
        Seat::BOTH.into_iter().filter(|&seat| self.holds[seat] && self.ending.is_none()).find_map(|seat| {
            if self.commitments[seat].is_none() {
                return Some(Owed::Layout { seat });
            }
            let state = self.next?.seats[seat];
            let open = self.grids[seat.other()].open();
            let count = state.shots.into();
            (count > 0).then_some(Owed::Shots { seat, step: state.step, count, fuel: state.fuel, open })
        })
    }

    /// Checks an ended match: that each revealed fleet is the one sealed at the start, and that playing every
    /// move again on those fleets gives exactly the results that were announced.
    pub fn verify(&self) -> Result<Verified, VerifyError> {
        Replay::new(self.summary.clone(), self.events.clone()).verify()
    }

    /// The match's id.
    pub fn id(&self) -> MatchId {
        self.summary.id
    }

    /// The latest event's `seq`.
    pub fn seq(&self) -> u32 {
        self.events.last().map_or(0, |event| event.seq)
    }

    /// Every event so far.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.summary.rules
    }

    /// How the match came about.
    pub fn mode(&self) -> Mode {
        self.summary.mode
    }

    /// In a battle of days, how many a move may take.
    pub fn days(&self) -> Option<u8> {
        self.summary.days
    }

    /// The tournament that the match is part of.
    pub fn tournament(&self) -> Option<TournamentId> {
        self.summary.tournament
    }

    /// Who sits in a seat.
    pub fn player(&self, seat: Seat) -> &SeatedPlayer {
        &self.summary.players[seat]
    }

    /// The viewer's seat: `None` for a spectator, and seat 0 in pass-and-play.
    pub fn seat(&self) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.holds[seat])
    }

    /// The waters that hold a seat's fleet.
    pub fn grid(&self, seat: Seat) -> &GridView {
        &self.grids[seat]
    }

    /// A seat's seal, once it is ready.
    pub fn commitment(&self, seat: Seat) -> Option<Commitment> {
        self.commitments[seat]
    }

    /// What each seat may do, while the battle runs.
    pub fn next(&self) -> Option<&Next> {
        self.next.as_ref()
    }

    /// When the clock runs out, for being ready or for a move.
    pub fn deadline(&self) -> Option<UnixMs> {
        self.deadline
    }

    /// How the match ended, once it has.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }
}
