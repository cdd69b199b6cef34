//! The rows that the crowd's play leaves alone, so that any change is a probe's or a node's.

use sqlx::{Connection, PgConnection};

pub struct Rows {
    players: i64,
    tokens: i64,
    pub leases: Vec<String>,
    /// The newest that is committed.
    pub migration: i64,
}

impl Rows {
    pub async fn read(url: &str) -> Rows {
        let mut database = PgConnection::connect(url).await.unwrap();
        let sql =
            "SELECT (SELECT count(*) FROM players), (SELECT count(*) FROM tokens), ARRAY(SELECT id::text FROM nodes),
            (SELECT max(version) FROM _sqlx_migrations)";
        let (players, tokens, leases, migration) = sqlx::query_as(sql).fetch_one(&mut database).await.unwrap();
        Rows { players, tokens, leases, migration }
    }

    fn holds_any(&self, leases: &[String]) -> bool {
        self.leases.iter().any(|lease| leases.contains(lease))
    }

    pub fn traces(&self, before: &Rows, released_leases: &[String], new_nodes: usize) -> Vec<String> {
        let mut traces = Vec::new();
        for (table, added) in [("players", self.players - before.players), ("tokens", self.tokens - before.tokens)] {
            if added != 0 {
                traces.push(format!("`{table}` has {added} more rows"));
            }
        }
        // A node that recovers takes a lease under a new id.
        if self.leases.len() > new_nodes || self.holds_any(released_leases) {
            traces.push(format!("`nodes` holds a released node's lease, among {}", self.leases.len()));
        }
        traces
    }
}
