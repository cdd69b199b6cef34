//! Writes that share a round trip to Postgres or to SQLite's thread, which costs more than a small write does.
//!
//! To Postgres they go as the parts of one `WITH`, where no part sees another's changes. So only writes that can't meet
//! are joined, and a batch has the same effect on both databases: that of running its writes in order.

use deepsix_protocol::PlayerId;

use super::{Dialect, FromRow, Transaction, Value};
use crate::Result;

/// Each different text is prepared and kept, so a long batch goes in pieces that repeat.
const SQLITE_WRITES_AT_A_TIME: usize = 16;

/// A statement that changes one table, and reads no other table that an earlier write of its batch changes.
pub(crate) struct Write<'a> {
    table: &'static str,
    player: Option<PlayerId>,
    sql: String,
    args: Vec<Value<'a>>,
}

impl<'a> Write<'a> {
    pub fn to(table: &'static str, sql: impl Into<String>, args: &[Value<'a>]) -> Write<'a> {
        Write { table, player: None, sql: sql.into(), args: args.to_vec() }
    }

    /// Promises that it touches only this player's rows of the table.
    pub fn of(self, player: PlayerId) -> Write<'a> {
        Write { player: Some(player), ..self }
    }

    /// Promises that no other write of the batch touches the rows that it does.
    pub fn of_its_own_rows(self) -> Write<'a> {
        self.of(PlayerId::random())
    }

    fn may_meet(&self, other: &Write) -> bool {
        self.table == other.table && self.player.zip(other.player).is_none_or(|(one, another)| one == another)
    }
}

impl Transaction {
    pub(crate) async fn run_batch(&mut self, writes: &[Write<'_>]) -> Result<()> {
        self.run_batch_returning::<()>(writes).await.map(drop)
    }

    /// Returns the rows of the last write. No other may have any.
    pub(crate) async fn run_batch_returning<T: FromRow>(&mut self, mut writes: &[Write<'_>]) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        while !writes.is_empty() {
            let count = match self.dialect() {
                Dialect::Postgres => independent_prefix(writes),
                Dialect::Sqlite => writes.len().min(SQLITE_WRITES_AT_A_TIME),
            };
            let (together, later) = writes.split_at(count);
            let (sql, args) = join(self.dialect(), together);
            rows = self.rows(&sql, &args).await?;
            writes = later;
        }
        Ok(rows)
    }
}

/// How many writes come before the first that may meet an earlier one.
fn independent_prefix(writes: &[Write]) -> usize {
    let meets_an_earlier = |&place: &usize| writes[..place].iter().any(|earlier| earlier.may_meet(&writes[place]));
    (1..writes.len()).find(meets_an_earlier).unwrap_or(writes.len())
}

/// SQL that does them all, and gives the last one's rows.
fn join<'a>(dialect: Dialect, writes: &[Write<'a>]) -> (String, Vec<Value<'a>>) {
    let mut statements = Vec::new();
    let mut args = Vec::new();
    for write in writes {
        statements.push(renumber(&write.sql, args.len()));
        args.extend_from_slice(&write.args);
    }
    if dialect == Dialect::Sqlite {
        return (statements.join("; "), args);
    }
    let last = statements.pop().unwrap_or_default();
    let earlier: Vec<_> = statements.iter().enumerate().map(|(n, sql)| format!("w{n} AS ({sql})")).collect();
    (if earlier.is_empty() { last } else { format!("WITH {} {last}", earlier.join(", ")) }, args)
}

/// Adds `offset` to the number of each `$n`.
fn renumber(sql: &str, offset: usize) -> String {
    let mut pieces = sql.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        let number: usize = piece[..piece.len() - rest.len()].parse().unwrap_or_default();
        done + "$" + &(number + offset).to_string() + rest
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{
        Location, Options, Store,
        sql::{Pool, QueryTimeout, args},
        store::Pools,
    };

    const OPTIONS: Options = Options { connections: 1, read_connections: 1, timeout: Duration::from_secs(60) };

    #[test]
    fn joined_statements_keep_their_own_arguments() {
        let (sql, args) = join(
            Dialect::Postgres,
            &[
                Write::to("a", "INSERT INTO a VALUES ($2, $1)", args![1_u32, 2_u32]),
                Write::to("b", "UPDATE b SET c = $8", &[0_u32; 8].map(Value::from)),
                Write::to("d", "DELETE FROM d WHERE e IN ($1,$1)", args![true]),
            ],
        );
        let joined = "WITH w0 AS (INSERT INTO a VALUES ($2, $1)), w1 AS (UPDATE b SET c = $10) DELETE FROM d WHERE e IN ($11,$11)";
        assert_eq!((&*sql, args.len()), (joined, 11));
    }

    async fn every_write_to_a_row_counts(store: Store) {
        let mut transaction = store.begin().await.unwrap();
        transaction.run("CREATE TEMP TABLE scores (player uuid, points bigint)", &[]).await.unwrap();
        let [one, another] = [PlayerId::random(), PlayerId::random()];
        let write = |sql, player| Write::to("scores", sql, args![player]).of(player);
        let insert = "INSERT INTO scores VALUES ($1, 1)";
        let add = "UPDATE scores SET points = points + 1 WHERE player = $1";
        let double_all = Write::to("scores", "UPDATE scores SET points = points * 2", &[]);
        let writes = [write(insert, one), write(insert, another), write(add, one), write(add, one), double_all];
        assert_eq!(independent_prefix(&writes), 2);

        transaction.run_batch(&writes).await.unwrap();
        let points = transaction.column::<i64>("points", "SELECT points FROM scores ORDER BY points", &[]).await;
        assert_eq!(points.unwrap(), [2, 6]);
    }

    #[tokio::test]
    async fn every_write_to_a_row_counts_on_sqlite() {
        let folder = tempfile::tempdir().unwrap();
        let location = Location::Sqlite(folder.path().join("deepsix.db"));
        every_write_to_a_row_counts(Store::open(&location, OPTIONS).await.unwrap()).await;
    }

    #[tokio::test]
    #[ignore = "needs Postgres: run scripts/test"]
    async fn every_write_to_a_row_counts_on_postgres() {
        let connect = std::sync::Arc::new(std::env::var("DEEPSIX_TEST_POSTGRES").unwrap().parse().unwrap());
        let timeout = QueryTimeout::new(OPTIONS.timeout);
        let pools = Pools::Postgres(Pool::new(connect, OPTIONS.connections, timeout.clone()));
        every_write_to_a_row_counts(Store::new(pools, timeout, OPTIONS)).await;
    }
}
