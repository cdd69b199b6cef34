//! What the server and its moderators have to tell the player.

use console::style;
use deepsix_protocol::{Announcement, UnixMs};

use super::Game;
use crate::play::terminal::one_line;

impl Game {
    /// It is dismissed on leaving.
    pub(super) fn show_notice(&mut self, time: UnixMs, text: &str) -> anyhow::Result<()> {
        self.last_notice = Some(time);
        self.stand_out(text)
    }

    pub(super) fn show_new_name(&mut self, time: UnixMs, name: &str, reason: Option<String>) -> anyhow::Result<()> {
        let reason = reason.map(|reason| format!(" The reason: {reason}")).unwrap_or_default();
        self.show_notice(time, &format!("A moderator has renamed you. From now on, use --name {name}.{reason}"))
    }

    pub(super) fn show_site(&mut self, announcement: Option<Announcement>, paused: bool) -> anyhow::Result<()> {
        let told = std::mem::replace(&mut self.told_announcement, announcement.clone());
        if let Some(news) = announcement.filter(|announcement| Some(announcement) != told.as_ref()) {
            self.stand_out(&format!("Announcement: {}", news.text))?;
        }
        match (std::mem::replace(&mut self.told_of_pause, paused), paused) {
            (false, true) => self.stand_out("New matches are paused for maintenance. Those under way go on."),
            (true, false) => self.stand_out("New matches can start again."),
            _ => Ok(()),
        }
    }

    fn stand_out(&mut self, text: &str) -> anyhow::Result<()> {
        self.say(&style(one_line(text)).yellow().to_string())
    }
}
