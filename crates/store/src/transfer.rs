//! Copying a whole SQLite store: to a file, or into Postgres.

use chrono::{DateTime, Utc};
use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, PgConnection, Postgres, QueryBuilder, Row as _, SqliteConnection, sqlite::SqliteRow};
use uuid::Uuid;

use crate::{
    Error, Store,
    sql::{Dialect, Raw, Time, args},
};

/// Times the widest table's columns, this stays under Postgres's 65,535 arguments.
const ROWS_PER_INSERT: usize = 500;
/// These have rows once a server has started, though nobody has played. The copy replaces them.
const FILLED_BY_STARTING: [&str; 5] = ["seasons", "secrets", "site_status", "days_of_play", "tournaments"];

#[derive(Debug, thiserror::Error)]
pub enum TransferError {
    #[error("only a SQLite store can be copied, and only into a file or Postgres")]
    WrongKind,
    #[error("the Postgres database is not empty: its table {0} has rows")]
    NotEmpty(String),
    #[error(transparent)]
    Store(#[from] Error),
}

impl From<sqlx::Error> for TransferError {
    fn from(error: sqlx::Error) -> TransferError {
        Error::from(error).into()
    }
}

#[derive(sqlx::FromRow)]
struct Table {
    name: String,
    columns: String,
    /// Each column's Postgres type.
    types: Vec<String>,
}

impl Store {
    /// Writes one moment of a SQLite store to a missing or empty file, without holding up its writer.
    pub async fn snapshot_into(&self, path: &str) -> Result<(), TransferError> {
        let mut connection = self.read().await?;
        if connection.dialect() == Dialect::Postgres {
            return Err(TransferError::WrongKind);
        }
        Ok(connection.run("VACUUM INTO $1", args![path]).await.map(drop)?)
    }

    /// Fills this empty Postgres store with one moment of a SQLite one, wholly or not at all.
    /// `progress` is told the rows copied and the rows in all. Returns each table's rows.
    pub async fn copy_from(
        &self,
        sqlite: &Store,
        progress: impl Fn(u64, u64),
    ) -> Result<Vec<(String, u64)>, TransferError> {
        let mut reader = sqlite.read().await?;
        let mut writer = self.begin().await?;
        let (Raw::Sqlite(source), Raw::Postgres(target)) = (reader.raw(), writer.raw()) else {
            return Err(TransferError::WrongKind);
        };
        let mut source = sqlx::Connection::begin(source).await?;
        let mut tables = tables(target).await?;
        // Postgres may also hold tables that are not ours.
        let ours: Vec<String> = sqlx::query_scalar("SELECT name FROM sqlite_schema").fetch_all(&mut *source).await?;
        tables.retain(|table| ours.contains(&table.name));
        let mut counts = Vec::new();
        for Table { name, .. } in &tables {
            claim(target, name).await?;
            let count = sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {name}")));
            counts.push((name.clone(), count.fetch_one(&mut *source).await?));
        }
        let total = counts.iter().map(|(_, rows)| rows).sum();
        let mut copied = 0;
        for table in &tables {
            let advance = |rows| {
                copied += rows;
                progress(copied, total);
            };
            copy_table(&mut source, target, table, advance).await?;
        }
        let sql = "SELECT setval(pg_get_serial_sequence('moderation_log', 'id'), max(id)) FROM moderation_log";
        sqlx::query(sql).execute(target).await?;
        writer.commit().await?;
        Ok(counts)
    }
}

/// From the catalogue, so that a new table can't be forgotten. Each comes after those that it refers to.
/// What belongs to running servers stays behind, and so do the counts that copying the ratings makes afresh.
async fn tables(postgres: &mut PgConnection) -> sqlx::Result<Vec<Table>> {
    let sql = "SELECT c.relname::text AS name, string_agg(quote_ident(a.attname), ', ' ORDER BY a.attnum) AS columns,
            array_agg(a.atttypid::regtype::text ORDER BY a.attnum) AS types
        FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
        WHERE c.relkind = 'r' AND c.relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'players'::regclass)
            AND c.relname NOT IN ('_sqlx_migrations', 'nodes', 'declined_matches', 'revision', 'rating_counts', 'rating_count_changes')
        GROUP BY c.oid
        ORDER BY c.oid IN (SELECT conrelid FROM pg_constraint WHERE contype = 'f'), c.oid IN (SELECT confrelid FROM pg_constraint) DESC, c.oid";
    sqlx::query_as(sql).fetch_all(postgres).await
}

/// Keeps other writers out of a table, which must be empty.
async fn claim(postgres: &mut PgConnection, table: &str) -> Result<(), TransferError> {
    sqlx::query(AssertSqlSafe(format!("LOCK TABLE {table} IN EXCLUSIVE MODE"))).execute(&mut *postgres).await?;
    if FILLED_BY_STARTING.contains(&table) {
        sqlx::query(AssertSqlSafe(format!("DELETE FROM {table}"))).execute(&mut *postgres).await?;
    }
    let row = sqlx::query(AssertSqlSafe(format!("SELECT 1 FROM {table} LIMIT 1"))).fetch_optional(postgres).await?;
    row.map_or(Ok(()), |_| Err(TransferError::NotEmpty(table.into())))
}

async fn copy_table(
    source: &mut SqliteConnection,
    target: &mut PgConnection,
    Table { name, columns, types }: &Table,
    mut advance: impl FnMut(u64),
) -> sqlx::Result<()> {
    let rows = sqlx::query(AssertSqlSafe(format!("SELECT {columns} FROM {name}"))).fetch(source);
    let mut batches = rows.try_chunks(ROWS_PER_INSERT);
    while let Some(batch) = batches.try_next().await.map_err(|error| error.1)? {
        let mut insert = QueryBuilder::new(format!("INSERT INTO {name} ({columns}) VALUES "));
        for (index, row) in batch.iter().enumerate() {
            push_row(insert.push(if index == 0 { "(" } else { "), (" }), row, types)?;
        }
        advance(insert.push(")").build().execute(&mut *target).await?.rows_affected());
    }
    sqlx::query(AssertSqlSafe(format!("ANALYZE {name}"))).execute(target).await.map(drop)
}

fn push_row(insert: &mut QueryBuilder<Postgres>, row: &SqliteRow, types: &[String]) -> sqlx::Result<()> {
    let moment = |time: Option<i64>| -> Option<DateTime<Utc>> { time.map(|time| Time(time).to_postgres()) };
    let mut values = insert.separated(", ");
    for (column, kind) in types.iter().enumerate() {
        match kind.as_str() {
            "uuid" => values.push_bind(row.try_get::<Option<Uuid>, _>(column)?),
            "bigint" => values.push_bind(row.try_get::<Option<i64>, _>(column)?),
            "double precision" => values.push_bind(row.try_get::<Option<f64>, _>(column)?),
            "boolean" => values.push_bind(row.try_get::<Option<bool>, _>(column)?),
            "bytea" => values.push_bind(row.try_get::<Option<Vec<u8>>, _>(column)?),
            "timestamp with time zone" => values.push_bind(moment(row.try_get(column)?)),
            _ => values.push_bind(row.try_get::<Option<String>, _>(column)?),
        };
    }
    Ok(())
}
