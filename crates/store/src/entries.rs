//! Matches that count towards a contest: a campaign stage, a day or a week.

use deepsix_protocol::{MatchId, Player, PlayerId, UnixMs};
use uuid::Uuid;

use crate::{
    Connection, Outcome, Result,
    players::PLAYER,
    sql::{FromRow, Row, Time, args},
};

#[derive(Debug, Clone)]
pub struct Entry {
    pub contest: String,
    pub player: PlayerId,
    /// Tells a player's entries in one contest apart, as by their opponents. Nil where they have only one.
    pub slot: Uuid,
    /// Whether the result goes into the standings.
    pub scores: bool,
    /// The player had an account before the contest began.
    pub old_account: bool,
    pub replace: Replace,
}

/// Which earlier entry a new one may take the place of.
#[derive(Debug, Clone, Copy)]
pub enum Replace {
    Never,
    /// One that was aborted, or that couldn't score.
    UnlessItCounted,
    UnlessWon,
}

impl Replace {
    fn condition(self) -> &'static str {
        match self {
            Replace::Never => "FALSE",
            Replace::UnlessItCounted => "entries.result = 'aborted' OR NOT entries.scores",
            Replace::UnlessWon => "entries.result <> 'won'",
        }
    }
}

pub struct OwnEntry {
    pub contest: String,
    pub slot: Uuid,
    pub match_id: MatchId,
    /// `None` while the match is live.
    pub outcome: Option<Outcome>,
    pub shots: Option<u32>,
}

pub struct DailyWin {
    pub player: Player,
    pub shots: u32,
    pub ended: UnixMs,
}

pub struct WeeklyScore {
    pub player: Player,
    pub points: u32,
    pub games: u32,
    pub sort_key: i64,
}

pub struct StoredWeek {
    pub name: String,
    /// JSON.
    pub twist: String,
}

impl FromRow for OwnEntry {
    fn from_row(row: &Row) -> Result<OwnEntry> {
        Ok(OwnEntry {
            contest: row.get("contest")?,
            slot: row.get("slot")?,
            match_id: row.get("match_id")?,
            outcome: row.get::<Option<String>>("result")?.as_deref().and_then(Outcome::from_name),
            shots: row.get("shots")?,
        })
    }
}

impl FromRow for DailyWin {
    fn from_row(row: &Row) -> Result<DailyWin> {
        Ok(DailyWin { player: Player::from_row(row)?, shots: row.get("shots")?, ended: row.time("ended")? })
    }
}

impl FromRow for WeeklyScore {
    fn from_row(row: &Row) -> Result<WeeklyScore> {
        Ok(WeeklyScore {
            player: Player::from_row(row)?,
            points: row.get("points")?,
            games: row.get("games")?,
            sort_key: row.get("sort_key")?,
        })
    }
}

impl FromRow for StoredWeek {
    fn from_row(row: &Row) -> Result<StoredWeek> {
        Ok(StoredWeek { name: row.get("week")?, twist: row.get("twist")? })
    }
}

impl Connection {
    /// Whether an earlier entry stands in this one's place. The answer holds while the player is locked.
    pub async fn is_entered_already(&mut self, entry: &Entry) -> Result<bool> {
        let replaceable = entry.replace.condition();
        let rows = format!("entries WHERE contest = $1 AND player = $2 AND slot = $3 AND ({replaceable}) IS NOT TRUE");
        Ok(self.count(&rows, args![&*entry.contest, entry.player, entry.slot]).await? > 0)
    }

    /// Changes nothing if an earlier entry stands.
    pub async fn add_entry(&mut self, entry: &Entry, match_id: MatchId) -> Result<()> {
        let replaceable = entry.replace.condition();
        let sql = format!(
            "INSERT INTO entries (contest, player, slot, match_id, scores, old_account, origin)
            VALUES ($1, $2, $3, $4, $5, $6, (SELECT origin FROM player_states WHERE player = $3)) ON CONFLICT (contest, player, slot)
            DO UPDATE SET match_id = $4, scores = $5, origin = excluded.origin, result = NULL, shots = NULL, ended = NULL WHERE {replaceable}"
        );
        self.run(&sql, args![&*entry.contest, entry.player, entry.slot, match_id, entry.scores, entry.old_account])
            .await
            .map(drop)
    }

    /// The player's points from opponents who queued from where this one has.
    pub async fn points_from_origin_of(&mut self, contest: &str, player: PlayerId, opponent: PlayerId) -> Result<u32> {
        let rows = "entries WHERE contest = $1 AND player = $2 AND scores AND result = 'won'
            AND origin = (SELECT origin FROM player_states WHERE player = $3)";
        self.count(rows, args![contest, player, opponent]).await
    }

    /// A player's entries in the contests whose names start with `prefix`.
    pub async fn entries_of(&mut self, player: PlayerId, prefix: &str) -> Result<Vec<OwnEntry>> {
        let sql =
            "SELECT contest, slot, match_id, result, shots FROM entries WHERE player = $1 AND contest LIKE $2 || '%'";
        self.rows(sql, args![player, prefix]).await
    }

    /// A contest's winners by fewest shots and then earliest finish, from just past `after`.
    pub async fn fastest_wins(
        &mut self,
        contest: &str,
        only_old_accounts: bool,
        after: Option<(u32, UnixMs, PlayerId)>,
        limit: u32,
    ) -> Result<Vec<DailyWin>> {
        let (shots, ended, player) = after.unwrap_or((0, 0, PlayerId(Uuid::nil())));
        let accounts = if only_old_accounts { "AND e.old_account" } else { "" };
        let sql = format!(
            "SELECT {PLAYER}, e.shots, e.ended FROM entries e JOIN players p ON p.id = e.player
            WHERE e.contest = $1 AND e.result = 'won' {accounts} AND e.scores AND NOT p.banned AND NOT p.bot
                AND (e.shots, e.ended, e.player) > ($2, $3, $4)
            ORDER BY e.shots, e.ended, e.player LIMIT $5"
        );
        self.rows(&sql, args![contest, shots, Time(ended), player, limit]).await
    }

    /// A contest's players by most wins and then fewest games, from just past `after`.
    pub async fn most_wins(
        &mut self,
        contest: &str,
        after: Option<(i64, PlayerId)>,
        limit: u32,
    ) -> Result<Vec<WeeklyScore>> {
        let (sort_key, player) = after.unwrap_or((i64::MIN, PlayerId(Uuid::nil())));
        let sql = format!(
            "SELECT {PLAYER}, s.points, s.games, s.sort_key FROM standings s {}
            WHERE s.contest = $1 AND (s.sort_key, s.player) > ($2, $3) AND (p.banned OR p.bot) IS NOT TRUE
            ORDER BY s.sort_key, s.player LIMIT $4",
            self.dialect().look_up("players", "p", "p.id = s.player"),
        );
        self.rows(&sql, args![contest, sort_key, player, limit]).await
    }

    /// Fixes a week's twist, unless it has one.
    pub async fn add_week(&mut self, week: &str, twist: &str) -> Result<()> {
        self.run("INSERT INTO weeks (week, twist) VALUES ($1, $2) ON CONFLICT DO NOTHING", args![week, twist])
            .await
            .map(drop)
    }

    /// The weeks up to and including `week`, newest first, each with its twist.
    pub async fn weeks_up_to(&mut self, week: &str, limit: u32) -> Result<Vec<StoredWeek>> {
        let sql = "SELECT week, twist FROM weeks WHERE week <= $1 ORDER BY week DESC LIMIT $2";
        self.rows(sql, args![week, limit]).await
    }
}
