//! Runs one body of SQL on either driver.

mod batch;
mod dialect;
mod pool;
mod row;
mod timeout;
mod value;

use std::ops::{Deref, DerefMut};

pub(crate) use batch::Write;
pub(crate) use dialect::Dialect;
pub(crate) use pool::Pool;
use row::Column;
pub(crate) use row::{FromRow, Row};
use sqlx::{AssertSqlSafe, PgConnection, Sqlite, SqliteConnection, pool::PoolConnection};
pub(crate) use timeout::QueryTimeout;
use tokio::sync::OwnedSemaphorePermit;
pub(crate) use value::{Time, Value, args};

use crate::{Error, Result};

pub(crate) enum Driver {
    Postgres(Box<pool::PooledConnection>),
    Sqlite(PoolConnection<Sqlite>),
    SqliteTransaction(sqlx::Transaction<'static, Sqlite>),
}

pub(crate) enum Raw<'a> {
    Postgres(&'a mut PgConnection),
    Sqlite(&'a mut SqliteConnection),
}

/// Somewhere to run the store's functions. Outside a [`Transaction`], each statement commits by itself.
pub struct Connection {
    pub(crate) driver: Driver,
    pub(crate) timeout: QueryTimeout,
    /// The turn at SQLite's one writing connection.
    pub(crate) _turn: Option<OwnedSemaphorePermit>,
}

/// Rolls back unless it is committed.
pub struct Transaction(pub(crate) Connection);

/// Runs the statement on either driver, by `$body`: a future made of `$query`, which is bound, and `$raw`.
macro_rules! on_either_driver {
    ($connection:expr, $sql:expr, $args:expr, |$query:ident, $raw:ident| $body:expr, $then:expr) => {{
        let timeout = $connection.timeout.clone();
        let outcome = match $connection.raw() {
            Raw::Postgres($raw) => {
                let $query = sqlx::query_with(AssertSqlSafe($sql), Value::for_postgres($args)?);
                timeout.within($body).await.and_then($then)
            }
            Raw::Sqlite($raw) => {
                let $query = $args.iter().fold(sqlx::query(AssertSqlSafe($sql)), Value::bind_sqlite);
                timeout.within($body).await.and_then($then)
            }
        };
        $connection.finish_statement(outcome)
    }};
}

impl Connection {
    /// A Postgres connection is thrown away afterwards, unless the outcome is passed to
    /// [`finish_statement`](Self::finish_statement).
    pub(crate) fn raw(&mut self) -> Raw<'_> {
        match &mut self.driver {
            Driver::Postgres(pooled) => Raw::Postgres(pooled.raw()),
            Driver::Sqlite(connection) => Raw::Sqlite(connection),
            Driver::SqliteTransaction(transaction) => Raw::Sqlite(transaction),
        }
    }

    pub(crate) fn finish_statement<T>(&mut self, outcome: Result<T>) -> Result<T> {
        if let Driver::Postgres(pooled) = &mut self.driver
            && !matches!(outcome, Err(Error::Unreachable(_)))
        {
            pooled.mark_answered();
        }
        outcome
    }

    pub(crate) fn dialect(&self) -> Dialect {
        match self.driver {
            Driver::Postgres(_) => Dialect::Postgres,
            Driver::Sqlite(_) | Driver::SqliteTransaction(_) => Dialect::Sqlite,
        }
    }

    /// Returns the number of rows changed. `sql` is always the store's own text; input goes in `args`.
    pub(crate) async fn run(&mut self, sql: &str, args: &[Value<'_>]) -> Result<u64> {
        on_either_driver!(self, sql, args, |query, raw| query.execute(raw), |done| Ok(done.rows_affected()))
    }

    pub(crate) async fn map_rows<T>(
        &mut self,
        sql: &str,
        args: &[Value<'_>],
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        on_either_driver!(self, sql, args, |query, raw| query.fetch_all(raw), |rows| {
            rows.into_iter().map(|row| read(&row.into())).collect()
        })
    }

    pub(crate) async fn rows<T: FromRow>(&mut self, sql: &str, args: &[Value<'_>]) -> Result<Vec<T>> {
        self.map_rows(sql, args, T::from_row).await
    }

    /// Reads to the end even for one row: only then has a statement that writes committed.
    pub(crate) async fn row<T: FromRow>(&mut self, sql: &str, args: &[Value<'_>]) -> Result<Option<T>> {
        Ok(self.rows(sql, args).await?.pop())
    }

    /// The column of that name, from every row.
    pub(crate) async fn column<T: Column>(&mut self, name: &str, sql: &str, args: &[Value<'_>]) -> Result<Vec<T>> {
        self.map_rows(sql, args, |row| row.get(name)).await
    }

    /// The number of rows in `SELECT … FROM {rows}`.
    pub(crate) async fn count(&mut self, rows: &str, args: &[Value<'_>]) -> Result<u32> {
        let sql = format!("SELECT count(*) AS total FROM {rows}");
        Ok(self.column("total", &sql, args).await?.pop().unwrap_or(0))
    }
}

/// Work that only one transaction does at a time.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    TakingAName = 1,
    AddingUpRatingCounts = 2,
    MakingAnInvite = 3,
}

impl Transaction {
    /// Waits for the turn, and holds it until the transaction ends. SQLite has one writer anyway.
    pub(crate) async fn wait_for(&mut self, turn: Turn) -> Result<()> {
        if self.dialect() == Dialect::Postgres {
            self.run("SELECT pg_advisory_xact_lock($1)", args![turn as i64]).await?;
        }
        Ok(())
    }

    pub async fn commit(self) -> Result<()> {
        let Connection { driver, timeout, _turn } = self.0;
        match driver {
            Driver::Postgres(pooled) => timeout.within(pooled.commit()).await,
            Driver::SqliteTransaction(transaction) => timeout.within(transaction.commit()).await,
            Driver::Sqlite(_) => Ok(()),
        }
    }
}

impl Deref for Transaction {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.0
    }
}
