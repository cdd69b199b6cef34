//! Leaves nobody waiting for a player who has gone.

use std::time::Duration;

use deepsix_client::MatchView;
use deepsix_protocol::{
    Activity, Command,
    command::{ChallengeCancel, Resign, RoomCancel, TournamentLeave},
};
use tokio::time::timeout;

use super::Game;

/// How long leaving waits for the server.
pub const LEAVE_TIMEOUT: Duration = Duration::from_secs(3);

impl Game {
    pub(super) async fn leave(mut self) -> anyhow::Result<()> {
        if let Some(time) = self.last_notice {
            // If this fails, the player is told again next time.
            let _ = timeout(LEAVE_TIMEOUT, self.api.dismiss_notices(time)).await;
        }
        let (commands, text) = self.farewell();
        if !self.session.player().guest && !self.session.entries().is_empty() {
            self.say("You stay entered in your tournaments. A knockout doesn't wait long for one who is away.")?;
        }
        let sending = async {
            for command in commands {
                let _too_late = self.session.send(command).await;
            }
        };
        let _unreachable = timeout(LEAVE_TIMEOUT, sending).await;
        self.session.close().await;
        Ok(self.terminal.print(text)?)
    }

    /// A guest can't come back, and so leaves every tournament and resigns every battle. An account's go on, as
    /// does all that is for days.
    fn farewell(&self) -> (Vec<Command>, &'static str) {
        let is_guest = self.session.player().guest;
        let is_hosting = matches!(self.session.activity(), Some(Activity::Room { days: None, .. }));
        let parked: Vec<_> = self.session.parked().map(MatchView::id).collect();
        let active = self.session.activity().and_then(Activity::match_id);
        let active = active.filter(|id| !self.has_ended(*id) && !parked.contains(id));

        let mut commands = Vec::from_iter(is_hosting.then(|| RoomCancel::new().into()));
        commands.extend(self.asked.iter().map(|&id| ChallengeCancel::new(id).into()));
        if is_guest {
            // First, so that no next battle follows a resignation.
            let entered = self.session.entries().iter().map(|entry| entry.tournament.id.to_string());
            commands.extend(entered.map(|id| TournamentLeave::new(id).into()));
            commands.extend(active.iter().chain(&parked).map(|&id| Resign::new(id).into()));
        }
        let text = match (active, parked.is_empty()) {
            _ if is_hosting => "You close the room.",
            (None, true) => "Goodbye.",
            _ if is_guest => "You resign.",
            (Some(_), _) => "The match goes on. Run this again to return to it.",
            (None, false) => "Your battles go on. Run this with --battles to return to them.",
        };
        (commands, text)
    }
}
