//! Runs one body of SQL on either driver.

mod patience;
mod row;
mod value;

use std::{
    borrow::Cow,
    ops::{Deref, DerefMut},
};

pub(crate) use patience::Patience;
pub(crate) use row::Row;
use sqlx::{AssertSqlSafe, PgConnection, Postgres, Sqlite, SqliteConnection, pool::PoolConnection};
use tokio::sync::OwnedSemaphorePermit;
pub(crate) use value::{Time, Value, args};

use crate::Result;

pub(crate) enum Driver {
    Postgres(PoolConnection<Postgres>),
    PostgresLine(Box<PgConnection>),
    PostgresTransaction(sqlx::Transaction<'static, Postgres>),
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

/// Expands `$body` for each driver, with `$query` bound and ready to run on `$raw`.
macro_rules! on_either_driver {
    ($connection:expr, $sql:expr, $args:expr, |$query:ident, $raw:ident| $body:expr) => {
        match $connection.raw() {
            Raw::Postgres($raw) => {
                let $query = $args.iter().fold(sqlx::query(AssertSqlSafe($sql)), Value::bind_postgres);
                $body
            }
            Raw::Sqlite($raw) => {
                let $query = $args.iter().fold(sqlx::query(AssertSqlSafe(&*for_sqlite($sql))), Value::bind_sqlite);
                $body
            }
        }
    };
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
    pub(crate) fn raw(&mut self) -> Raw<'_> {
        match &mut self.driver {
            Driver::Postgres(connection) => Raw::Postgres(connection),
            Driver::PostgresLine(connection) => Raw::Postgres(connection),
            Driver::PostgresTransaction(transaction) => Raw::Postgres(transaction),
            Driver::Sqlite(connection) => Raw::Sqlite(connection),
            Driver::SqliteTransaction(transaction) => Raw::Sqlite(transaction),
        }
    }

    pub(crate) fn is_postgres(&mut self) -> bool {
        matches!(self.raw(), Raw::Postgres(_))
    }

    /// Returns the number of rows changed. `sql` is always the store's own text; input goes in `args`.
    pub(crate) async fn run(&mut self, sql: &str, args: &[Value<'_>]) -> Result<u64> {
        let patience = self.patience.clone();
        on_either_driver!(self, sql, args, |query, raw| Ok(patience.within(query.execute(raw)).await?.rows_affected()))
    }

    pub(crate) async fn rows<T>(
        &mut self,
        sql: &str,
        args: &[Value<'_>],
        read: impl Fn(&mut Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let patience = self.patience.clone();
        on_either_driver!(self, sql, args, |query, raw| {
            patience.within(query.fetch_all(raw)).await?.into_iter().map(|row| read(&mut row.into())).collect()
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
    pub async fn commit(self) -> Result<()> {
        let Connection { driver, patience, _turn } = self.0;
        match driver {
            Driver::PostgresTransaction(transaction) => patience.within(transaction.commit()).await,
            Driver::SqliteTransaction(transaction) => patience.within(transaction.commit()).await,
            Driver::Postgres(_) | Driver::PostgresLine(_) | Driver::Sqlite(_) => Ok(()),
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
