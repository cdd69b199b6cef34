//! Starts a rated match against the computer for a bot that has found no other.

use deepsix_protocol::UnixMs;
use deepsix_referee::house::{self, HOUSE_AFTER_MS};
use deepsix_rules::Preset;
use deepsix_store::QueuedPlayer;

use super::{Lobby, pairs::rating_of};
use crate::{
    base::{Refusal, Result, limits::Share},
    matches::toss,
};

impl Lobby {
    pub(super) fn is_due_at_the_house(&self, queued: &QueuedPlayer, now: UnixMs) -> bool {
        queued.ticket.house && self.waited_ms(queued, now) >= HOUSE_AFTER_MS
    }

    /// It does nothing unless the bot is online and still holds exactly that ticket.
    pub async fn start_against_the_house(&self, queued: &QueuedPlayer) -> Result<()> {
        let (bot, now) = (queued.state.player.id, self.clock.now());
        let setup = queued.ticket.rulesets.iter().find_map(|ruleset| {
            house::setup(bot, rating_of(queued, ruleset, now), Preset::from_name(ruleset)?, toss(), now)
        });
        let setup = setup.ok_or(Refusal::NoSuchQueue)?;
        if let Some(locked) = self.lock_still_queued(std::slice::from_ref(queued)).await? {
            self.matches.start(locked, setup, &[], Share::SERVER).await?;
            self.record_wait(queued);
        }
        Ok(())
    }
}
