//! Seasons, and the boards that are frozen at their ends.
//!
//! Freezing copies the ratings in batches, however many there are. Whatever changes one after the end and before its
//! batch copies it first, so the frozen board is the one of the very moment.

use deepsix_protocol::{Player, PlayerId, UnixMs, http::SeasonMark};
use deepsix_referee::ratings::StoredRating;
use uuid::Uuid;

use crate::{
    Connection, RatedPlayer, Result, Transaction,
    ratings::RATING,
    sql::{FromRow, Row, Time, Write, args},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StoredSeason {
    pub id: u32,
    pub starts: UnixMs,
    pub ends: UnixMs,
    /// Its boards list those who have played since then.
    pub active_since: UnixMs,
    pub frozen: bool,
}

/// One season's board of one rule set.
#[derive(Clone, Copy)]
pub struct FrozenLadder<'a> {
    pub season: u32,
    pub pool: &'a str,
    pub bots: bool,
}

impl FromRow for StoredSeason {
    fn from_row(row: &Row) -> Result<StoredSeason> {
        Ok(StoredSeason {
            id: row.get("id")?,
            starts: row.time("starts")?,
            ends: row.time("ends")?,
            active_since: row.time("active_since")?,
            frozen: row.get("frozen")?,
        })
    }
}

/// A result can race an operator who ends a season, and then copies nothing. Its players are kept with that result in.
const RACE_WITH_THE_END_MS: i64 = 5_000;

/// Copies those of the ratings `r` that were established at the end of the unfrozen seasons `s`.
fn copy_where(condition: &str, updated_before: &str) -> String {
    format!(
        "INSERT INTO season_standings (season, player, ruleset, bot, rating, deviation, volatility, games, updated)
        SELECT s.id, r.player, r.ruleset, r.bot, {RATING} FROM seasons s, ratings r
        WHERE {condition} AND NOT s.frozen AND r.listed
            AND CASE WHEN r.settled_until > s.ends THEN r.updated >= s.active_since AND r.updated < {updated_before} END
        ON CONFLICT DO NOTHING"
    )
}

/// It must come before any write that changes the player's ratings.
pub(crate) fn keep_for_ended_season(player: PlayerId, now: UnixMs) -> Write<'static> {
    let sql = copy_where("r.player = $1 AND s.ends <= $2", "s.ends");
    Write::to("season_standings", sql, args![player, Time(now)])
}

impl Connection {
    /// Newest first, from `last` on.
    pub async fn seasons_up_to(&mut self, last: u32, limit: u32) -> Result<Vec<StoredSeason>> {
        let sql = "SELECT id, starts, ends, active_since, frozen FROM seasons WHERE id <= $1 ORDER BY id DESC LIMIT $2";
        self.rows(sql, args![last, limit]).await
    }

    /// Oldest first.
    pub async fn unfrozen_seasons(&mut self) -> Result<Vec<StoredSeason>> {
        self.rows("SELECT id, starts, ends, active_since, frozen FROM seasons WHERE NOT frozen ORDER BY ends, id", &[])
            .await
    }

    /// Changes nothing if there is a season of that number.
    pub async fn add_season(&mut self, season: &StoredSeason) -> Result<()> {
        let sql = "INSERT INTO seasons (id, starts, ends, active_since) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        let args = args![season.id, Time(season.starts), Time(season.ends), Time(season.active_since)];
        self.run(sql, args).await.map(drop)
    }

    /// Gives a season another end. False if its end is no longer `was`.
    pub async fn move_end_of_season(&mut self, season: &StoredSeason, was: UnixMs) -> Result<bool> {
        let sql = "UPDATE seasons SET ends = $2, active_since = $3 WHERE id = $1 AND ends = $4 AND NOT frozen";
        Ok(self.run(sql, args![season.id, Time(season.ends), Time(season.active_since), Time(was)]).await? == 1)
    }

    pub async fn drop_seasons_ending_after(&mut self, now: UnixMs) -> Result<()> {
        self.run("DELETE FROM seasons WHERE NOT frozen AND ends > $1", args![Time(now)]).await.map(drop)
    }

    /// Copies a batch of players' ratings to an ended season's boards. Returns where to go on, unless that was all.
    pub async fn copy_to_season(
        &mut self,
        season: &StoredSeason,
        after: Option<PlayerId>,
        limit: u32,
    ) -> Result<Option<PlayerId>> {
        let after = after.unwrap_or(PlayerId(Uuid::nil()));
        let sql = "SELECT player FROM ratings WHERE player > $1 ORDER BY player LIMIT 1 OFFSET $2";
        let last = self.column("player", sql, args![after, limit]).await?.pop();
        let sql = copy_where("s.id = $1 AND r.player > $2 AND r.player <= $3", "$4");
        self.run(
            &sql,
            args![season.id, after, last.unwrap_or(PlayerId(Uuid::max())), Time(season.ends + RACE_WITH_THE_END_MS)],
        )
        .await?;
        Ok(last)
    }

    /// The best below `after`. A deleted player has no name.
    pub async fn frozen_board(
        &mut self,
        ladder: FrozenLadder<'_>,
        after: Option<(f64, PlayerId)>,
        limit: u32,
    ) -> Result<Vec<RatedPlayer>> {
        let (rating, player) = after.unwrap_or((f64::MAX, PlayerId(Uuid::max())));
        let sql = format!(
            "SELECT r.player, coalesce(p.name, '') AS name, {RATING} FROM season_standings r {}
            WHERE r.season = $1 AND r.ruleset = $2 AND r.bot = $3 AND (r.rating, r.player) < ($4, $5)
            ORDER BY r.rating DESC, r.player DESC LIMIT $6",
            self.dialect().look_up("players", "p", "p.id = r.player"),
        );
        let read = |row: &Row| {
            let player = Player::new(row.get("player")?, row.get("name")?, false, ladder.bots);
            Ok(RatedPlayer { player, rating: StoredRating::from_row(row)? })
        };
        self.map_rows(&sql, args![ladder.season, ladder.pool, ladder.bots, rating, player, limit], read).await
    }

    /// Newest first.
    pub async fn season_marks(&mut self, player: PlayerId, limit: u32) -> Result<Vec<SeasonMark>> {
        let sql = "SELECT season, ruleset, mark FROM season_standings WHERE player = $1 AND mark IS NOT NULL
            ORDER BY season DESC, mark, ruleset LIMIT $2";
        let read = |row: &Row| Ok(SeasonMark::new(row.get("season")?, row.get("ruleset")?, row.get("mark")?));
        self.map_rows(sql, args![player, limit], read).await
    }
}

impl Transaction {
    /// For a ban, a refund or a deletion, which must not reach a season that has ended.
    pub async fn keep_for_ended_season(&mut self, player: PlayerId, now: UnixMs) -> Result<()> {
        self.run_batch(&[keep_for_ended_season(player, now)]).await
    }

    /// False if another has done so.
    pub async fn set_frozen(&mut self, season: u32) -> Result<bool> {
        Ok(self.run("UPDATE seasons SET frozen = TRUE WHERE id = $1 AND NOT frozen", args![season]).await? == 1)
    }

    pub async fn add_season_mark(&mut self, ladder: FrozenLadder<'_>, player: PlayerId, rank: u32) -> Result<()> {
        let sql = "UPDATE season_standings SET mark = $4 WHERE player = $1 AND season = $2 AND ruleset = $3";
        self.run(sql, args![player, ladder.season, ladder.pool, rank]).await.map(drop)
    }
}
