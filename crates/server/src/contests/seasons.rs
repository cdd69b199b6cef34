//! Seasons. Each step can be taken twice, or by several nodes at once, without harm.

use std::time::Duration;

use deepsix_protocol::{
    UnixMs,
    http::{Season, SeasonBoard, Seasons},
};
use deepsix_rules::Preset;
use deepsix_store::{Board, FrozenLadder, Store, StoredSeason};

use super::{Contests, LadderChoice, LadderPage, calendar::months_around, leaderboards::entries};
use crate::{
    accounts::rating_pool,
    base::{Refusal, Result, paging::Page, settings::SeasonLength},
};

const MARKED_RANKS: u32 = 10;
const RATINGS_COPIED_AT_A_TIME: u32 = 1000;
const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(10);

fn shown(season: &StoredSeason) -> Season {
    Season::new(season.id, season.starts, season.ends, !season.frozen)
}

impl Contests {
    /// A page's cursor is its last season.
    pub async fn seasons(&self, page: Page<u32>) -> Result<Seasons> {
        let last = page.after.map_or(u32::MAX, |id| id.saturating_sub(1));
        let seasons = self.store.for_readers().read().await?.seasons_up_to(last, page.fetch()).await?;
        let (seasons, next) = page.cut(seasons, |season| season.id);
        Ok(Seasons::new(seasons.iter().map(shown).collect(), next))
    }

    /// Until it is frozen, a season's board is the established one.
    pub async fn season_board(&self, id: &str, ruleset: String, bots: bool, page: LadderPage) -> Result<SeasonBoard> {
        let id = id.parse().map_err(|_| Refusal::NoSuchSeason)?;
        let mut connection = self.store.for_readers().read().await?;
        let season = connection.seasons_up_to(id, 1).await?.pop();
        let season = season.filter(|season| season.id == id).ok_or(Refusal::NoSuchSeason)?;
        let (entries, next) = if season.frozen {
            let ladder = FrozenLadder { season: id, pool: rating_pool(&ruleset)?, bots };
            entries(page, connection.frozen_board(ladder, page.after_key(), page.fetch()).await?, season.ends)
        } else {
            drop(connection);
            let live = self.leaderboard(LadderChoice { ruleset, bots, board: Board::Established }, None, page).await?;
            (live.entries, live.next)
        };
        Ok(SeasonBoard::new(shown(&season), entries, next))
    }

    /// Fits the season under way to the settings, which may have changed.
    pub async fn reschedule_season(&self) -> Result<()> {
        let now = self.clock.now();
        let mut connection = self.store.write().await?;
        for season in connection.unfrozen_seasons().await?.into_iter().filter(|season| season.ends > now) {
            match self.season_at(season.id, now.max(season.starts)) {
                Some(planned) if (planned.ends, planned.active_since) == (season.ends, season.active_since) => {}
                Some(planned) => drop(connection.move_end_of_season(&planned, season.ends).await?),
                None => connection.drop_seasons_ending_after(now).await?,
            }
        }
        Ok(())
    }

    /// Opens a season if none is under way, and freezes those that have ended.
    pub async fn keep_seasons(&self) -> Result<()> {
        let now = self.clock.now();
        let unfrozen = self.store.read().await?.unfrozen_seasons().await?;
        if unfrozen.iter().all(|season| season.ends <= now)
            && let Some(mut next) = self.season_at(1, now)
        {
            let mut connection = self.store.write().await?;
            let latest = connection.seasons_up_to(u32::MAX, 1).await?.pop();
            if let Some(latest) = latest {
                next.id = latest.id + 1;
                next.starts = next.starts.max(latest.ends);
            }
            // Another node may have opened it since.
            if latest.is_none_or(|latest| latest.ends <= now) {
                connection.add_season(&next).await?;
            }
        }
        for season in unfrozen.iter().filter(|season| season.ends <= now) {
            freeze(&self.store, season).await?;
        }
        Ok(())
    }

    /// The season that the settings ask for at that time.
    fn season_at(&self, id: u32, time: UnixMs) -> Option<StoredSeason> {
        let months = match self.ladder.season {
            SeasonLength::Month => 1,
            SeasonLength::Quarter => 3,
            SeasonLength::Year => 12,
            SeasonLength::Off => return None,
        };
        let (starts, ends) = months_around(time, months)?;
        let active_since = ends - self.ladder.active_within.milliseconds();
        Some(StoredSeason { id, starts, ends, active_since, frozen: false })
    }
}

/// Ends the season under way, if there is one, and returns it. The next runs for the rest of its time.
pub async fn end_season_now(store: &Store, now: UnixMs) -> deepsix_store::Result<Option<StoredSeason>> {
    let mut transaction = store.begin().await?;
    let Some(mut season) = transaction.unfrozen_seasons().await?.into_iter().next() else {
        return Ok(None);
    };
    // Otherwise it has only to be frozen, as after a command that was cut short.
    if season.ends > now {
        let planned = season;
        season = StoredSeason { ends: now, active_since: now - (planned.ends - planned.active_since), ..planned };
        if !transaction.move_end_of_season(&season, planned.ends).await? {
            return Ok(None);
        }
        transaction.add_season(&StoredSeason { id: planned.id + 1, starts: now, ..planned }).await?;
    }
    transaction.commit().await?;
    freeze(store, &season).await?;
    Ok(Some(season))
}

async fn freeze(store: &Store, season: &StoredSeason) -> deepsix_store::Result<()> {
    let mut after = None;
    loop {
        after = store.write().await?.copy_to_season(season, after, RATINGS_COPIED_AT_A_TIME).await?;
        if after.is_none() {
            break;
        }
        tokio::time::sleep(PAUSE_BETWEEN_BATCHES).await;
    }
    let mut transaction = store.begin().await?;
    if !transaction.set_frozen(season.id).await? {
        return Ok(());
    }
    for (preset, bots) in Preset::RANKED.iter().flat_map(|preset| [(preset, false), (preset, true)]) {
        let ladder = FrozenLadder { season: season.id, pool: preset.name(), bots };
        let best = transaction.frozen_board(ladder, None, LadderPage::LONGEST.fetch()).await?;
        for entry in entries(LadderPage::LONGEST, best, season.ends).0.iter().filter(|entry| entry.rank <= MARKED_RANKS)
        {
            transaction.add_season_mark(ladder, entry.player.id, entry.rank).await?;
        }
    }
    transaction.commit().await?;
    tracing::info!(season = season.id, "a season has ended, and its boards are frozen");
    Ok(())
}
