//! Which node may write to a live match.

use deepsix_protocol::{MatchId, UnixMs};

use crate::{
    Connection, NodeId, Result, Transaction,
    sql::{FromRow, Row, Time, args},
};

/// The right to write a match's next record. It is lost when anyone else loads, adopts or ends the match.
#[derive(Debug, Clone, Copy)]
pub struct Ownership {
    pub match_id: MatchId,
    pub owner: NodeId,
    pub fence: i64,
    /// The last record written.
    pub seq: u32,
    /// When the owner took the match on.
    pub since: UnixMs,
}

pub struct Adopted {
    pub ownership: Ownership,
    /// It needs an actor at once.
    pub running: bool,
}

const OWNERSHIP: &str = "id, owner, fence, seq, owned_since";
const OWNER_HAS_A_LEASE: &str = "owner IN (SELECT id FROM nodes)";

impl FromRow for Ownership {
    fn from_row(row: &Row) -> Result<Ownership> {
        Ok(Ownership {
            match_id: row.get("id")?,
            owner: row.get("owner")?,
            fence: row.get("fence")?,
            seq: row.get("seq")?,
            since: row.time("owned_since")?,
        })
    }
}

impl FromRow for Adopted {
    fn from_row(row: &Row) -> Result<Adopted> {
        Ok(Adopted { ownership: Ownership::from_row(row)?, running: row.get("running")? })
    }
}

impl Transaction {
    /// Holds a live match still until the transaction ends. With `node`, only if that node owns it under a lease.
    pub async fn lock_live_match(&mut self, id: MatchId, node: Option<NodeId>) -> Result<Option<Ownership>> {
        let sql = format!(
            "SELECT {OWNERSHIP} FROM live_matches WHERE id = $1 AND ($2 IS NULL OR (owner = $2 AND {OWNER_HAS_A_LEASE})) {}",
            self.dialect().for_update_of("live_matches")
        );
        self.row(&sql, args![id, node]).await
    }

    /// Leaves a node's match for any other node to adopt.
    pub async fn decline_match(&mut self, id: MatchId, node: NodeId) -> Result<()> {
        let sql = "UPDATE live_matches SET owner = $3, fence = fence + 1 WHERE id = $1 AND owner = $2";
        self.run(sql, args![id, node, NodeId::NOBODY]).await?;
        let sql = "INSERT INTO declined_matches (node, match_id) SELECT id, $1 FROM nodes WHERE id = $2 ON CONFLICT DO NOTHING";
        self.run(sql, args![id, node]).await.map(drop)
    }
}

impl Connection {
    /// Raises the fence of a match that the node owns under a lease. Any write in flight has either committed by the
    /// time that this returns, or never will.
    pub async fn renew_ownership(&mut self, id: MatchId, node: NodeId) -> Result<Option<Ownership>> {
        let sql = format!(
            "UPDATE live_matches SET fence = fence + 1 WHERE id = $1 AND owner = $2 AND {OWNER_HAS_A_LEASE}
            RETURNING {OWNERSHIP}"
        );
        self.row(&sql, args![id, node]).await
    }

    /// Takes on matches whose owner has no lease, running ones first. A node without a lease gets none.
    pub async fn adopt_matches(&mut self, node: NodeId, now: UnixMs, limit: u32) -> Result<Vec<Adopted>> {
        let lock = self.dialect().for_update_skip_locked();
        // The dead are listed first. A row that changes hands meanwhile is checked again, and its new owner
        // may have joined too late for this statement to see its lease.
        let sql = format!(
            "WITH dead AS MATERIALIZED (
                SELECT DISTINCT owner FROM live_matches
                WHERE owner NOT IN (SELECT id FROM nodes) AND $1 IN (SELECT id FROM nodes)
            ), orphans AS MATERIALIZED (
                SELECT id FROM live_matches
                WHERE owner IN (SELECT owner FROM dead) AND id NOT IN (SELECT match_id FROM declined_matches WHERE node = $1)
                ORDER BY running DESC LIMIT $3 {lock}
            )
            UPDATE live_matches SET owner = $1, fence = fence + 1, owned_since = $2
            WHERE id IN (SELECT id FROM orphans) RETURNING {OWNERSHIP}, running"
        );
        self.rows(&sql, args![node, Time(now), limit]).await
    }

    /// A node's matches that are due by `time`, and with `or_running` also those that need an actor anyway.
    pub async fn matches_to_wake(&mut self, node: NodeId, time: UnixMs, or_running: bool) -> Result<Vec<MatchId>> {
        let sql = "SELECT id FROM live_matches WHERE owner = $1 AND (wake_at <= $2 OR (running AND $3))";
        self.column("id", sql, args![node, Time(time), or_running]).await
    }
}
