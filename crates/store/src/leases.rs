//! The leases of running servers.

use std::{collections::HashMap, fmt};

use deepsix_protocol::{MatchId, PlayerId};
use uuid::Uuid;

use crate::{
    Connection, DedicatedConnection, Result, SiteStatus, Transaction,
    open::schema_version,
    site::STATUS,
    sql::{FromRow, Row, Value, args},
};

/// Fresh for each spell of service, so that nothing written under an old one can pass for new.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub Uuid);

impl NodeId {
    /// The owner of a match that its last owner declined.
    pub const NOBODY: NodeId = NodeId(Uuid::nil());
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lease {
    pub node: NodeId,
    /// It runs without NATS, and so shares the database with no other.
    pub lone: bool,
    pub beat: i64,
    /// Rises when it may have kept a player from moving.
    pub troubles: i64,
}

/// What a node learns as it renews its lease.
pub struct Renewal {
    /// In id order. Its own is missing if it has been lost.
    pub leases: Vec<Lease>,
    /// Rises with each operator's command.
    pub revision: i64,
    pub site: SiteStatus,
}

/// How far the store has got with some matches and players. Those that it lacks are missing.
pub struct Progress {
    pub seqs: HashMap<MatchId, u32>,
    pub versions: HashMap<PlayerId, i64>,
}

impl FromRow for Lease {
    fn from_row(row: &Row) -> Result<Lease> {
        Ok(Lease {
            node: row.get("id")?,
            lone: row.get("lone")?,
            beat: row.get("beat")?,
            troubles: row.get("troubles")?,
        })
    }
}

impl DedicatedConnection {
    /// A lease that has fallen behind `least_beat` is left so, or a retry could hide that the store has lost commits.
    pub async fn renew_lease(&mut self, node: NodeId, least_beat: i64, troubles: i64) -> Result<Renewal> {
        let mut connection = self.take().await?;
        let sql = "UPDATE nodes SET beat = beat + 1, troubles = $3 WHERE id = $1 AND beat >= $2";
        connection.run(sql, args![node, least_beat, troubles]).await?;
        // The limits are for Postgres, which takes a table that it has not analysed for one of thousands of rows.
        let sql = format!(
            "SELECT n.id, n.lone, n.beat, n.troubles, r.number AS revision, {STATUS}
            FROM nodes n, (SELECT number FROM revision LIMIT 1) r, (SELECT {STATUS} FROM site_status LIMIT 1) s ORDER BY n.id"
        );
        let read = |row: &Row| Ok((Lease::from_row(row)?, (row.get("revision")?, SiteStatus::from_row(row)?)));
        let (leases, mut shared): (_, Vec<_>) = connection.map_rows(&sql, &[], read).await?.into_iter().unzip();
        self.finish(connection).await?;
        let (revision, site) = shared.pop().unwrap_or_default();
        Ok(Renewal { leases, revision, site })
    }

    pub async fn progress_of(&mut self, matches: &[MatchId], players: &[PlayerId]) -> Result<Progress> {
        let mut connection = self.take().await?;
        let seqs = connection.latest_seqs(matches).await?;
        let sql = format!("SELECT player, version FROM player_states WHERE player {}", connection.dialect().in_list());
        let read = |row: &Row| Ok((row.get("player")?, row.get("version")?));
        let versions = connection.map_rows(&sql, &[Value::players(players)], read).await?;
        self.finish(connection).await?;
        Ok(Progress {
            seqs: seqs.into_iter().map(|latest| (latest.match_id, latest.seq)).collect(),
            versions: versions.into_iter().collect(),
        })
    }

    /// Makes every node recover.
    pub async fn end_all_leases(&mut self) -> Result<()> {
        let mut connection = self.take().await?;
        connection.run("DELETE FROM nodes", &[]).await?;
        self.finish(connection).await
    }
}

impl Transaction {
    /// Every lease. No other node can join until this transaction ends.
    pub async fn lock_leases(&mut self) -> Result<Vec<Lease>> {
        self.run("UPDATE revision SET number = number", &[]).await?;
        self.leases().await
    }

    /// A database whose migrations have left this program behind refuses it.
    pub async fn add_lease(&mut self, node: NodeId, lone: bool) -> Result<()> {
        let sql = "INSERT INTO nodes (id, lone, beat, schema_version) VALUES ($1, $2, 0, $3)";
        self.run(sql, args![node, lone, schema_version()]).await.map(drop)
    }
}

impl Connection {
    pub async fn leases(&mut self) -> Result<Vec<Lease>> {
        self.rows("SELECT id, lone, beat, troubles FROM nodes", &[]).await
    }

    /// Ends a lease, unless `at_beat` is given and it has been renewed since.
    pub async fn remove_lease(&mut self, node: NodeId, at_beat: Option<i64>) -> Result<bool> {
        Ok(self.run("DELETE FROM nodes WHERE id = $1 AND beat = coalesce($2, beat)", args![node, at_beat]).await? == 1)
    }

    pub async fn set_headcount(&mut self, node: NodeId, json: &str) -> Result<()> {
        self.run("UPDATE nodes SET headcount = $2 WHERE id = $1", args![node, json]).await.map(drop)
    }

    /// What the other nodes have last said of their players.
    pub async fn headcounts_besides(&mut self, node: NodeId) -> Result<Vec<String>> {
        self.column("headcount", "SELECT headcount FROM nodes WHERE id <> $1 AND headcount IS NOT NULL", args![node])
            .await
    }

    pub async fn set_sent(&mut self, node: NodeId, list: &[u8]) -> Result<()> {
        self.run("UPDATE nodes SET sent = $2 WHERE id = $1", args![node, list]).await.map(drop)
    }

    /// The other nodes' lists of whom they have lately sent notices to.
    pub async fn sent_besides(&mut self, node: NodeId) -> Result<Vec<(NodeId, Vec<u8>)>> {
        let sql = "SELECT id, sent FROM nodes WHERE id <> $1 AND sent IS NOT NULL";
        self.map_rows(sql, args![node], |row| Ok((row.get("id")?, row.get("sent")?))).await
    }

    /// Makes running servers check their sockets and matches against the store.
    pub async fn raise_revision(&mut self) -> Result<()> {
        self.run("UPDATE revision SET number = number + 1", &[]).await.map(drop)
    }
}
