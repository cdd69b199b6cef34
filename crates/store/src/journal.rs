//! Who may write to a live match, and the group commit of many matches' records.

use deepsix_protocol::{MatchId, UnixMs};
use uuid::Uuid;

use crate::{
    Connection, Line, NodeId, Result,
    sql::{Raw, Row, Time, args},
};

/// The right to write a match's next record. It is lost when anyone else loads, adopts or ends the match.
#[derive(Debug, Clone, Copy)]
pub struct Hold {
    pub id: MatchId,
    pub owner: NodeId,
    pub fence: i64,
    /// The last record written.
    pub seq: u32,
    /// When the owner took the match on.
    pub since: UnixMs,
}

fn read_hold(row: &mut Row) -> Result<Hold> {
    Ok(Hold { id: row.next()?, owner: row.next()?, fence: row.next()?, seq: row.next()?, since: row.next_time()? })
}

/// When a match next needs its actor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wake {
    pub at: UnixMs,
    /// It needs one all the time: a clock runs, or the computer owes a move.
    pub running: bool,
}

pub struct Append {
    pub hold: Hold,
    pub records: Vec<u8>,
    /// The last of `records`.
    pub seq: u32,
    pub wake: Wake,
}

/// A match's newest records stay in its `live_matches` row, so that most moves write that row alone.
/// Past this many bytes they move to a row of `events`.
const RECENT_BYTES: u32 = 256;

impl Line {
    /// Commits the appends together, and returns the matches whose hold was good, in order.
    /// `batch` must be in id order and of one owner.
    pub async fn append(&mut self, batch: &[Append]) -> Result<Vec<MatchId>> {
        let mut connection = self.take().await?;
        let patience = connection.patience.clone();
        let written = match connection.raw() {
            Raw::Postgres(raw) => patience.within(append_on_postgres(raw, batch)).await,
            Raw::Sqlite(_) => connection.append_on_sqlite(batch).await,
        };
        let mut written: Vec<_> = connection.heard(written)?.into_iter().map(MatchId).collect();
        self.finish(connection).await?;
        written.sort_unstable();
        Ok(written)
    }
}

async fn append_on_postgres(connection: &mut sqlx::PgConnection, batch: &[Append]) -> sqlx::Result<Vec<Uuid>> {
    fn column<'a, T>(batch: &'a [Append], field: impl Fn(&'a Append) -> T) -> Vec<T> {
        batch.iter().map(field).collect()
    }
    // With a plain `l.id = b.id`, a plan made while few matches were live would read them all for every batch.
    // The INSERT reads `live_matches` as it was before the UPDATE.
    let sql = "WITH advanced AS (
            UPDATE live_matches l SET seq = b.seq, running = b.running, wake_at = b.wake_at,
                recent = CASE WHEN length(l.recent) > $9 THEN b.records ELSE l.recent || b.records END
            FROM (SELECT unnest($2), unnest($3), unnest($4), unnest($5), unnest($6), unnest($7), unnest($8))
                AS b(id, fence, old_seq, seq, running, wake_at, records)
            WHERE l.id = ANY(ARRAY[b.id]) AND l.fence = b.fence AND l.seq = b.old_seq
                AND EXISTS (SELECT FROM nodes WHERE id = $1)
            RETURNING b.id, length(l.recent) = length(b.records) AS is_fresh
        ), spilled AS (
            INSERT INTO events (match_id, seq, records) SELECT id, seq, recent FROM live_matches
            WHERE id = ANY(ARRAY(SELECT id FROM advanced WHERE is_fresh)) AND length(recent) > $9
        )
        SELECT ARRAY(SELECT id FROM advanced)";
    sqlx::query_scalar(sql)
        .bind(batch.first().map(|append| append.hold.owner.0))
        .bind(column(batch, |append| append.hold.id.0))
        .bind(column(batch, |append| append.hold.fence))
        .bind(column(batch, |append| i64::from(append.hold.seq)))
        .bind(column(batch, |append| i64::from(append.seq)))
        .bind(column(batch, |append| append.wake.running))
        .bind(column(batch, |append| Time(append.wake.at).to_postgres()))
        .bind(column(batch, |append| &append.records[..]))
        .bind(i64::from(RECENT_BYTES))
        .fetch_one(connection)
        .await
}

impl Connection {
    async fn append_on_sqlite(&mut self, batch: &[Append]) -> Result<Vec<Uuid>> {
        let row = |Append { hold, records, seq, wake }: &Append| {
            (hex::encode(hold.id.0), hold.fence, hold.seq, *seq, wake.running, wake.at, hex::encode(records))
        };
        let batch = serde_json::json!(batch.iter().map(row).collect::<Vec<_>>()).to_string();
        let args = args![&*batch, RECENT_BYTES];
        let is_held = "l.id = unhex(b.value ->> 0) AND l.fence = b.value ->> 1 AND l.seq = b.value ->> 2";
        let spill = format!(
            "INSERT INTO events (match_id, seq, records) SELECT l.id, l.seq, l.recent
            FROM json_each($1) b CROSS JOIN live_matches l WHERE {is_held} AND length(l.recent) > $2"
        );
        self.run(&spill, args).await?;
        let advance = format!(
            "UPDATE live_matches AS l SET seq = b.value ->> 3, running = b.value ->> 4, wake_at = b.value ->> 5,
                recent = unhex(CASE WHEN length(l.recent) > $2 THEN '' ELSE hex(l.recent) END || (b.value ->> 6))
            FROM json_each($1) b WHERE {is_held} RETURNING id"
        );
        self.rows(&advance, args, Row::next).await
    }

    /// A fresh hold on a live match, if `owner` has it or is `None`. Any write in flight has either
    /// committed by the time that this returns, or never will.
    pub async fn hold_match(&mut self, id: MatchId, owner: Option<NodeId>) -> Result<Option<Hold>> {
        let sql = "UPDATE live_matches SET fence = fence + 1 WHERE id = $1 AND owner = coalesce($2, owner) RETURNING id, owner, fence, seq, held_since";
        self.row(sql, args![id, owner], read_hold).await
    }

    /// Takes on matches whose owner has no lease, running ones first. Says of each whether it is running.
    /// A node without a lease gets none.
    pub async fn adopt_matches(&mut self, node: NodeId, now: UnixMs, limit: u32) -> Result<Vec<(Hold, bool)>> {
        let lock = if self.is_postgres() { "FOR UPDATE SKIP LOCKED" } else { "" };
        // The dead are listed first. A row that changes hands meanwhile is checked again, and its new owner
        // may have joined too late for this statement to see its lease.
        let sql = format!(
            "WITH dead AS MATERIALIZED (
                SELECT DISTINCT owner FROM live_matches
                WHERE owner NOT IN (SELECT id FROM nodes) AND $1 IN (SELECT id FROM nodes)
            ), orphans AS MATERIALIZED (
                SELECT id FROM live_matches WHERE owner IN (SELECT owner FROM dead) ORDER BY running DESC LIMIT $3 {lock}
            )
            UPDATE live_matches SET owner = $1, fence = fence + 1, held_since = $2
            WHERE id IN (SELECT id FROM orphans) RETURNING id, owner, fence, seq, held_since, running"
        );
        self.rows(&sql, args![node, Time(now), limit], |row| Ok((read_hold(row)?, row.next()?))).await
    }

    /// A node's matches that are due by `time`, and with `or_running` also those that need an actor anyway.
    pub async fn matches_to_wake(&mut self, node: NodeId, time: UnixMs, or_running: bool) -> Result<Vec<MatchId>> {
        let sql = "SELECT id FROM live_matches WHERE owner = $1 AND (wake_at <= $2 OR (running AND $3))";
        self.rows(sql, args![node, Time(time), or_running], Row::next).await
    }
}
