//! Each player's ended matches.

use deepsix_protocol::{MatchId, PlayerId, UnixMs, http::Tally};
use deepsix_referee::{MatchLog, record::Unreadable};
use uuid::Uuid;

use crate::{
    Connection, Result,
    sql::{FromRow, Row, Time, args},
};

/// An ended match's first and last records.
pub struct PastMatch {
    pub id: MatchId,
    pub ended: UnixMs,
    pub opponent: Option<PlayerId>,
    pub head: Vec<u8>,
    pub tail: Vec<u8>,
}

/// The rating after a rated match.
pub struct PastRating {
    pub match_id: MatchId,
    pub ended: UnixMs,
    pub rating: f64,
}

impl PastMatch {
    /// A log of only its first and last records.
    pub fn ends(&self) -> std::result::Result<MatchLog, Unreadable> {
        MatchLog::decode(&self.head, &[], Some(&self.tail), 1)
    }
}

impl FromRow for PastMatch {
    fn from_row(row: &Row) -> Result<PastMatch> {
        Ok(PastMatch {
            id: row.get("match_id")?,
            ended: row.time("ended")?,
            opponent: row.get("opponent")?,
            head: row.get("head")?,
            tail: row.get::<Option<_>>("tail")?.unwrap_or_default(),
        })
    }
}

impl FromRow for PastRating {
    fn from_row(row: &Row) -> Result<PastRating> {
        Ok(PastRating { match_id: row.get("match_id")?, ended: row.time("ended")?, rating: row.get("rating")? })
    }
}

/// Those of player `$1`.
fn past_matches(public_only: bool) -> String {
    let public = if public_only { "AND h.public" } else { "" };
    format!(
        "SELECT h.match_id, h.ended, h.opponent, m.head, m.tail FROM history h JOIN matches m ON m.id = h.match_id
        WHERE h.player = $1 {public}"
    )
}

impl Connection {
    /// Newest first, from just past `after`.
    pub async fn history(
        &mut self,
        player: PlayerId,
        public_only: bool,
        after: Option<(UnixMs, MatchId)>,
        limit: u32,
    ) -> Result<Vec<PastMatch>> {
        let (ended, id) = after.unwrap_or((UnixMs::MAX, MatchId(Uuid::max())));
        let rows = past_matches(public_only);
        let sql =
            format!("{rows} AND (h.ended, h.match_id) < ($2, $3) ORDER BY h.ended DESC, h.match_id DESC LIMIT $4");
        self.rows(&sql, args![player, Time(ended), id, limit]).await
    }

    /// Oldest first, from just past that end and id.
    pub async fn history_since(
        &mut self,
        player: PlayerId,
        public_only: bool,
        (ended, id): (UnixMs, MatchId),
        limit: u32,
    ) -> Result<Vec<PastMatch>> {
        let rows = past_matches(public_only);
        let sql = format!("{rows} AND (h.ended, h.match_id) > ($2, $3) ORDER BY h.ended, h.match_id LIMIT $4");
        self.rows(&sql, args![player, Time(ended), id, limit]).await
    }

    /// Newest first.
    pub async fn rating_history(&mut self, player: PlayerId, pool: &str, limit: u32) -> Result<Vec<PastRating>> {
        let sql =
            "SELECT ended, rating, match_id FROM history WHERE player = $1 AND ruleset = $2 AND rating IS NOT NULL
            ORDER BY ended DESC, match_id DESC LIMIT $3";
        self.rows(sql, args![player, pool, limit]).await
    }

    /// The player's rated results against one opponent.
    pub async fn tally_against(&mut self, player: PlayerId, opponent: PlayerId) -> Result<Tally> {
        let sql = "SELECT count(*) FILTER (WHERE score = 1) AS wins, count(*) FILTER (WHERE score = 0) AS losses,
                count(*) FILTER (WHERE score = 0.5) AS draws
            FROM history WHERE player = $1 AND opponent = $2 AND rating IS NOT NULL";
        let read = |row: &Row| Ok(Tally::new(row.get("wins")?, row.get("losses")?, row.get("draws")?));
        Ok(self.map_rows(sql, args![player, opponent], read).await?.pop().unwrap_or_default())
    }

    pub async fn rated_meetings(&mut self, players: [PlayerId; 2], since: UnixMs) -> Result<u32> {
        let rows = "history WHERE player = $1 AND ended > $3 AND opponent = $2 AND rating IS NOT NULL";
        self.count(rows, args![players[0], players[1], Time(since)]).await
    }
}
