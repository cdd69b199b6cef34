use deepsix_protocol::{
    Player, PlayerId, UnixMs,
    http::{Leaderboard, LeaderboardEntry},
};
use deepsix_referee::{
    ratings::{shown, two_decimals},
    time::DAY,
};
use deepsix_store::{Board, Ladder, RatedPlayer};

use super::Contests;
use crate::{
    accounts::{cutoffs, place_on, rating_pool},
    base::{
        Result,
        paging::{Page, Placed},
    },
};

const RATINGS_MOVED_AT_A_TIME: u32 = 500;
/// A move is two changes.
const CHANGES_ADDED_UP_AT_A_TIME: u32 = 4 * RATINGS_MOVED_AT_A_TIME;

pub type LadderPage = Page<Placed<(f64, PlayerId)>>;

pub struct LadderChoice {
    pub ruleset: String,
    pub bots: bool,
    pub board: Board,
}

/// The page's entries as they are shown at `now`, and the cursor of the next.
pub(super) fn entries(
    page: LadderPage,
    rows: Vec<RatedPlayer>,
    now: UnixMs,
) -> (Vec<LeaderboardEntry>, Option<String>) {
    let (rows, next) = page.rank(rows, |row| (row.rating.rating, row.player.id), |(rating, _)| two_decimals(rating));
    let entry = |(rank, row): (u32, RatedPlayer)| {
        let rating = shown(&row.rating, now);
        LeaderboardEntry::new(rank, row.player, rating.rating, rating.deviation, rating.games)
    };
    (rows.into_iter().map(entry).collect(), next)
}

impl Contests {
    pub async fn leaderboard(
        &self,
        choice: LadderChoice,
        caller: Option<Player>,
        page: LadderPage,
    ) -> Result<Leaderboard> {
        let active_within = self.ladder.active_within;
        let cutoffs = cutoffs(&self.clock, active_within);
        let ladder = Ladder { pool: rating_pool(&choice.ruleset)?, bots: choice.bots, board: choice.board };
        let mut connection = self.store.for_readers().read().await?;
        let rows = connection.leaderboard(ladder, cutoffs, page.after_key(), page.fetch()).await?;
        let (entries, next) = entries(page, rows, cutoffs.now);
        let mut board = Leaderboard::new(entries, next);
        board.active_days = Some((active_within.milliseconds() as f64 / DAY as f64).ceil() as u32);
        if let Some(player) = caller {
            let own = connection.ratings(player.id).await?.into_iter().find(|own| own.pool == ladder.pool);
            board.you = Some(place_on(&mut connection, ladder, cutoffs, &player, own.as_ref()).await?);
        }
        Ok(board)
    }

    /// Moves the ratings that time has put on another board, and brings the counts behind ranks up to date.
    /// It does one batch of each, and says whether more may be left.
    pub async fn keep_boards(&self) -> Result<bool> {
        let cutoffs = cutoffs(&self.clock, self.ladder.active_within);
        if !self.store.read().await?.boards_need_upkeep(cutoffs).await? {
            return Ok(false);
        }
        let more_to_move = self.store.write().await?.move_between_boards(cutoffs, RATINGS_MOVED_AT_A_TIME).await?;
        let mut transaction = self.store.begin().await?;
        let more_to_add_up = transaction.add_up_rating_counts(CHANGES_ADDED_UP_AT_A_TIME).await?;
        transaction.commit().await?;
        Ok(more_to_move || more_to_add_up)
    }
}
