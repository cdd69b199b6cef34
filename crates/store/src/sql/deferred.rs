//! Writes that share one round trip to Postgres, which costs more than the write itself.

use sqlx::{
    Arguments, AssertSqlSafe,
    postgres::{PgArguments, PgRow},
};

use super::{Driver, Row, Transaction, Value};
use crate::Result;

#[derive(Default)]
pub(crate) struct Deferred {
    statements: Vec<String>,
    arguments: PgArguments,
}

impl Deferred {
    fn push(&mut self, sql: &str, args: &[Value<'_>]) -> sqlx::Result<()> {
        self.statements.push(renumber(sql, self.arguments.len()));
        args.iter().try_for_each(|value| value.add_to(&mut self.arguments))
    }

    /// One statement that does them all, and gives the last one's rows.
    fn join(mut self) -> Option<(String, PgArguments)> {
        let last = self.statements.pop()?;
        let earlier: Vec<_> = self.statements.iter().enumerate().map(|(n, sql)| format!("w{n} AS ({sql})")).collect();
        Some((if earlier.is_empty() { last } else { format!("WITH {} {last}", earlier.join(", ")) }, self.arguments))
    }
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

impl Transaction {
    /// Runs a write by the time of the commit, where any error may then come. Deferred writes can't see each other,
    /// so no two may change one row, and nothing later in the transaction may depend on one.
    pub(crate) async fn defer(&mut self, sql: &str, args: &[Value<'_>]) -> Result<()> {
        match &mut self.0.driver {
            Driver::Postgres(lent) => Ok(lent.deferred.push(sql, args)?),
            _ => self.run(sql, args).await.map(drop),
        }
    }

    /// Runs a statement now, and the deferred writes with it. It is bound by the same rule as they are.
    pub(crate) async fn rows_with_deferred<T>(
        &mut self,
        sql: &str,
        args: &[Value<'_>],
        read: impl Fn(&mut Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        if !self.is_postgres() {
            return self.rows(sql, args, read).await;
        }
        self.defer(sql, args).await?;
        self.run_deferred().await?.into_iter().map(|row| read(&mut row.into())).collect()
    }

    pub(super) async fn run_deferred(&mut self) -> Result<Vec<PgRow>> {
        let Driver::Postgres(lent) = &mut self.0.driver else {
            return Ok(Vec::new());
        };
        let Some((sql, arguments)) = std::mem::take(&mut lent.deferred).join() else {
            return Ok(Vec::new());
        };
        let rows = self.0.patience.within(sqlx::query_with(AssertSqlSafe(sql), arguments).fetch_all(lent.raw())).await;
        self.heard(rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sql::args;

    #[test]
    fn joined_statements_keep_their_own_arguments() {
        let mut deferred = Deferred::default();
        deferred.push("INSERT INTO a VALUES ($2, $1)", args![1_u32, 2_u32]).unwrap();
        deferred.push("UPDATE b SET c = $8", &[0_u32; 8].map(Value::from)).unwrap();
        deferred.push("DELETE FROM d WHERE e IN ($1,$1)", args![true]).unwrap();
        let (sql, arguments) = deferred.join().unwrap();
        let joined = "WITH w0 AS (INSERT INTO a VALUES ($2, $1)), w1 AS (UPDATE b SET c = $10) DELETE FROM d WHERE e IN ($11,$11)";
        assert_eq!((&*sql, arguments.len()), (joined, 11));
    }
}
