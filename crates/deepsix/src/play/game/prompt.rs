//! Asks for a line.

use deepsix_client::Owed;

use super::Game;
use crate::play::{actions::counted, draw, narrate};

impl Game {
    /// Says whether it is the player's turn to type, and so whether a script's next line is due.
    pub(super) fn prompt(&mut self) -> anyhow::Result<bool> {
        if self.live_on_screen().is_some() {
            return self.prompt_in_battle();
        }
        let is_settled = self.session.is_caught_up();
        if is_settled && self.terminal.is_interactive {
            self.terminal.prompt(if self.awaits_opponent() { "Waiting for an opponent" } else { "What next" })?;
        }
        Ok(is_settled && !self.awaits_opponent() && !self.awaits_pairing())
    }

    fn prompt_in_battle(&mut self) -> anyhow::Result<bool> {
        let Some(screen) = &mut self.screen else { return Ok(false) };
        let view = self.session.view(screen.id).filter(|view| view.seq() == screen.narrated_seq);
        let Some((view, seat)) = view.and_then(|view| Some((view, view.seat()?))) else { return Ok(false) };
        let Some(owed) = self.session.owed(view.id()) else {
            let is_computer = view.player(seat.other()).level.is_some();
            if self.terminal.is_interactive && self.session.is_caught_up() && !is_computer {
                self.terminal.prompt(&format!("Waiting for {}", narrate::name_of(view, seat.other())))?;
            }
            // No script should wait for days.
            return Ok(view.days().is_some() && self.session.is_caught_up());
        };
        let seconds = view.deadline().map(|deadline| (deadline.saturating_sub(self.session.now()) + 500).max(0) / 1000);
        let clock = seconds.map(|seconds| format!(" ({seconds} s)")).unwrap_or_default();
        let (picture, question) = match (owed, &screen.draft) {
            (Owed::Shots { count, fuel, .. }, _) => {
                let fuel = if view.rules().advanced { format!(", with {fuel} fuel") } else { String::new() };
                (draw::battle(view, seat), format!("Fire at {}{fuel}", counted(count, "square")))
            }
            (_, Some(draft)) => (draw::fleet(draft, view.rules()), "Enter seals this fleet, or `shuffle`".into()),
            (_, None) => return Ok(false),
        };
        if screen.drawn_for.replace(owed) != Some(owed) {
            self.terminal.print(&picture)?;
        }
        self.terminal.prompt(&(question + &clock))?;
        Ok(true)
    }
}
