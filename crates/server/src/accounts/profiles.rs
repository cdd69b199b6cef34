use deepsix_protocol::{
    MatchId, Player, PlayerId, UnixMs,
    http::{AccuracyHistory, FoundPlayers, History, LadderRecord, Profile, RatingHistory, RatingPoint},
};
use deepsix_referee::ratings::{newcomer, shown, two_decimals};
use deepsix_rules::Preset;
use deepsix_store::{Board, Connection, Ladder, Store};
use derive_new::new;

use super::{cutoffs, name_key, place_on};
use crate::{
    base::{Clock, Refusal, Result, paging::Page, settings::Period},
    matches::summary_of,
};

pub const CHART_POINTS: u32 = 200;
const SEASON_MARKS: u32 = 100;
const TROPHIES: u32 = 100;

/// What anyone can read about a player.
#[derive(Clone, new)]
pub struct Profiles {
    /// The readers'.
    store: Store,
    clock: Clock,
    active_within: Period,
}

/// The pool that a client names. Each ranked rule set has one.
pub fn rating_pool(name: &str) -> Result<&'static str> {
    Ok(Preset::from_name(name).filter(|preset| preset.is_ranked()).ok_or(Refusal::NoSuchRatingPool)?.name())
}

/// A banned player has no profile.
pub(super) async fn named(connection: &mut Connection, name: &str) -> Result<Player> {
    let account = connection.account_named(&name_key(name)).await?.filter(|account| account.ban.is_none());
    Ok(account.ok_or(Refusal::NoSuchPlayer)?.player)
}

pub async fn history_of(
    connection: &mut Connection,
    player: PlayerId,
    public_only: bool,
    page: Page<(UnixMs, MatchId)>,
) -> Result<History> {
    let past = connection.history(player, public_only, page.after, page.fetch()).await?;
    let (past, next) = page.cut(past, |past| (past.ended, past.id));
    let players = connection.players(past.iter().filter_map(|past| past.opponent).chain([player])).await?;
    let matches = past.iter().filter_map(|past| summary_of(past, &players).transpose());
    Ok(History::new(matches.collect::<Result<_>>()?, next))
}

impl Profiles {
    pub async fn profile(&self, name: &str, viewer: Option<PlayerId>) -> Result<Profile> {
        let mut connection = self.store.read().await?;
        let cutoffs = cutoffs(&self.clock, self.active_within);
        let player = named(&mut connection, name).await?;
        let unplayed = Preset::RANKED.iter().map(|set| (set.name().into(), shown(&newcomer(cutoffs.now), cutoffs.now)));
        let mut profile = Profile::new(player.clone(), unplayed.collect());
        for own in connection.ratings(player.id).await? {
            let ladder = Ladder { pool: &own.pool, bots: player.bot, board: Board::Established };
            let place = place_on(&mut connection, ladder, cutoffs, &player, Some(&own)).await?;
            profile.records.insert(own.pool.clone(), LadderRecord::new(place, own.tally));
            profile.ratings.insert(own.pool, shown(&own.rating, cutoffs.now));
        }
        profile.marks = connection.season_marks(player.id, SEASON_MARKS).await?;
        profile.trophies = connection.trophies(player.id, viewer != Some(player.id), TROPHIES).await?;
        if let Some(viewer) = viewer.filter(|&viewer| viewer != player.id) {
            profile.versus = Some(connection.tally_against(viewer, player.id).await?);
        }
        Ok(profile)
    }

    /// A page's cursor is the key of its last name.
    pub async fn find(&self, prefix: &str, page: Page<String>) -> Result<FoundPlayers> {
        let after = page.after.as_deref().unwrap_or_default();
        let found = self.store.read().await?.accounts_starting(&name_key(prefix), false, after, page.fetch()).await?;
        let (players, next) =
            page.cut(found.into_iter().map(|account| account.player).collect(), |player| name_key(&player.name));
        Ok(FoundPlayers::new(players, next))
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
        history_of(&mut connection, player.id, viewer != Some(player.id), page).await
    }

    /// Under the same rule as the history.
    pub async fn accuracy_history(&self, name: &str, viewer: Option<PlayerId>) -> Result<AccuracyHistory> {
        let mut connection = self.store.read().await?;
        let player = named(&mut connection, name).await?;
        let mut points = connection.accuracy_history(player.id, viewer != Some(player.id), CHART_POINTS).await?;
        points.reverse();
        Ok(AccuracyHistory::new(points))
    }

    pub async fn rating_history(&self, name: &str, ruleset: &str) -> Result<RatingHistory> {
        let mut connection = self.store.read().await?;
        let player = named(&mut connection, name).await?;
        let pool = rating_pool(ruleset)?;
        let results = connection.rating_history(player.id, pool, CHART_POINTS).await?;
        let results =
            results.iter().rev().map(|past| RatingPoint::new(past.ended, two_decimals(past.rating), past.match_id));
        let mut points: Vec<_> = results.collect();
        for refund in connection.refunds_in(player.id, pool, CHART_POINTS).await? {
            let mut point = RatingPoint::new(refund.time, two_decimals(refund.rating), refund.match_id);
            point.refund = Some(true);
            points.push(point);
        }
        points.sort_by_key(|point| point.time);
        Ok(RatingHistory::new(points.split_off(points.len().saturating_sub(CHART_POINTS as usize))))
    }
}
