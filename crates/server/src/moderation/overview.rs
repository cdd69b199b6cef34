//! What an operator can ask.

use deepsix_protocol::PlayerId;
use deepsix_store::{FiledReport, OneSidedPair, PlayerState, PlayerTotals, PoolRating};

use super::{Moderation, Result};
use crate::base::{Refusal, settings::Period};

pub struct PlayerDetails {
    pub state: PlayerState,
    pub totals: PlayerTotals,
    pub ratings: Vec<PoolRating>,
}

impl Moderation {
    pub async fn player_details(&self, player: PlayerId) -> Result<PlayerDetails> {
        let mut connection = self.store.read().await?;
        Ok(PlayerDetails {
            state: connection.player_state(player).await?.ok_or(Refusal::NoSuchPlayer)?,
            totals: connection.player_totals(player).await?.ok_or(Refusal::NoSuchPlayer)?,
            ratings: connection.ratings(player).await?,
        })
    }

    /// Newest first.
    pub async fn reports(&self, about: Option<PlayerId>, within: Period, limit: u32) -> Result<Vec<FiledReport>> {
        let since = self.clock.now() - within.milliseconds();
        Ok(self.store.read().await?.reports(about, since, limit).await?)
    }

    /// Pairs whose rated matches, at least `meetings` of them, look like one feeding the other.
    pub async fn boosting(&self, meetings: u32, within: Period, limit: u32) -> Result<Vec<OneSidedPair>> {
        let since = self.clock.now() - within.milliseconds();
        Ok(self.store.read().await?.one_sided_pairs(since, meetings, limit).await?)
    }

    /// How many players, matches, reports and servers there are, by name.
    pub async fn totals(&self) -> Result<Vec<(&'static str, i64)>> {
        Ok(self.store.read().await?.totals().await?)
    }
}
