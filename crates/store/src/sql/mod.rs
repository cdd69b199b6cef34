//! Runs one body of SQL on either driver.

mod deferred;
mod patience;
mod pool;
mod row;
mod value;

use std::{
    borrow::Cow,
    ops::{Deref, DerefMut},
};

pub(crate) use patience::Patience;
pub(crate) use pool::Pool;
pub(crate) use row::Row;
use sqlx::{AssertSqlSafe, PgConnection, Sqlite, SqliteConnection, pool::PoolConnection};
use tokio::sync::OwnedSemaphorePermit;
pub(crate) use value::{Time, Value, args};

use crate::{Error, Result};

pub(crate) enum Driver {
    Postgres(Box<pool::Lent>),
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
    pub(crate) patience: Patience,
    /// The turn at SQLite's one writing connection.
    pub(crate) _turn: Option<OwnedSemaphorePermit>,
}

/// Rolls back unless it is committed.
pub struct Transaction(pub(crate) Connection);

/// Runs the statement on either driver, by `$body`: a future made of `$query`, which is bound, and `$raw`.
macro_rules! on_either_driver {
    ($connection:expr, $sql:expr, $args:expr, |$query:ident, $raw:ident| $body:expr, $then:expr) => {{
        let patience = $connection.patience.clone();
        let answer = match $connection.raw() {
            Raw::Postgres($raw) => {
                let $query = sqlx::query_with(AssertSqlSafe($sql), Value::for_postgres($args)?);
                patience.within($body).await.and_then($then)
            }
            Raw::Sqlite($raw) => {
                let $query = $args.iter().fold(sqlx::query(AssertSqlSafe(&*for_sqlite($sql))), Value::bind_sqlite);
                patience.within($body).await.and_then($then)
            }
        };
        $connection.heard(answer)
    }};
}

/// `= ANY($1)` with the list's length hidden, since Postgres would plan afresh for each short list.
pub(crate) const IN_SHORT_LIST: &str = "= ANY(ARRAY(SELECT unnest($1)))";

/// SQLite has one writer and so no row locks, and takes a list as JSON.
fn for_sqlite(sql: &str) -> Cow<'_, str> {
    let sql = sql.split("FOR UPDATE").next().unwrap_or(sql);
    match ["= ANY($1)", IN_SHORT_LIST].into_iter().find(|list| sql.contains(list)) {
        Some(list) => sql.replace(list, "IN (SELECT unhex(value) FROM json_each($1))").into(),
        None => sql.into(),
    }
}

impl Connection {
    /// A Postgres connection is thrown away afterwards, unless the outcome is passed to [`heard`](Self::heard).
    pub(crate) fn raw(&mut self) -> Raw<'_> {
        match &mut self.driver {
            Driver::Postgres(lent) => Raw::Postgres(lent.raw()),
            Driver::Sqlite(connection) => Raw::Sqlite(connection),
            Driver::SqliteTransaction(transaction) => Raw::Sqlite(transaction),
        }
    }

    pub(crate) fn heard<T>(&mut self, outcome: Result<T>) -> Result<T> {
        if let Driver::Postgres(lent) = &mut self.driver
            && !matches!(outcome, Err(Error::Unreachable(_)))
        {
            lent.answered();
        }
        outcome
    }

    pub(crate) fn is_postgres(&self) -> bool {
        matches!(self.driver, Driver::Postgres(_))
    }

    /// Returns the number of rows changed. `sql` is always the store's own text; input goes in `args`.
    pub(crate) async fn run(&mut self, sql: &str, args: &[Value<'_>]) -> Result<u64> {
        on_either_driver!(self, sql, args, |query, raw| query.execute(raw), |done| Ok(done.rows_affected()))
    }

    pub(crate) async fn rows<T>(
        &mut self,
        sql: &str,
        args: &[Value<'_>],
        read: impl Fn(&mut Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        on_either_driver!(self, sql, args, |query, raw| query.fetch_all(raw), |rows| {
            rows.into_iter().map(|row| read(&mut row.into())).collect()
        })
    }

    /// Reads to the end even for one row: only then has a statement that writes committed.
    pub(crate) async fn row<T>(
        &mut self,
        sql: &str,
        args: &[Value<'_>],
        read: impl Fn(&mut Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.rows(sql, args, read).await?.pop())
    }

    pub(crate) async fn count(&mut self, sql: &str, args: &[Value<'_>]) -> Result<u32> {
        Ok(self.row(sql, args, Row::next).await?.unwrap_or(0))
    }
}

impl Transaction {
    pub async fn commit(mut self) -> Result<()> {
        self.run_deferred().await?;
        let Connection { driver, patience, _turn } = self.0;
        match driver {
            Driver::Postgres(lent) => patience.within(lent.commit()).await,
            Driver::SqliteTransaction(transaction) => patience.within(transaction.commit()).await,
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
