//! What an operator can ask.

use deepsix_protocol::{MatchId, PlayerId};
use deepsix_store::{FiledReport, PlayerState, PlayerTotals, PoolRating};

use super::{Error, Moderation, Result};
use crate::{
    accounts::name_key,
    base::{Refusal, settings::Period},
};

pub struct PlayerDetails {
    pub state: PlayerState,
    pub parked: Vec<MatchId>,
    pub totals: PlayerTotals,
    pub ratings: Vec<PoolRating>,
}

impl Moderation {
    pub async fn player_details(&self, player: PlayerId) -> Result<PlayerDetails> {
        let mut connection = self.store.read().await?;
        let live = connection.participants(&[player]).await?;
        Ok(PlayerDetails {
            parked: live.iter().filter(|own| own.parked).map(|own| own.match_id).collect(),
            state: connection.player_state(player).await?.ok_or(Refusal::NoSuchPlayer)?,
            totals: connection.player_totals(player).await?.ok_or(Refusal::NoSuchPlayer)?,
            ratings: connection.ratings(player).await?,
        })
    }

    /// Newest first. `about` is a name or an id, a deleted player's too.
    pub async fn reports(&self, about: Option<&str>, within: Period, limit: u32) -> Result<Vec<FiledReport>> {
        let since = self.clock.now() - within.milliseconds();
        let Some(who) = about else {
            return Ok(self.store.read().await?.reports(None, since, limit).await?);
        };
        let (id, unknown) = match self.find_player(who).await {
            Ok(player) => (Some(player.id), None),
            Err(unknown @ Error::Refused(_)) => (who.trim().parse().ok(), Some(unknown)),
            Err(error) => return Err(error),
        };
        let reports = self.store.read().await?.reports(Some((id, &name_key(who))), since, limit).await?;
        unknown.filter(|_| reports.is_empty()).map_or(Ok(reports), Err)
    }

    /// How many players, matches, reports and servers there are, by name.
    pub async fn totals(&self) -> Result<Vec<(&'static str, i64)>> {
        Ok(self.store.read().await?.totals().await?)
    }
}
