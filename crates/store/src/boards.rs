//! The leaderboards: their pages, a rank among millions, and who is on which.

use std::collections::BTreeMap;

use deepsix_protocol::{Player, PlayerId, UnixMs};
use deepsix_referee::ratings::StoredRating;
use uuid::Uuid;

use crate::{
    Connection, Result, Transaction,
    players::PLAYER,
    ratings::RATING,
    sql::{FromRow, Row, Time, Turn, Value, Write, args},
};

/// Postgres joins a batch into one statement, whose planning grows with its length.
const COUNTS_WRITTEN_AT_ONCE: usize = 50;

pub struct RatedPlayer {
    pub player: Player,
    pub rating: StoredRating,
}

/// Which ratings a leaderboard lists.
#[derive(Debug, Clone, Copy)]
pub struct Ladder<'a> {
    pub pool: &'a str,
    pub bots: bool,
    pub board: Board,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Board {
    /// Those who have played lately, with ratings that are not provisional.
    Established,
    /// The others who have played lately.
    Provisional,
    Everyone,
}

/// The times that decide who is on which board.
#[derive(Debug, Clone, Copy)]
pub struct Cutoffs {
    pub now: UnixMs,
    /// One who has not played since then is idle.
    pub active_since: UnixMs,
}

impl Board {
    /// Follows a condition on the table `r`. It is spelt out, so that every plan knows its index.
    fn condition(self) -> &'static str {
        match self {
            Board::Established => "AND r.board = 'established'",
            Board::Provisional => "AND r.board = 'provisional'",
            Board::Everyone => "",
        }
    }
}

impl FromRow for RatedPlayer {
    fn from_row(row: &Row) -> Result<RatedPlayer> {
        Ok(RatedPlayer { player: Player::from_row(row)?, rating: StoredRating::from_row(row)? })
    }
}

/// The ratings that time has put on another board, by an index each. `$1` is now, and `$2` is `active_since`.
const MISPLACED: [(&str, &str); 4] = [
    ("board = 'established' AND updated < $2", "updated"),
    ("board = 'provisional' AND updated < $2", "updated"),
    // The setting has been raised.
    ("board = 'idle' AND updated >= $2", "updated"),
    ("board = 'established' AND settled_until <= $1", "settled_until"),
];

impl Connection {
    /// The best ratings below `after`, by a walk down one index however deep the page.
    pub async fn leaderboard(
        &mut self,
        ladder: Ladder<'_>,
        cutoffs: Cutoffs,
        after: Option<(f64, PlayerId)>,
        limit: u32,
    ) -> Result<Vec<RatedPlayer>> {
        let (rating, player) = after.unwrap_or((f64::MAX, PlayerId(Uuid::max())));
        let mut args = args![ladder.pool, ladder.bots, rating, player, limit].to_vec();
        let mut on_the_board = ladder.board.condition().to_owned();
        if ladder.board == Board::Established {
            // Upkeep may be a moment behind. As a CASE, this can't tempt a plan to another index.
            on_the_board += " AND CASE WHEN r.settled_until > $6 THEN r.updated >= $7 END";
            args.extend([cutoffs.now, cutoffs.active_since].map(|time| Value::from(Time(time))));
        }
        let sql = format!(
            "SELECT {PLAYER}, {RATING} FROM ratings r {}
            WHERE r.ruleset = $1 AND r.bot = $2 AND r.listed {on_the_board} AND (r.rating, r.player) < ($3, $4)
            ORDER BY r.rating DESC, r.player DESC LIMIT $5",
            self.dialect().look_up("players", "p", "p.id = r.player"),
        );
        self.rows(&sql, &args).await
    }

    /// How many on the board have at least that rating. It counts rows only as far as the next whole point.
    pub async fn count_rated_from(&mut self, ladder: Ladder<'_>, least: f64) -> Result<u32> {
        let on_the_board = format!("r.ruleset = $1 AND r.bot = $2 {}", ladder.board.condition());
        let sum =
            |table| format!("(SELECT coalesce(sum(players), 0) FROM {table} r WHERE {on_the_board} AND point >= $5)");
        let sql = format!(
            "SELECT CAST({} + {} AS bigint)
                + (SELECT count(*) FROM ratings r WHERE {on_the_board} AND r.listed AND rating >= $3 AND rating < $4) AS total",
            sum("rating_counts"),
            sum("rating_count_changes"),
        );
        let next_point = least.floor() + 1.0;
        let args = args![ladder.pool, ladder.bots, least, next_point, next_point as i64];
        Ok(self.column("total", &sql, args).await?.pop().unwrap_or(0))
    }

    /// Whether [`move_between_boards`](Self::move_between_boards) or
    /// [`add_up_rating_counts`](Transaction::add_up_rating_counts) has work.
    pub async fn boards_need_upkeep(&mut self, cutoffs: Cutoffs) -> Result<bool> {
        let first = |(which, order)| format!("(SELECT 1 FROM ratings WHERE {which} ORDER BY {order} LIMIT 1)");
        let sql = format!(
            "SELECT coalesce((SELECT 1 FROM rating_count_changes ORDER BY id LIMIT 1), {}) IS NOT NULL AS is_due",
            MISPLACED.map(first).join(", ")
        );
        Ok(self.column::<bool>("is_due", &sql, args![Time(cutoffs.now), Time(cutoffs.active_since)]).await? == [true])
    }

    /// Moves a batch of ratings to the boards where they now belong, and says whether more may be left.
    pub async fn move_between_boards(&mut self, cutoffs: Cutoffs, limit: u32) -> Result<bool> {
        let skip_locked = self.dialect().for_update_skip_locked();
        for (which, order) in MISPLACED {
            let sql = format!(
                "UPDATE ratings
                SET board = CASE WHEN updated < $2 THEN 'idle' WHEN settled_until > $1 THEN 'established' ELSE 'provisional' END
                WHERE (player, ruleset) IN (SELECT player, ruleset FROM ratings WHERE {which} ORDER BY {order} LIMIT $3 {skip_locked})"
            );
            if self.run(&sql, args![Time(cutoffs.now), Time(cutoffs.active_since), limit]).await? == u64::from(limit) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Transaction {
    /// Adds a batch of changes to the counts of ratings, and says whether more may be left.
    pub async fn add_up_rating_counts(&mut self, limit: u32) -> Result<bool> {
        self.wait_for(Turn::AddingUpRatingCounts).await?;
        let oldest = self.dialect().in_rows("SELECT id FROM rating_count_changes ORDER BY id LIMIT $1");
        let sql =
            format!("DELETE FROM rating_count_changes WHERE id {oldest} RETURNING ruleset, bot, board, point, players");
        let read = |row: &Row| {
            Ok(((row.get("ruleset")?, row.get("bot")?, row.get("board")?, row.get("point")?), row.get("players")?))
        };
        let changes: Vec<(_, i64)> = self.map_rows(&sql, args![limit], read).await?;
        let more_may_be_left = changes.len() == limit as usize;
        let mut sums = BTreeMap::<(String, bool, String, i64), i64>::new();
        for (count, players) in changes {
            *sums.entry(count).or_default() += players;
        }
        let sql = "INSERT INTO rating_counts (ruleset, bot, board, point, players) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (ruleset, bot, board, point) DO UPDATE SET players = rating_counts.players + $5";
        let writes = sums.iter().filter(|(_, players)| **players != 0).map(|((pool, bot, board, point), players)| {
            Write::to("rating_counts", sql, args![&**pool, *bot, &**board, *point, *players]).of_its_own_rows()
        });
        for few in writes.collect::<Vec<_>>().chunks(COUNTS_WRITTEN_AT_ONCE) {
            self.run_batch(few).await?;
        }
        Ok(more_may_be_left)
    }
}
