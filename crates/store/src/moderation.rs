//! What operators ask of the store, and what they do to players.

use deepsix_protocol::{MatchId, PlayerId, UnixMs};

use crate::{
    Connection, Result, Transaction,
    sql::{FromRow, Row, Time, args},
};

pub struct PlayerTotals {
    pub banned: bool,
    pub created: UnixMs,
    pub seen: UnixMs,
    pub tokens: u32,
    pub matches: u32,
    pub reports: u32,
}

pub struct FiledReport {
    pub created: UnixMs,
    pub player: String,
    pub banned: bool,
    pub reason: String,
    /// `None` once they are deleted.
    pub reporter: Option<String>,
    pub match_id: Option<MatchId>,
}

/// The rated matches between two players, of whom `winner` scored more.
pub struct OneSidedPair {
    pub winner: String,
    pub loser: String,
    pub meetings: u32,
    /// The winner's, with a half for a draw.
    pub score: f64,
    /// Rated matches against anyone, in the same time.
    pub winner_matches: u32,
    pub loser_matches: u32,
}

const TOTALS: [(&str, &str); 10] = [
    ("accounts", "players WHERE password IS NOT NULL"),
    ("guests", "players WHERE password IS NULL"),
    ("banned", "players WHERE banned"),
    ("queued", "seeks WHERE kind = 'ticket'"),
    ("open_rooms", "seeks WHERE code IS NOT NULL"),
    ("live_matches", "live_matches"),
    ("ended_ranked_matches", "matches WHERE ended IS NOT NULL AND rated"),
    ("ended_unranked_matches", "matches WHERE ended IS NOT NULL AND NOT rated"),
    ("reports", "reports"),
    ("servers", "nodes"),
];

impl FromRow for PlayerTotals {
    fn from_row(row: &Row) -> Result<PlayerTotals> {
        Ok(PlayerTotals {
            banned: row.get("banned")?,
            created: row.time("created")?,
            seen: row.time("seen")?,
            tokens: row.get("tokens")?,
            matches: row.get("matches")?,
            reports: row.get("reports")?,
        })
    }
}

impl FromRow for FiledReport {
    fn from_row(row: &Row) -> Result<FiledReport> {
        Ok(FiledReport {
            created: row.time("created")?,
            player: row.get("player")?,
            banned: row.get("banned")?,
            reason: row.get("reason")?,
            reporter: row.get("reporter")?,
            match_id: Some(row.get::<MatchId>("match_id")?).filter(|id| !id.0.is_nil()),
        })
    }
}

impl FromRow for OneSidedPair {
    fn from_row(row: &Row) -> Result<OneSidedPair> {
        Ok(OneSidedPair {
            winner: row.get("winner")?,
            loser: row.get("loser")?,
            meetings: row.get("meetings")?,
            score: row.get("score")?,
            winner_matches: row.get("winner_matches")?,
            loser_matches: row.get("loser_matches")?,
        })
    }
}

impl Transaction {
    /// Also takes the player off the leaderboards, or puts them back.
    pub async fn set_banned(&mut self, player: PlayerId, banned: bool) -> Result<()> {
        self.run("UPDATE players SET banned = $2 WHERE id = $1", args![player, banned]).await?;
        self.run("UPDATE ratings SET listed = $2 WHERE player = $1", args![player, !banned]).await.map(drop)
    }
}

impl Connection {
    pub async fn player_totals(&mut self, player: PlayerId) -> Result<Option<PlayerTotals>> {
        let sql = "SELECT banned, created, seen,
                (SELECT count(*) FROM tokens WHERE player = $1) AS tokens,
                (SELECT count(*) FROM history WHERE player = $1) AS matches,
                (SELECT count(*) FROM reports WHERE player = $1) AS reports
            FROM players WHERE id = $1";
        self.row(sql, args![player]).await
    }

    /// Newest first.
    pub async fn reports(&mut self, about: Option<PlayerId>, since: UnixMs, limit: u32) -> Result<Vec<FiledReport>> {
        let sql = "SELECT r.created, p.name AS player, p.banned, r.reason, reporter.name AS reporter, r.match_id
            FROM reports r JOIN players p ON p.id = r.player LEFT JOIN players reporter ON reporter.id = r.reporter
            WHERE r.player = coalesce($1, r.player) AND r.created >= $2 ORDER BY r.created DESC LIMIT $3";
        self.rows(sql, args![about, Time(since), limit]).await
    }

    /// Pairs where one took four fifths of the points, and the meetings were half of either's rated matches.
    /// The second test tells a feeder from someone who is simply weaker.
    pub async fn one_sided_pairs(&mut self, since: UnixMs, meetings: u32, limit: u32) -> Result<Vec<OneSidedPair>> {
        let sql = "WITH pairs AS (
                SELECT player, opponent, count(*) AS meetings, sum(score) AS score,
                    CAST(sum(count(*)) OVER (PARTITION BY player) AS bigint) AS matches
                FROM history WHERE rating IS NOT NULL AND ended >= $1 GROUP BY player, opponent
            )
            SELECT p.name AS winner, coalesce(o.name, '') AS loser, w.meetings, w.score, w.matches AS winner_matches,
                coalesce(l.matches, w.meetings) AS loser_matches
            FROM pairs w JOIN players p ON p.id = w.player LEFT JOIN players o ON o.id = w.opponent
            LEFT JOIN pairs l ON l.player = w.opponent AND l.opponent = w.player
            WHERE w.meetings >= $2 AND w.score * 5 >= w.meetings * 4 AND NOT p.banned
                AND (w.meetings * 2 >= w.matches OR w.meetings * 2 >= coalesce(l.matches, 0))
            ORDER BY w.meetings DESC, p.name_key LIMIT $3";
        self.rows(sql, args![Time(since), meetings, limit]).await
    }

    pub async fn totals(&mut self) -> Result<Vec<(&'static str, i64)>> {
        let counts = TOTALS.map(|(name, rows)| format!("(SELECT count(*) FROM {rows}) AS {name}")).join(", ");
        let read = |row: &Row| TOTALS.iter().map(|&(name, _)| Ok((name, row.get(name)?))).collect();
        Ok(self.map_rows(&format!("SELECT {counts}"), &[], read).await?.pop().unwrap_or_default())
    }
}
