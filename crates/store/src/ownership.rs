//! Which node may write to a live match.

use deepsix_protocol::{MatchId, UnixMs};

use crate::{
    Connection, NodeId, Result, Transaction,
    sql::{FromRow, Row, Time, Value, args},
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
/// `owner = $2`, in a form that can't tempt a plan away from the match's id to a walk of all that the node owns.
const OWNER_IS_2: &str = "nullif(owner, $2) IS NULL";
const NODE_2_HAS_A_LEASE: &str = "$2 IN (SELECT id FROM nodes)";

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
            "SELECT {OWNERSHIP} FROM live_matches WHERE id = $1 AND ($2 IS NULL OR (owner = $2 AND {NODE_2_HAS_A_LEASE})) {}",
            self.dialect().for_update_of("live_matches")
        );
        self.row(&sql, args![id, node]).await
    }

    /// Leaves a node's match for any other node to adopt.
    pub async fn decline_match(&mut self, id: MatchId, node: NodeId) -> Result<()> {
        let sql = format!("UPDATE live_matches SET owner = $3, fence = fence + 1 WHERE id = $1 AND {OWNER_IS_2}");
        self.run(&sql, args![id, node, NodeId::NOBODY]).await?;
        let sql = "INSERT INTO declined_matches (node, match_id) SELECT id, $1 FROM nodes WHERE id = $2 ON CONFLICT DO NOTHING";
        self.run(sql, args![id, node]).await.map(drop)
    }
}

impl Connection {
    /// Raises the fence of a match that the node owns under a lease. Any write in flight has either committed by the
    /// time that this returns, or never will.
    pub async fn renew_ownership(&mut self, id: MatchId, node: NodeId) -> Result<Option<Ownership>> {
        let sql = format!(
            "UPDATE live_matches SET fence = fence + 1 WHERE id = $1 AND {OWNER_IS_2} AND {NODE_2_HAS_A_LEASE}
            RETURNING {OWNERSHIP}"
        );
        self.row(&sql, args![id, node]).await
    }

    /// Found by hopping along the index from one owner to the next, however many matches each has.
    pub async fn owners_without_a_lease(&mut self) -> Result<Vec<NodeId>> {
        let sql = "WITH RECURSIVE owners (node) AS (
                SELECT (SELECT owner FROM live_matches ORDER BY owner LIMIT 1)
                UNION ALL
                SELECT (SELECT owner FROM live_matches WHERE owner > node ORDER BY owner LIMIT 1) FROM owners WHERE node IS NOT NULL
            )
            SELECT node FROM owners WHERE node IS NOT NULL AND node NOT IN (SELECT id FROM nodes)";
        self.column("node", sql, &[]).await
    }

    /// The matches of `owner` that `heir` has not declined. To find `only_running` ones it reads them all.
    pub async fn matches_left_by(
        &mut self,
        owner: NodeId,
        heir: NodeId,
        only_running: bool,
        limit: u32,
    ) -> Result<Vec<MatchId>> {
        let which = if only_running { "AND running" } else { "ORDER BY check_at" };
        let sql = format!(
            "SELECT id FROM live_matches
            WHERE owner = $1 AND id NOT IN (SELECT match_id FROM declined_matches WHERE node = $2) {which} LIMIT $3"
        );
        self.column("id", &sql, args![owner, heir, limit]).await
    }

    /// Takes on those of these matches that `owner`, whose lease has ended, still has. An heir without one gets none.
    pub async fn adopt_matches(
        &mut self,
        ids: &[MatchId],
        owner: NodeId,
        heir: NodeId,
        now: UnixMs,
    ) -> Result<Vec<Adopted>> {
        let dialect = self.dialect();
        let orphans = dialect.in_rows(&format!(
            "SELECT id FROM live_matches WHERE id {} AND {OWNER_IS_2} AND $3 IN (SELECT id FROM nodes) {}",
            dialect.in_short_list(),
            dialect.for_update_skip_locked(),
        ));
        // The running ones are checked at once, in case the answer to this is lost.
        let sql = format!(
            "UPDATE live_matches
            SET owner = $3, fence = fence + 1, owned_since = $4, check_at = CASE WHEN running THEN $4 ELSE wake_at END
            WHERE id {orphans} RETURNING {OWNERSHIP}, running"
        );
        self.rows(&sql, &[Value::matches(ids), owner.into(), heir.into(), Time(now).into()]).await
    }

    /// Looks at the node's matches whose check is due, and returns those that need an actor. These are checked again
    /// at `again`, and the rest when they will need one.
    pub async fn matches_to_wake(
        &mut self,
        node: NodeId,
        now: UnixMs,
        again: UnixMs,
        limit: u32,
    ) -> Result<Vec<MatchId>> {
        const NEEDS_AN_ACTOR: &str = "(running OR wake_at <= $2)";
        let dialect = self.dialect();
        let due = dialect.in_rows(&format!(
            "SELECT id FROM live_matches WHERE owner = $1 AND check_at <= $2 ORDER BY check_at LIMIT $4 {}",
            dialect.for_update_skip_locked()
        ));
        let sql = format!(
            "UPDATE live_matches SET check_at = CASE WHEN {NEEDS_AN_ACTOR} THEN $3 ELSE wake_at END
            WHERE id {due} RETURNING id, {NEEDS_AN_ACTOR} AS is_needed"
        );
        let read = |row: &Row| row.get::<bool>("is_needed")?.then(|| row.get("id")).transpose();
        Ok(self.map_rows(&sql, args![node, Time(now), Time(again), limit], read).await?.into_iter().flatten().collect())
    }
}
