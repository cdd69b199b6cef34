//! The group commit of many matches' records.

use deepsix_protocol::{MatchId, UnixMs};
use uuid::Uuid;

use crate::{
    Connection, DedicatedConnection, Ownership, Result, WriterTurn,
    sql::{Raw, Time, args},
};

/// When a match next needs its actor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wakeup {
    pub at: UnixMs,
    /// It needs one all the time: a clock runs, or the computer owes a move.
    pub running: bool,
}

pub struct Append {
    pub ownership: Ownership,
    pub records: Vec<u8>,
    /// The last of `records`.
    pub seq: u32,
    pub wakeup: Wakeup,
}

/// A match's newest records stay in its `live_matches` row, so that most moves write that row alone.
/// Past this many bytes they move to a row of `events`.
const RECENT_BYTES: u32 = 256;

impl DedicatedConnection {
    /// Commits the appends together, and returns the matches whose ownership was good, in order.
    /// `batch` must be in id order and of one owner.
    pub async fn append(&mut self, turn: WriterTurn, batch: &[Append]) -> Result<Vec<MatchId>> {
        let mut connection = self.take_with(turn).await?;
        let timeout = connection.timeout.clone();
        let written = match connection.raw() {
            Raw::Postgres(raw) => timeout.within(append_on_postgres(raw, batch)).await,
            Raw::Sqlite(_) => connection.append_on_sqlite(batch).await,
        };
        let mut written: Vec<_> = connection.finish_statement(written)?.into_iter().map(MatchId).collect();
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
        .bind(batch.first().map(|append| append.ownership.owner.0))
        .bind(column(batch, |append| append.ownership.match_id.0))
        .bind(column(batch, |append| append.ownership.fence))
        .bind(column(batch, |append| i64::from(append.ownership.seq)))
        .bind(column(batch, |append| i64::from(append.seq)))
        .bind(column(batch, |append| append.wakeup.running))
        .bind(column(batch, |append| Time(append.wakeup.at).to_postgres()))
        .bind(column(batch, |append| &append.records[..]))
        .bind(i64::from(RECENT_BYTES))
        .fetch_one(connection)
        .await
}

impl Connection {
    async fn append_on_sqlite(&mut self, batch: &[Append]) -> Result<Vec<Uuid>> {
        let row = |Append { ownership, records, seq, wakeup }: &Append| {
            (
                hex::encode(ownership.match_id.0),
                ownership.fence,
                ownership.seq,
                *seq,
                wakeup.running,
                wakeup.at,
                hex::encode(records),
            )
        };
        let rows =
            serde_json::to_string(&batch.iter().map(row).collect::<Vec<_>>()).expect("numbers and text are JSON");
        let args = args![&*rows, RECENT_BYTES];
        let is_owned = "l.id = unhex(b.value ->> 0) AND l.fence = b.value ->> 1 AND l.seq = b.value ->> 2";
        // One trip to SQLite's thread, and each row that comes back is another. So it names the few that are lost.
        let sql = format!(
            "SELECT unhex(b.value ->> 0) AS id FROM jsonb_each($1) b
            WHERE NOT EXISTS (SELECT 1 FROM live_matches l WHERE {is_owned});

            INSERT INTO events (match_id, seq, records) SELECT l.id, l.seq, l.recent
            FROM jsonb_each($1) b CROSS JOIN live_matches l WHERE {is_owned} AND length(l.recent) > $2;

            UPDATE live_matches AS l SET seq = b.value ->> 3, running = b.value ->> 4, wake_at = b.value ->> 5,
                recent = CAST(CASE WHEN length(l.recent) > $2 THEN x'' ELSE l.recent END || unhex(b.value ->> 6) AS BLOB)
            FROM jsonb_each($1) b WHERE {is_owned}"
        );
        let lost: Vec<Uuid> = self.column("id", &sql, args).await?;
        Ok(batch.iter().map(|append| append.ownership.match_id.0).filter(|id| !lost.contains(id)).collect())
    }
}
