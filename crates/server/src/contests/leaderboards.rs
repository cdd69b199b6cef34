use deepsix_protocol::{
    PlayerId,
    http::{Leaderboard, LeaderboardEntry},
};
use deepsix_referee::ratings::shown;
use deepsix_store::Ladder;

use super::Contests;
use crate::{
    accounts::rating_pool,
    base::{
        Result,
        paging::{Page, ranked},
    },
};

pub struct LadderChoice {
    pub ruleset: String,
    pub bots: bool,
    pub with_provisional: bool,
}

impl Contests {
    /// A page's cursor is the last rank on it, and where that player sorts.
    pub async fn leaderboard(&self, choice: LadderChoice, page: Page<(u32, (f64, PlayerId))>) -> Result<Leaderboard> {
        let now = self.clock.now();
        let settled_at = (!choice.with_provisional).then_some(now);
        let ladder = Ladder { pool: rating_pool(&choice.ruleset)?, bots: choice.bots, settled_at };
        let (above, after) = page.after.unzip();
        let rows = self.store.for_readers().read().await?.leaderboard(ladder, after, page.fetch()).await?;
        let (rows, next) = page.cut(ranked(above, rows), |(rank, row)| (*rank, (row.rating.rating, row.player.id)));
        let entries = rows.into_iter().map(|(rank, row)| {
            let rating = shown(&row.rating, now);
            LeaderboardEntry::new(rank, row.player, rating.rating, rating.deviation, rating.games)
        });
        Ok(Leaderboard::new(entries.collect(), next))
    }
}
