//! Creating a match, and reading it back. Its records are opaque bytes here.

use std::collections::HashMap;

use deepsix_protocol::{MatchId, Player, PlayerId, UnixMs};
use deepsix_referee::{Retention, Setup};

use crate::{
    Activity, Connection, NodeId, Offer, Ownership, PlayerState, Result, Transaction, Wakeup,
    sql::{FromRow, Row, Time, Value, Write, args},
};

pub struct NewMatch<'a> {
    pub id: MatchId,
    pub setup: &'a Setup,
    /// The first record.
    pub head: &'a [u8],
    pub owner: NodeId,
    pub wakeup: Wakeup,
    /// Set if the lobby may list it: the higher, the sooner.
    pub prominence: Option<f64>,
    /// The players for whom it starts parked.
    pub parked_for: &'a [PlayerId],
    pub now: UnixMs,
}

pub struct StoredMatch {
    /// By seat, with `None` for the computer.
    pub people: [Option<PlayerId>; 2],
    /// The first record.
    pub head: Vec<u8>,
    /// The records between the first and the last.
    pub middle: Vec<u8>,
    /// The last record, once the match has ended.
    pub tail: Option<Vec<u8>>,
    pub seq: u32,
}

pub struct MatchHead {
    pub id: MatchId,
    pub people: [Option<PlayerId>; 2],
    /// The first record.
    pub head: Vec<u8>,
    /// The last record, once the match has ended.
    pub tail: Option<Vec<u8>>,
}

pub struct MatchLocation {
    pub id: MatchId,
    /// Its latest.
    pub seq: u32,
    pub people: [Option<PlayerId>; 2],
    /// `None` once it has ended.
    pub owner: Option<NodeId>,
}

pub struct LatestSeq {
    pub match_id: MatchId,
    pub seq: u32,
}

pub struct Rematch {
    pub id: MatchId,
    /// The earlier match.
    pub of: MatchId,
}

/// Some of a match's records, up to `seq`.
pub(crate) struct Chunk {
    seq: i64,
    records: Vec<u8>,
}

impl NewMatch<'_> {
    /// What its owner holds once it is stored.
    pub fn ownership(&self) -> Ownership {
        Ownership { match_id: self.id, owner: self.owner, fence: 0, seq: 1, since: self.now }
    }
}

fn read_people(row: &Row) -> Result<[Option<PlayerId>; 2]> {
    Ok([row.get("player0")?, row.get("player1")?])
}

impl FromRow for MatchLocation {
    fn from_row(row: &Row) -> Result<MatchLocation> {
        Ok(MatchLocation {
            id: row.get("id")?,
            seq: row.get("seq")?,
            people: read_people(row)?,
            owner: row.get("owner")?,
        })
    }
}

impl FromRow for MatchHead {
    fn from_row(row: &Row) -> Result<MatchHead> {
        Ok(MatchHead { id: row.get("id")?, people: read_people(row)?, head: row.get("head")?, tail: row.get("tail")? })
    }
}

impl FromRow for LatestSeq {
    fn from_row(row: &Row) -> Result<LatestSeq> {
        Ok(LatestSeq { match_id: row.get("id")?, seq: row.get("seq")? })
    }
}

impl FromRow for Rematch {
    fn from_row(row: &Row) -> Result<Rematch> {
        Ok(Rematch { id: row.get("id")?, of: row.get("rematch_of")? })
    }
}

impl FromRow for Chunk {
    fn from_row(row: &Row) -> Result<Chunk> {
        Ok(Chunk { seq: row.get("seq")?, records: row.get::<Option<_>>("records")?.unwrap_or_default() })
    }
}

pub(crate) fn concatenate(mut chunks: Vec<Chunk>) -> Vec<u8> {
    chunks.sort_unstable_by_key(|chunk| chunk.seq);
    chunks.into_iter().flat_map(|chunk| chunk.records).collect()
}

/// A match's own row with its newest chunk, or only an earlier chunk.
struct MatchRow {
    id: MatchId,
    chunk: Chunk,
    stored: Option<StoredMatch>,
}

impl FromRow for MatchRow {
    fn from_row(row: &Row) -> Result<MatchRow> {
        let stored = match row.get("head")? {
            Some(head) => Some(StoredMatch {
                people: read_people(row)?,
                head,
                middle: Vec::new(),
                tail: row.get("tail")?,
                seq: row.get("last_seq")?,
            }),
            None => None,
        };
        Ok(MatchRow { id: row.get("id")?, chunk: Chunk::from_row(row)?, stored })
    }
}

impl Transaction {
    /// Stores a match of these locked players. Unless it is parked for them, it becomes their activity in place of their
    /// seeks. Returns the offers that lapse.
    pub async fn add_match(&mut self, new: &NewMatch<'_>, players: &mut [PlayerState]) -> Result<Vec<Offer>> {
        let NewMatch { id, setup, head, owner, wakeup, prominence, parked_for, now } = *new;
        let [player0, player1] = setup.people();
        let rated = setup.terms.rating_pool.is_some();
        let permanent = setup.terms.retention != Retention::Limited;
        let mut writes = vec![
            Write::to(
                "matches",
                "INSERT INTO matches (id, mode, player0, player1, rematch_of, created, head, rated, permanent)
                VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
                args![id, setup.mode.name(), player0, player1, setup.rematch_of, Time(now), head, rated, permanent],
            ),
            Write::to(
                "live_matches",
                "INSERT INTO live_matches (id, owner, fence, seq, running, wake_at, check_at, owned_since, prominence)
                VALUES ($1, $2, 0, 1, $3, $4, $4, $5, $6)",
                args![id, owner, wakeup.running, Time(wakeup.at), Time(now), prominence],
            ),
        ];
        let mut engaged = Vec::new();
        for state in players {
            let player = state.player.id;
            let is_activity = !parked_for.contains(&player);
            let sql = "INSERT INTO participants (player, match_id, is_activity) VALUES ($1, $2, $3)";
            writes.push(Write::to("participants", sql, args![player, id, is_activity]).of(player));
            if is_activity {
                engaged.push(state);
            } else {
                state.parked += 1;
                writes.push(state.save());
            }
        }
        self.take_up(&Activity::Match(id), engaged, writes).await
    }
}

impl Connection {
    pub async fn stored_match(&mut self, id: MatchId) -> Result<Option<StoredMatch>> {
        self.stored_match_after(id, 0).await
    }

    /// Its `middle` may lack any of the records up to `after`.
    pub async fn stored_match_after(&mut self, id: MatchId, after: u32) -> Result<Option<StoredMatch>> {
        Ok(self.stored_where("= $1", args![id, after]).await?.remove(&id))
    }

    pub async fn stored_matches(&mut self, ids: &[MatchId]) -> Result<HashMap<MatchId, StoredMatch>> {
        self.stored_where(self.dialect().in_list(), &[Value::matches(ids), 0_u32.into()]).await
    }

    /// With those of their players who still exist.
    pub async fn stored_matches_and_players(
        &mut self,
        ids: &[MatchId],
    ) -> Result<(HashMap<MatchId, StoredMatch>, Vec<Player>)> {
        let stored = self.stored_matches(ids).await?;
        let people: Vec<_> = stored.values().flat_map(|stored| stored.people).flatten().collect();
        Ok((stored, self.players(people).await?))
    }

    async fn stored_where(&mut self, id_is: &str, args: &[Value<'_>]) -> Result<HashMap<MatchId, StoredMatch>> {
        // One statement, so one snapshot: a match that ends meanwhile is seen wholly live or wholly archived.
        let sql = format!(
            "SELECT m.id AS id, {newest} AS seq, m.head AS head, m.tail AS tail,
                CASE WHEN m.last_seq <= $2 + 1 THEN NULL ELSE coalesce(m.log, l.recent) END AS records,
                m.player0 AS player0, m.player1 AS player1, coalesce(m.last_seq, l.seq, 0) AS last_seq
            FROM matches m LEFT JOIN live_matches l ON l.id = m.id WHERE m.id {id_is}
            UNION ALL SELECT match_id, seq, NULL, NULL, records, NULL, NULL, NULL FROM events
            WHERE match_id {id_is} AND seq > $2",
            newest = i64::MAX,
        );
        let mut found = HashMap::new();
        let mut chunks = HashMap::<MatchId, Vec<Chunk>>::new();
        for MatchRow { id, chunk, stored } in self.rows(&sql, args).await? {
            chunks.entry(id).or_default().push(chunk);
            found.extend(stored.map(|stored| (id, stored)));
        }
        for (id, stored) in &mut found {
            stored.middle = concatenate(chunks.remove(id).unwrap_or_default());
        }
        Ok(found)
    }

    pub async fn match_heads(&mut self, ids: &[MatchId]) -> Result<Vec<MatchHead>> {
        let sql = format!("SELECT id, player0, player1, head, tail FROM matches WHERE id {}", self.dialect().in_list());
        self.rows(&sql, &[Value::matches(ids)]).await
    }

    pub async fn locate_match(&mut self, id: MatchId) -> Result<Option<MatchLocation>> {
        let sql = "SELECT m.id, coalesce(m.last_seq, l.seq, 0) AS seq, m.player0, m.player1, l.owner
            FROM matches m LEFT JOIN live_matches l ON l.id = m.id WHERE m.id = $1";
        self.row(sql, args![id]).await
    }

    pub async fn latest_seqs(&mut self, ids: &[MatchId]) -> Result<Vec<LatestSeq>> {
        let sql = format!(
            "SELECT m.id, coalesce(m.last_seq, l.seq, 0) AS seq FROM matches m LEFT JOIN live_matches l ON l.id = m.id
            WHERE m.id {}",
            self.dialect().in_list()
        );
        self.rows(&sql, &[Value::matches(ids)]).await
    }

    pub async fn ended_among(&mut self, ids: &[MatchId]) -> Result<Vec<MatchId>> {
        let sql = format!("SELECT id FROM matches WHERE id {} AND last_seq IS NOT NULL", self.dialect().in_list());
        self.column("id", &sql, &[Value::matches(ids)]).await
    }

    /// In id order, from just past `after`.
    pub async fn live_rated_matches(&mut self, after: Option<MatchId>, limit: u32) -> Result<Vec<MatchId>> {
        let stored = self.dialect().look_up("matches", "m", "m.id = l.id");
        let sql =
            format!("SELECT l.id FROM live_matches l {stored} WHERE l.id > $1 AND m.rated ORDER BY l.id LIMIT $2");
        self.column("id", &sql, args![after.map(|id| id.0).unwrap_or_default(), limit]).await
    }

    /// The live public matches that are most worth watching, best first.
    pub async fn prominent_matches(&mut self, limit: u32) -> Result<Vec<MatchHead>> {
        let sql = format!(
            "SELECT l.id, m.player0, m.player1, m.head, m.tail FROM live_matches l {}
            WHERE l.prominence IS NOT NULL ORDER BY l.prominence DESC LIMIT $1",
            self.dialect().look_up("matches", "m", "m.id = l.id")
        );
        self.rows(&sql, args![limit]).await
    }

    /// In id order, from just past `after`.
    pub async fn live_matches(&mut self, after: Option<MatchId>, limit: u32) -> Result<Vec<MatchHead>> {
        let sql = format!(
            "SELECT l.id, m.player0, m.player1, m.head, m.tail FROM live_matches l {} WHERE l.id > $1 ORDER BY l.id LIMIT $2",
            self.dialect().look_up("matches", "m", "m.id = l.id")
        );
        self.rows(&sql, args![after.map(|id| id.0).unwrap_or_default(), limit]).await
    }

    /// Oldest first.
    pub async fn live_matches_of(&mut self, player: PlayerId) -> Result<Vec<MatchHead>> {
        let sql =
            "SELECT m.id, m.player0, m.player1, m.head, m.tail FROM participants own JOIN matches m ON m.id = own.match_id
            WHERE own.player = $1 ORDER BY m.created, m.id";
        self.rows(sql, args![player]).await
    }

    pub async fn rematch_of(&mut self, id: MatchId) -> Result<Option<MatchId>> {
        Ok(self.column("id", "SELECT id FROM matches WHERE rematch_of = $1", args![id]).await?.pop())
    }

    pub async fn rematches_of(&mut self, ids: &[MatchId]) -> Result<Vec<Rematch>> {
        let sql = format!("SELECT id, rematch_of FROM matches WHERE rematch_of {}", self.dialect().in_list());
        self.rows(&sql, &[Value::matches(ids)]).await
    }
}
