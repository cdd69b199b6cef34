//! What operators ask of the store, and what they do to players.

use deepsix_protocol::{MatchId, PlayerId, UnixMs};

use crate::{
    Connection, Doing, Result, Transaction,
    sql::{Row, Time, args},
};

pub struct Dossier {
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
    ("queued", "activities WHERE queue IS NOT NULL"),
    ("open_rooms", "activities WHERE code IS NOT NULL"),
    ("live_matches", "live_matches"),
    ("ended_ranked_matches", "matches WHERE ended IS NOT NULL AND mode = 'ranked'"),
    ("ended_unranked_matches", "matches WHERE ended IS NOT NULL AND mode <> 'ranked'"),
    ("reports", "reports"),
    ("servers", "nodes"),
];

impl Transaction {
    /// A ban takes the player off the leaderboards, and ends their ticket, room and rematch offers.
    pub async fn set_banned(&mut self, player: PlayerId, banned: bool) -> Result<()> {
        // This lock also waits for a match that is ending, which might list a first rating.
        for mut standing in self.lock_standings(&[player]).await? {
            if banned && matches!(standing.doing, Some(Doing::Queue { .. } | Doing::Room(_))) {
                self.set_activity(&mut standing, None).await?;
            }
        }
        if banned {
            self.take_offers_of(&[player]).await?;
        }
        self.run("UPDATE players SET banned = $2 WHERE id = $1", args![player, banned]).await?;
        self.run("UPDATE ratings SET listed = $2 WHERE player = $1", args![player, !banned]).await?;
        self.raise_revision().await
    }
}

impl Connection {
    pub async fn dossier(&mut self, player: PlayerId) -> Result<Option<Dossier>> {
        let sql = "SELECT banned, created, seen, (SELECT count(*) FROM tokens WHERE player = $1),
            (SELECT count(*) FROM history WHERE player = $1), (SELECT count(*) FROM reports WHERE player = $1)
            FROM players WHERE id = $1";
        self.row(sql, args![player], |row| {
            let (banned, created, seen) = (row.next()?, row.next_time()?, row.next_time()?);
            Ok(Dossier { banned, created, seen, tokens: row.next()?, matches: row.next()?, reports: row.next()? })
        })
        .await
    }

    /// Newest first.
    pub async fn reports(&mut self, about: Option<PlayerId>, since: UnixMs, limit: u32) -> Result<Vec<FiledReport>> {
        let sql = "SELECT r.created, p.name, p.banned, r.reason, reporter.name, r.match_id
            FROM reports r JOIN players p ON p.id = r.player LEFT JOIN players reporter ON reporter.id = r.reporter
            WHERE r.player = coalesce($1, r.player) AND r.created >= $2 ORDER BY r.created DESC LIMIT $3";
        self.rows(sql, args![about, Time(since), limit], |row| {
            Ok(FiledReport {
                created: row.next_time()?,
                player: row.next()?,
                banned: row.next()?,
                reason: row.next()?,
                reporter: row.next()?,
                match_id: Some(row.next::<MatchId>()?).filter(|id| !id.0.is_nil()),
            })
        })
        .await
    }

    /// Pairs where one took four fifths of the points, and the meetings were half of either's rated matches.
    /// The second test tells a feeder from someone who is simply weaker.
    pub async fn one_sided_pairs(&mut self, since: UnixMs, meetings: u32, limit: u32) -> Result<Vec<OneSidedPair>> {
        let sql = "WITH pairs AS (
                SELECT player, opponent, count(*) AS meetings, sum(score) AS score,
                    CAST(sum(count(*)) OVER (PARTITION BY player) AS bigint) AS matches
                FROM history WHERE rating IS NOT NULL AND ended >= $1 GROUP BY player, opponent
            )
            SELECT p.name, coalesce(o.name, ''), w.meetings, w.score, w.matches, coalesce(l.matches, w.meetings)
            FROM pairs w JOIN players p ON p.id = w.player LEFT JOIN players o ON o.id = w.opponent
            LEFT JOIN pairs l ON l.player = w.opponent AND l.opponent = w.player
            WHERE w.meetings >= $2 AND w.score * 5 >= w.meetings * 4 AND NOT p.banned
                AND (w.meetings * 2 >= w.matches OR w.meetings * 2 >= coalesce(l.matches, 0))
            ORDER BY w.meetings DESC, p.name_key LIMIT $3";
        self.rows(sql, args![Time(since), meetings, limit], |row| {
            Ok(OneSidedPair {
                winner: row.next()?,
                loser: row.next()?,
                meetings: row.next()?,
                score: row.next()?,
                winner_matches: row.next()?,
                loser_matches: row.next()?,
            })
        })
        .await
    }

    pub async fn totals(&mut self) -> Result<Vec<(&'static str, i64)>> {
        let counts = TOTALS.map(|(_, rows)| format!("(SELECT count(*) FROM {rows})")).join(", ");
        let read = |row: &mut Row| TOTALS.iter().map(|(name, _)| Ok((*name, row.next()?))).collect();
        Ok(self.row(&format!("SELECT {counts}"), &[], read).await?.unwrap_or_default())
    }
}
