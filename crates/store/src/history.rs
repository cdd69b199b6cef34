//! Each player's ended matches.

use deepsix_protocol::{MatchId, PlayerId, UnixMs};
use uuid::Uuid;

use crate::{
    Connection, Result, Transaction,
    sql::{Time, args},
};

pub struct HistoryEntry<'a> {
    pub player: PlayerId,
    pub match_id: MatchId,
    pub ended: UnixMs,
    pub opponent: Option<PlayerId>,
    /// Set for a ranked match.
    pub ruleset: Option<&'a str>,
    /// The rating after a rated match, and the score that gave it.
    pub rated: Option<(f64, f64)>,
}

/// An ended match's first and last records.
pub struct PastMatch {
    pub id: MatchId,
    pub ended: UnixMs,
    pub opponent: Option<PlayerId>,
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
}

impl Transaction {
    pub async fn add_history(&mut self, entry: &HistoryEntry<'_>) -> Result<()> {
        let sql = "INSERT INTO history (player, ended, match_id, opponent, ruleset, rating, score) VALUES ($1, $2, $3, $4, $5, $6, $7)";
        let (rating, score) = entry.rated.unzip();
        self.defer(
            sql,
            args![entry.player, Time(entry.ended), entry.match_id, entry.opponent, entry.ruleset, rating, score],
        )
        .await
    }
}

impl Connection {
    /// Newest first, from just past `after`.
    pub async fn history(
        &mut self,
        player: PlayerId,
        ranked_only: bool,
        after: Option<(UnixMs, MatchId)>,
        limit: u32,
    ) -> Result<Vec<PastMatch>> {
        let (ended, id) = after.unwrap_or((UnixMs::MAX, MatchId(Uuid::max())));
        let ranked = if ranked_only { "AND h.ruleset IS NOT NULL" } else { "" };
        let sql = format!(
            "SELECT h.match_id, h.ended, h.opponent, m.head, m.tail FROM history h JOIN matches m ON m.id = h.match_id
            WHERE h.player = $1 {ranked} AND (h.ended, h.match_id) < ($2, $3) ORDER BY h.ended DESC, h.match_id DESC LIMIT $4"
        );
        self.rows(&sql, args![player, Time(ended), id, limit], |row| {
            Ok(PastMatch {
                id: row.next()?,
                ended: row.next_time()?,
                opponent: row.next()?,
                head: row.next()?,
                tail: row.next::<Option<_>>()?.unwrap_or_default(),
            })
        })
        .await
    }

    /// The rating after each rated match, newest first.
    pub async fn rating_history(
        &mut self,
        player: PlayerId,
        ruleset: &str,
        limit: u32,
    ) -> Result<Vec<(UnixMs, f64, MatchId)>> {
        let sql =
            "SELECT ended, rating, match_id FROM history WHERE player = $1 AND ruleset = $2 AND rating IS NOT NULL
            ORDER BY ended DESC, match_id DESC LIMIT $3";
        self.rows(sql, args![player, ruleset, limit], |row| Ok((row.next_time()?, row.next()?, row.next()?))).await
    }

    pub async fn rated_meetings(&mut self, players: [PlayerId; 2], since: UnixMs) -> Result<u32> {
        let sql =
            "SELECT count(*) FROM history WHERE player = $1 AND ended > $3 AND opponent = $2 AND rating IS NOT NULL";
        self.count(sql, args![players[0], players[1], Time(since)]).await
    }
}
