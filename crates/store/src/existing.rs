//! Opening a store that a server may be running on.

use sqlx::{ConnectOptions, Connection as _, sqlite::SqliteConnectOptions};
use tokio::time::timeout;

use crate::{
    Location, OpenError, Options, Store,
    open::{CONNECT_PATIENCE, SQLITE_MIGRATIONS},
};

impl Store {
    /// Opens a store that needs no migration. The wrong database gains no tables, and an older server keeps its schema.
    pub async fn open_existing(location: &Location, options: Options) -> Result<Store, OpenError> {
        let refuse = |why: &str| Err(OpenError::Unusable(why.into()));
        if matches!(location, Location::Sqlite(path) if matches!(path.try_exists(), Ok(false))) {
            return refuse("it does not exist");
        }
        let version = timeout(CONNECT_PATIENCE, schema_version(location)).await;
        match version.map_err(|_| OpenError::NotUp("it does not answer".into()))?? {
            None => refuse("it holds no Deepsix data"),
            // The two databases' migrations have matching numbers.
            Some(version) if SQLITE_MIGRATIONS.iter().any(|migration| migration.version > version) => {
                refuse("it is older than this program: use the server's own binary, or start this one's server first")
            }
            Some(_) => Store::open(location, options).await,
        }
    }
}

async fn schema_version(location: &Location) -> sqlx::Result<Option<i64>> {
    const VERSION: &str = "SELECT max(version) FROM _sqlx_migrations";
    let version = match location {
        Location::Postgres(options) => {
            let mut connection = options.connect().await?;
            (sqlx::query_scalar(VERSION).fetch_one(&mut connection).await, connection.close().await).0
        }
        Location::Sqlite(path) => {
            let mut connection = SqliteConnectOptions::new().filename(path).connect().await?;
            (sqlx::query_scalar(VERSION).fetch_one(&mut connection).await, connection.close().await).0
        }
    };
    match version {
        Err(sqlx::Error::Database(cause))
            if cause.code().is_some_and(|code| code == "42P01") || cause.message().starts_with("no such table") =>
        {
            Ok(None)
        }
        other => other,
    }
}
