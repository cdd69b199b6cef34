//! Opening a store that a server may be running on.

use std::path::Path;

use sqlx::{ConnectOptions, Connection as _, sqlite::SqliteConnectOptions};
use tokio::time::timeout;

use crate::{
    Location, OpenError, Options, Store,
    open::{CONNECT_TIMEOUT, schema_version},
};

impl Store {
    /// Opens a store that needs no migration. The wrong database gains no tables, and an older server keeps its schema.
    pub async fn open_existing(location: &Location, options: Options) -> Result<Store, OpenError> {
        if Store::needs_migration(location).await? {
            let why = "it is older than this program: use the server's own binary, or start this one's server first";
            return Err(OpenError::Unusable(why.into()));
        }
        Store::open(location, options).await
    }

    /// Whether an older version wrote it. It fails for a database that is not Deepsix's.
    pub async fn needs_migration(location: &Location) -> Result<bool, OpenError> {
        if matches!(location, Location::Sqlite(path) if matches!(path.try_exists(), Ok(false))) {
            return Err(OpenError::Unusable("it does not exist".into()));
        }
        let version = stored_version(location).await?;
        Ok(version.ok_or_else(|| OpenError::Unusable("it holds no Deepsix data".into()))? < schema_version())
    }

    /// Copies a SQLite file to the missing or empty file `copy`, and opens that. So only the copy is migrated.
    pub async fn open_copy(original: &Path, copy: &str, options: Options) -> Result<Store, OpenError> {
        let mut connection = SqliteConnectOptions::new().filename(original).read_only(true).connect().await?;
        sqlx::query("VACUUM INTO $1").bind(copy).execute(&mut connection).await?;
        connection.close().await?;
        Store::open(&Location::Sqlite(copy.into()), options).await
    }
}

async fn stored_version(location: &Location) -> Result<Option<i64>, OpenError> {
    const VERSION: &str = "SELECT max(version) FROM _sqlx_migrations";
    let version = match location {
        Location::Postgres(postgres) => {
            let mut connection = postgres.connect(CONNECT_TIMEOUT).await?;
            let version = in_time(sqlx::query_scalar(VERSION).fetch_one(&mut connection)).await?;
            connection.close().await?;
            version
        }
        Location::Sqlite(path) => {
            let mut connection = in_time(SqliteConnectOptions::new().filename(path).connect()).await??;
            let version = in_time(sqlx::query_scalar(VERSION).fetch_one(&mut connection)).await?;
            connection.close().await?;
            version
        }
    };
    match version {
        Err(sqlx::Error::Database(cause))
            if cause.code().is_some_and(|code| code == "42P01") || cause.message().starts_with("no such table") =>
        {
            Ok(None)
        }
        other => Ok(other?),
    }
}

async fn in_time<T>(work: impl Future<Output = T>) -> Result<T, OpenError> {
    timeout(CONNECT_TIMEOUT, work).await.map_err(|_| OpenError::no_answer())
}
