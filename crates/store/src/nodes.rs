//! The leases of running servers.

use std::fmt;

use uuid::Uuid;

use crate::{
    Connection, Line, Result, Transaction,
    sql::{Row, args},
};

/// Fresh for each spell of service, so that nothing written under an old one can pass for new.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub Uuid);

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Node {
    pub id: NodeId,
    /// It runs without NATS, and so shares the database with no other.
    pub lone: bool,
    pub beat: i64,
    /// Rises when it may have kept a player from moving.
    pub troubles: i64,
}

fn read_node(row: &mut Row) -> Result<Node> {
    Ok(Node { id: row.next()?, lone: row.next()?, beat: row.next()?, troubles: row.next()? })
}

impl Line {
    /// Renews a lease. Returns every lease in id order, without this one if it is lost, and the revision.
    pub async fn beat(&mut self, node: NodeId, troubles: i64) -> Result<(Vec<Node>, i64)> {
        let mut connection = self.take().await?;
        connection.run("UPDATE nodes SET beat = beat + 1, troubles = $2 WHERE id = $1", args![node, troubles]).await?;
        let sql = "SELECT n.id, n.lone, n.beat, n.troubles, r.number FROM nodes n, revision r ORDER BY n.id";
        let rows = connection.rows(sql, &[], |row| Ok((read_node(row)?, row.next()?))).await?;
        self.finish(connection).await?;
        let revision = rows.first().map_or(0, |(_, revision)| *revision);
        Ok((rows.into_iter().map(|(node, _)| node).collect(), revision))
    }
}

impl Transaction {
    /// Every lease. No other node can join until this transaction ends.
    pub async fn lock_nodes(&mut self) -> Result<Vec<Node>> {
        self.run("UPDATE revision SET number = number", &[]).await?;
        self.rows("SELECT id, lone, beat, troubles FROM nodes", &[], read_node).await
    }

    pub async fn add_node(&mut self, node: NodeId, lone: bool) -> Result<()> {
        self.run("INSERT INTO nodes (id, lone, beat) VALUES ($1, $2, 0)", args![node, lone]).await.map(drop)
    }
}

impl Connection {
    /// Ends a lease, unless `at_beat` is given and it has been renewed since.
    pub async fn remove_node(&mut self, node: NodeId, at_beat: Option<i64>) -> Result<bool> {
        Ok(self.run("DELETE FROM nodes WHERE id = $1 AND beat = coalesce($2, beat)", args![node, at_beat]).await? == 1)
    }

    /// Makes running servers check their sockets and matches against the store.
    pub async fn raise_revision(&mut self) -> Result<()> {
        self.run("UPDATE revision SET number = number + 1", &[]).await.map(drop)
    }
}
