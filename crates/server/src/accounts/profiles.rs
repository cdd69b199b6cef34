use deepsix_protocol::{
    MatchId, Player, PlayerId, UnixMs,
    http::{History, Profile, RatingHistory, RatingPoint},
};
use deepsix_referee::ratings::{newcomer, shown, two_decimals};
use deepsix_rules::Preset;
use deepsix_store::{Connection, PoolRating, Store};
use derive_new::new;

use super::name_key;
use crate::{
    base::{Clock, Refusal, Result, paging::Page},
    matches::summary_of,
};

pub const RATING_POINTS: u32 = 200;

/// What anyone can read about a player.
#[derive(Clone, new)]
pub struct Profiles {
    /// The readers'.
    store: Store,
    clock: Clock,
}

/// The pool that a client names. Each ranked rule set has one.
pub fn rating_pool(name: &str) -> Result<&'static str> {
    Ok(Preset::from_name(name).filter(|preset| preset.is_ranked()).ok_or(Refusal::NoSuchRatingPool)?.name())
}

async fn named(connection: &mut Connection, name: &str) -> Result<Player> {
    Ok(connection.account_named(&name_key(name)).await?.ok_or(Refusal::NoSuchPlayer)?.player)
}

impl Profiles {
    pub async fn profile(&self, name: &str) -> Result<Profile> {
        let mut connection = self.store.read().await?;
        let now = self.clock.now();
        let player = named(&mut connection, name).await?;
        let unplayed = Preset::RANKED.iter().map(|set| PoolRating { pool: set.name().into(), rating: newcomer(now) });
        let ratings = unplayed.chain(connection.ratings(player.id).await?);
        Ok(Profile::new(player, ratings.map(|each| (each.pool, shown(&each.rating, now))).collect()))
    }

    /// Anyone but the player sees only the public matches.
    pub async fn history(
        &self,
        name: &str,
        viewer: Option<PlayerId>,
        page: Page<(UnixMs, MatchId)>,
    ) -> Result<History> {
        let mut connection = self.store.read().await?;
        let player = named(&mut connection, name).await?;
        let past = connection.history(player.id, viewer != Some(player.id), page.after, page.fetch()).await?;
        let (past, next) = page.cut(past, |past| (past.ended, past.id));
        let players = connection.players(past.iter().filter_map(|past| past.opponent).chain([player.id])).await?;
        let matches = past.iter().filter_map(|past| summary_of(past, &players).transpose());
        Ok(History::new(matches.collect::<Result<_>>()?, next))
    }

    pub async fn rating_history(&self, name: &str, ruleset: &str) -> Result<RatingHistory> {
        let mut connection = self.store.read().await?;
        let player = named(&mut connection, name).await?;
        let newest_first = connection.rating_history(player.id, rating_pool(ruleset)?, RATING_POINTS).await?;
        let points = newest_first
            .iter()
            .rev()
            .map(|past| RatingPoint::new(past.ended, two_decimals(past.rating), past.match_id));
        Ok(RatingHistory::new(points.collect()))
    }
}
