//! Connecting to a store and bringing its schema up to date.

use std::{sync::Arc, time::Duration};

use sqlx::{
    ConnectOptions, Connection as _,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use tokio::sync::Semaphore;

use crate::{
    Location, OpenError, Postgres, Store, postgres,
    sql::{Pool, QueryTimeout},
    store::Pools,
};

const SQLITE_READERS: u32 = 4;
/// 16 MiB. Moves rewrite the same pages over and over, and a checkpoint copies each once however long the log is.
const SQLITE_LOG_PAGES: &str = "4096";
pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
static SQLITE_MIGRATIONS: sqlx::migrate::Migrator = sqlx::migrate!("./migrations/sqlite");

/// The number of this program's newest migration, which is the same for both databases.
pub(crate) fn schema_version() -> i64 {
    SQLITE_MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or(0)
}

#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// The size of the Postgres pool.
    pub connections: u32,
    /// The size of the pool of [`Store::for_readers`].
    pub read_connections: u32,
    /// How long a statement, or the wait for a connection, may take.
    pub timeout: Duration,
}

impl Store {
    /// Connects once, and runs any migrations that the database lacks.
    pub async fn open(location: &Location, options: Options) -> Result<Store, OpenError> {
        let timeout = QueryTimeout::new(options.timeout);
        let pools = match location {
            Location::Postgres(connect) => open_postgres(connect, options.connections, timeout.clone()).await?,
            Location::Sqlite(path) => open_sqlite(path, options).await?,
        };
        Ok(Store::new(pools, timeout, options))
    }
}

async fn open_postgres(connect: &Arc<Postgres>, connections: u32, timeout: QueryTimeout) -> Result<Pools, OpenError> {
    let mut first = connect.connect(CONNECT_TIMEOUT).await?;
    postgres::migrate(&mut first).await?;
    connect.log_warnings();
    first.close().await?;
    Ok(Pools::Postgres(Pool::new(connect.clone(), connections, timeout)))
}

async fn open_sqlite(path: &std::path::Path, options: Options) -> Result<Pools, OpenError> {
    let connect =
        SqliteConnectOptions::new().filename(path).busy_timeout(options.timeout / 2).disable_statement_logging();
    let pool = |size| {
        SqlitePoolOptions::new().max_connections(size).acquire_timeout(options.timeout).test_before_acquire(false)
    };
    // Opening the file here names the cause; SQLite would say only "unable to open database file".
    if !path.exists() || path.is_dir() {
        let mut file = std::fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
        file.create(true).append(true).open(path).map_err(|error| OpenError::Unusable(error.to_string()))?;
    }
    let durable = connect.clone().journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
    let writer = pool(1).connect_with(durable.pragma("wal_autocheckpoint", SQLITE_LOG_PAGES)).await?;
    SQLITE_MIGRATIONS.run_direct(None, &mut *writer.acquire().await?, false).await?;
    // A read-only file opens and needs no migration, so only a write shows it.
    sqlx::raw_sql("UPDATE revision SET number = number").execute(&writer).await?;
    let readers = pool(SQLITE_READERS).connect_lazy_with(connect.read_only(true));
    Ok(Pools::Sqlite { writer, readers, turns: Arc::new(Semaphore::new(1)) })
}
