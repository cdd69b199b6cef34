//! What rated results say of players who are being fed wins.

use deepsix_protocol::UnixMs;

use crate::{
    Connection, Result,
    sql::{FromRow, Row, Time, args},
};

/// A player's rated matches against one opponent, and the evidence in all their wins.
pub struct Feeding {
    pub winner: String,
    /// Empty once they are deleted.
    pub loser: String,
    pub winner_banned: bool,
    pub loser_banned: bool,
    pub meetings: u32,
    /// The winner's, with a half for a draw.
    pub score: f64,
    /// Rated matches against anyone, in the same time.
    pub winner_matches: u32,
    pub loser_matches: u32,
    /// The winner took four fifths of the points, and the meetings were half of either's matches. The second test
    /// tells a feeder from someone who is simply weaker.
    pub is_one_sided: bool,
    /// No opponent has lost more to the winner.
    pub is_chief_loser: bool,
    pub evidence: Evidence,
}

/// Of all a player's rated matches. A *feeder* is an opponent who scores a fifth or less.
#[derive(Debug, Clone, Copy, Default)]
pub struct Evidence {
    pub wins: u32,
    /// Wins in which the loser gave up before the battle was under way.
    pub unfought_wins: u32,
    /// Wins over feeders who were new to the rule set, and how many such feeders there were.
    pub new_account_wins: u32,
    pub new_accounts: u32,
    /// Matches against opponents at the player's own address, and the wins over those who are feeders there.
    pub own_address_matches: u32,
    pub own_address_wins: u32,
}

impl FromRow for Feeding {
    fn from_row(row: &Row) -> Result<Feeding> {
        Ok(Feeding {
            winner: row.get("winner")?,
            loser: row.get("loser")?,
            winner_banned: row.get("winner_banned")?,
            loser_banned: row.get("loser_banned")?,
            meetings: row.get("meetings")?,
            score: row.get("score")?,
            winner_matches: row.get("winner_matches")?,
            loser_matches: row.get("loser_matches")?,
            is_one_sided: row.get("is_one_sided")?,
            is_chief_loser: row.get("is_chief_loser")?,
            evidence: Evidence {
                wins: row.get("all_wins")?,
                unfought_wins: row.get("unfought_wins")?,
                new_account_wins: row.get("new_account_wins")?,
                new_accounts: row.get("new_accounts")?,
                own_address_matches: row.get("own_address_matches")?,
                own_address_wins: row.get("own_address_wins")?,
            },
        })
    }
}

/// An opponent who has been deleted has no rows, and counts as a feeder. The house feeds nobody.
const FEEDINGS: &str = "WITH pairs AS (
        SELECT player, opponent, count(*) AS meetings, sum(score) AS score,
            count(*) FILTER (WHERE score = 1) AS wins,
            count(*) FILTER (WHERE score = 1 AND unfought) AS unfought_wins,
            count(*) FILTER (WHERE score = 1 AND against_new) AS wins_over_new,
            count(*) FILTER (WHERE same_address) AS meetings_at_home,
            count(*) FILTER (WHERE score = 1 AND same_address) AS wins_at_home
        FROM history WHERE rating IS NOT NULL AND opponent IS NOT NULL AND ended >= $1 GROUP BY player, opponent
    ), totals AS (
        SELECT player, CAST(sum(meetings) AS bigint) AS matches, sum(score) * 5 > sum(meetings) AS scores,
            sum(wins_at_home) * 5 > sum(meetings_at_home) AS scores_at_home
        FROM pairs GROUP BY player
    ), weighed AS (
        SELECT w.player, w.opponent, w.meetings, w.score, coalesce(l.matches, w.meetings) AS loser_matches,
            row_number() OVER (PARTITION BY w.player ORDER BY w.wins DESC, w.opponent) = 1 AS is_chief_loser,
            CAST(sum(w.meetings) OVER own AS bigint) AS winner_matches,
            CAST(sum(w.wins) OVER own AS bigint) AS all_wins,
            CAST(sum(w.unfought_wins) OVER own AS bigint) AS unfought_wins,
            CAST(sum(CASE WHEN l.scores THEN 0 ELSE w.wins_over_new END) OVER own AS bigint) AS new_account_wins,
            count(*) FILTER (WHERE l.scores IS NOT TRUE AND w.wins_over_new > 0) OVER own AS new_accounts,
            CAST(sum(w.meetings_at_home) OVER own AS bigint) AS own_address_matches,
            CAST(sum(CASE WHEN l.scores_at_home THEN 0 ELSE w.wins_at_home END) OVER own AS bigint) AS own_address_wins
        FROM pairs w LEFT JOIN totals l ON l.player = w.opponent WINDOW own AS (PARTITION BY w.player)
    ), judged AS (
        SELECT *, meetings >= $2 AND score * 5 >= meetings * 4
            AND (meetings * 2 >= winner_matches OR meetings * 2 >= loser_matches) AS is_one_sided
        FROM weighed
    )
    SELECT j.*, p.name AS winner, p.banned AS winner_banned,
        coalesce(o.name, '') AS loser, coalesce(o.banned, FALSE) AS loser_banned
    FROM judged j JOIN players p ON p.id = j.player LEFT JOIN players o ON o.id = j.opponent
    WHERE is_one_sided OR (is_chief_loser AND (unfought_wins >= $2 OR new_accounts >= $2 OR own_address_wins >= $2))
    ORDER BY (unfought_wins + new_account_wins + own_address_wins + CASE WHEN is_one_sided THEN meetings ELSE 0 END)
        * 100 / (all_wins + 10) DESC, p.name_key, o.name_key
    LIMIT $3";

impl Connection {
    /// Each one-sided pair, and each player with `least` of any evidence beside their chief loser. Those whose wins it
    /// accounts for best come first. This reads every player's history, so it is for operators alone.
    pub async fn feedings(&mut self, since: UnixMs, least: u32, limit: u32) -> Result<Vec<Feeding>> {
        self.rows(FEEDINGS, args![Time(since), least, limit]).await
    }
}
