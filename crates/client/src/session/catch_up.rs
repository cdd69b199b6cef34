//! The commands that a session sends by itself to catch up, until each is answered.

use std::collections::HashMap;

use deepsix_protocol::{Command, MatchId, RequestId};
use tokio::time::Instant;

use super::resend;

pub(super) struct Errand {
    pub command: Command,
    /// How often the server has put it off.
    pub refusals: u32,
}

/// It belongs to one connection, and holds at most a command for each match, one for the queue and a `ping`.
#[derive(Default)]
pub(super) struct CatchUp {
    sent: HashMap<RequestId, Errand>,
    postponed: Vec<(Instant, Errand)>,
}

impl CatchUp {
    pub fn note_sent(&mut self, id: RequestId, errand: Errand) {
        self.sent.insert(id, errand);
    }

    pub fn take_answered(&mut self, id: &RequestId) -> Option<Errand> {
        self.sent.remove(id)
    }

    pub fn postpone(&mut self, errand: Errand, until: Instant) {
        self.postponed.push((until, errand));
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.postponed.iter().map(|(due, _)| *due).min()
    }

    pub fn take_due(&mut self) -> Vec<Errand> {
        self.postponed.extract_if(.., |(due, _)| *due <= Instant::now()).map(|(_, errand)| errand).collect()
    }

    /// A reply that is on its way will then be nobody's.
    pub fn cancel(&mut self, id: MatchId) {
        let stays = |errand: &Errand| resend::match_of(&errand.command) != Some(id);
        self.sent.retain(|_, errand| stays(errand));
        self.postponed.retain(|(_, errand)| stays(errand));
    }

    pub fn is_empty(&self) -> bool {
        self.commands().next().is_none()
    }

    pub fn watches(&self, id: MatchId) -> bool {
        self.commands().any(|command| resend::match_of(command) == Some(id))
    }

    pub fn joins_a_queue(&self) -> bool {
        self.commands().any(|command| matches!(command, Command::QueueJoin(_)))
    }

    /// Whether the pushes that follow the welcome may still be on their way.
    pub fn awaits_greeting(&self) -> bool {
        self.commands().any(|command| matches!(command, Command::Ping(_)))
    }

    fn commands(&self) -> impl Iterator<Item = &Command> {
        self.sent.values().chain(self.postponed.iter().map(|(_, errand)| errand)).map(|errand| &errand.command)
    }
}
