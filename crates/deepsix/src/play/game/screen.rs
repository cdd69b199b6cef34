//! Which of the player's matches is shown, and the telling of its events.

use anyhow::{Context, ensure};
use deepsix_client::{MatchView, Owed};
use deepsix_protocol::{Event, EventKind, MatchId};
use deepsix_rules::{Layout, Seat};

use super::Game;
use crate::play::{draw, narrate};

/// How many of a battle's latest events are told again on returning to it.
const RECALLED_EVENTS: u32 = 3;

pub struct Screen {
    pub id: MatchId,
    /// The `seq` up to which it has been put into words.
    pub narrated_seq: u32,
    /// Its events are coming again after a rewind, and only where they lead is shown.
    pub is_reloading: bool,
    /// The move that the grids were last drawn for.
    pub drawn_for: Option<Owed>,
    /// The fleet that Enter would seal.
    pub draft: Option<Layout>,
}

impl Game {
    /// The match on the screen, and the player's seat in it.
    pub(super) fn view(&self) -> Option<(&MatchView, Seat)> {
        self.own_view(self.screen.as_ref()?.id)
    }

    pub(super) fn own_view(&self, id: MatchId) -> Option<(&MatchView, Seat)> {
        self.session.view(id).and_then(|view| Some((view, view.seat()?)))
    }

    pub(super) fn is_shown(&self, id: MatchId) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.id == id)
    }

    pub(super) fn has_ended(&self, id: MatchId) -> bool {
        self.session.view(id).is_some_and(|view| view.ending().is_some())
    }

    /// The match on the screen, unless it has ended. Its events may be yet to come.
    pub(super) fn live_on_screen(&self) -> Option<MatchId> {
        self.screen.as_ref().map(|screen| screen.id).filter(|&id| !self.has_ended(id))
    }

    pub(super) fn check_off_the_clock(&self) -> anyhow::Result<()> {
        ensure!(!self.is_on_the_clock(), "this battle has a clock: finish it first");
        Ok(())
    }

    pub(super) fn is_on_the_clock(&self) -> bool {
        self.view().is_some_and(|(view, _)| view.ending().is_none() && view.rules().timer.is_some())
    }

    /// Shows a match that someone else has begun, and remembers the battle that it takes the player from.
    pub(super) fn take_to(&mut self, id: MatchId) -> anyhow::Result<()> {
        // Any match that becomes the activity ends a ticket or a room.
        self.is_seeking &= self.session.is_parked(id);
        if self.is_shown(id) {
            return Ok(());
        }
        if self.has_arrived {
            self.terminal.ring()?;
        }
        if let Some(earlier) = self.live_on_screen() {
            self.interrupted = Some(earlier);
            self.say("\nAnother battle begins. You will come back to this one.")?;
        }
        self.finished = None;
        self.open(id)
    }

    /// Shows the match that the player has just asked for, unless a clock is running in the one on the screen.
    pub(super) fn enter(&mut self, id: Option<MatchId>) -> anyhow::Result<()> {
        let Some(id) = id.filter(|_| !self.is_on_the_clock()) else { return Ok(()) };
        self.is_seeking &= self.session.is_parked(id);
        self.interrupted = self.live_on_screen().or(self.interrupted);
        self.finished = None;
        self.open(id)
    }

    /// Puts a match on the screen, and recalls what the session holds of it: who plays, the seals and the last moves.
    pub(super) fn open(&mut self, id: MatchId) -> anyhow::Result<()> {
        self.interrupted.take_if(|interrupted| *interrupted == id);
        self.screen = Some(Screen { id, narrated_seq: 0, is_reloading: false, drawn_for: None, draft: None });
        let Some(view) = self.session.view(id) else { return Ok(()) };
        let is_recalled = |event: &&Event| {
            matches!(event.kind, EventKind::Created { .. } | EventKind::Sealed { .. })
                || view.seq() - event.seq < RECALLED_EVENTS
        };
        let recalled: Vec<_> = view.events().iter().filter(is_recalled).cloned().collect();
        let is_waiting = view.next().is_some() && view.owed().is_none();
        recalled.iter().try_for_each(|event| self.narrate(id, event))?;
        // Otherwise the prompt draws it.
        match self.view() {
            Some((view, seat)) if is_waiting => self.say(&draw::battle(view, seat)),
            _ => Ok(()),
        }
    }

    /// Tells an event, if its match is on the screen and it has not been told.
    pub(super) fn narrate(&mut self, id: MatchId, event: &Event) -> anyhow::Result<()> {
        let screen = self.screen.as_mut().filter(|screen| screen.id == id && screen.narrated_seq < event.seq);
        let Some((screen, view)) = screen.zip(self.session.view(id)) else { return Ok(()) };
        let Some(seat) = view.seat() else { return Ok(()) };
        screen.narrated_seq = event.seq;
        let is_told = !screen.is_reloading || matches!(event.kind, EventKind::Ended { .. });
        if is_told && let Some(text) = narrate::event(&event.kind, view, seat) {
            self.terminal.print(&text)?;
        }
        match event.kind {
            EventKind::Created { tournament, .. } => {
                screen.draft = Some(Layout::random(view.rules(), &mut rand::rng())?);
                screen.drawn_for = None;
                if let Some(tournament) = tournament.filter(|_| is_told) {
                    self.mention_tournament(tournament)?;
                }
            }
            EventKind::Ended { .. } => {
                if check_seals(view)? {
                    self.say("The opponent's seal holds, and every result agrees with it.")?;
                }
                self.finished = Some(id);
                self.move_on()?;
            }
            _ => {}
        }
        Ok(())
    }

    /// After the match on the screen has ended.
    fn move_on(&mut self) -> anyhow::Result<()> {
        let was_in_a_tournament = self.view().is_some_and(|(view, _)| view.tournament().is_some());
        if let Some(id) = self.interrupted.take().filter(|&id| self.session.view(id).is_some() && !self.has_ended(id)) {
            self.say("Back to the battle that you left. `rematch` is still for the one that has ended.")?;
            self.open(id)
        } else if self.awaits_opponent() {
            self.say("Still waiting for an opponent. Type `computer` to play meanwhile, or `cancel`.")
        } else if self.awaits_pairing() || (self.terminal.is_interactive && was_in_a_tournament) {
            self.say("Type `standings` to see how the tournament stands.")
        } else if self.terminal.is_interactive {
            self.say("Type `review`, `rematch` or `quit`.")?;
            self.mention_battles()
        } else {
            self.leaving = true;
            Ok(())
        }
    }

    /// Draws a rewound match once it is all there, unless the prompt or its end will.
    pub(super) fn finish_reloading(&mut self) -> anyhow::Result<()> {
        let Some(screen) = self.screen.as_mut().filter(|screen| screen.is_reloading) else { return Ok(()) };
        let view = self.session.view(screen.id).filter(|view| view.seq() == screen.narrated_seq);
        let Some((view, seat)) = view.and_then(|view| Some((view, view.seat()?))) else { return Ok(()) };
        if self.session.owed(view.id()).is_none() && view.ending().is_none() {
            if !self.session.is_caught_up() {
                return Ok(());
            }
            self.terminal.print(&draw::battle(view, seat))?;
        }
        screen.is_reloading = false;
        Ok(())
    }
}

/// Fails if an ended match was not played as sealed, and otherwise says whether its battle had started.
pub fn check_seals(view: &MatchView) -> anyhow::Result<bool> {
    Ok(view.verify().context("the match does not agree with its seals")?.started)
}
