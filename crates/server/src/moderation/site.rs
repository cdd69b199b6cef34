//! What can be done to the whole site.

use deepsix_protocol::{Announcement, LogAction};
use deepsix_store::{SiteStatus, StoredSeason};
use serde_json::json;

use super::{
    Attribution, Error, Moderation, Result,
    authority::{Action, LONGEST_TEXT},
};
use crate::{base::text::check_text, contests::end_season_now};

impl Moderation {
    pub async fn announce(&self, by: &Attribution, text: &str) -> Result<SiteStatus> {
        let text = check_text("text", text, LONGEST_TEXT)?;
        let mut action = self.begin(by, LogAction::Announce).await?;
        action.details = json!({"text": text});
        // Clients tell one announcement from the next by its time.
        let earlier = action.transaction.site_status().await?.announcement;
        let time = earlier.map_or(action.now, |earlier| action.now.max(earlier.time + 1));
        action.transaction.set_announcement(Some(&Announcement::new(text, time))).await?;
        commit_status(action).await
    }

    pub async fn withdraw_announcement(&self, by: &Attribution) -> Result<SiteStatus> {
        let mut action = self.begin(by, LogAction::WithdrawAnnouncement).await?;
        action.transaction.set_announcement(None).await?;
        commit_status(action).await
    }

    pub async fn set_paused(&self, by: &Attribution, paused: bool) -> Result<SiteStatus> {
        let mut action = self.begin(by, if paused { LogAction::Pause } else { LogAction::Resume }).await?;
        action.transaction.set_paused(paused).await?;
        commit_status(action).await
    }

    /// Freezes the boards now, and starts another season for the rest of this one's time.
    pub async fn end_season(&self, by: &Attribution) -> Result<StoredSeason> {
        let season = end_season_now(&self.store, self.clock.now()).await?.ok_or(Error::NoSeason)?;
        self.begin(by, LogAction::EndSeason).await?.commit().await?;
        Ok(season)
    }
}

async fn commit_status(mut action: Action<'_>) -> Result<SiteStatus> {
    let status = action.transaction.site_status().await?;
    action.commit().await?;
    Ok(status)
}
