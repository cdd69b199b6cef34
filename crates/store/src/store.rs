use std::sync::Arc;

use sqlx::{ConnectOptions, Executor, PgPool, SqlitePool};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{
    Connection, Result, Transaction,
    open::configure,
    sql::{Driver, Patience},
};

/// A Postgres database or a SQLite file. Clones share their connections.
#[derive(Clone)]
pub struct Store {
    pub(crate) pools: Pools,
    pub(crate) patience: Patience,
}

#[derive(Clone)]
pub(crate) enum Pools {
    Postgres(PgPool),
    Sqlite {
        writer: SqlitePool,
        readers: SqlitePool,
        /// Ordinary writers queue here first, so that a [`Line`] never waits behind more than one of them.
        turns: Arc<Semaphore>,
    },
}

impl Store {
    /// A connection for reading.
    pub async fn read(&self) -> Result<Connection> {
        let driver = match &self.pools {
            Pools::Postgres(pool) => Driver::Postgres(self.patience.within(pool.acquire()).await?),
            Pools::Sqlite { readers, .. } => Driver::Sqlite(self.patience.within(readers.acquire()).await?),
        };
        Ok(self.connection(driver, None))
    }

    /// A connection for single statements that write. Hold one at a time: SQLite has no second.
    pub async fn write(&self) -> Result<Connection> {
        let Pools::Sqlite { writer, turns, .. } = &self.pools else {
            return self.read().await;
        };
        let turn = self.turn(turns).await?;
        Ok(self.connection(Driver::Sqlite(self.patience.within(writer.acquire()).await?), turn))
    }

    pub async fn begin(&self) -> Result<Transaction> {
        let turn = match &self.pools {
            Pools::Postgres(_) => None,
            Pools::Sqlite { turns, .. } => self.turn(turns).await?,
        };
        self.begin_with(turn).await
    }

    /// A way to the database that does not queue behind other work.
    pub fn line(&self) -> Line {
        Line { store: self.clone(), idle: None }
    }

    /// How many requests have got no answer, and so have an unknown outcome.
    pub fn unanswered(&self) -> u64 {
        self.patience.unanswered()
    }

    /// Closes every connection, which folds SQLite's write-ahead log into its file.
    pub async fn close(&self) {
        match &self.pools {
            Pools::Postgres(pool) => pool.close().await,
            Pools::Sqlite { writer, readers, .. } => {
                readers.close().await;
                writer.close().await;
            }
        }
    }

    async fn turn(&self, turns: &Arc<Semaphore>) -> Result<Option<OwnedSemaphorePermit>> {
        self.patience.within(async { Ok(Arc::clone(turns).acquire_owned().await.ok()) }).await
    }

    async fn begin_with(&self, turn: Option<OwnedSemaphorePermit>) -> Result<Transaction> {
        let driver = match &self.pools {
            Pools::Postgres(pool) => Driver::PostgresTransaction(self.patience.within(pool.begin()).await?),
            Pools::Sqlite { writer, .. } => {
                Driver::SqliteTransaction(self.patience.within(writer.begin_with("BEGIN IMMEDIATE")).await?)
            }
        };
        Ok(Transaction(self.connection(driver, turn)))
    }

    fn connection(&self, driver: Driver, turn: Option<OwnedSemaphorePermit>) -> Connection {
        Connection { driver, patience: self.patience.clone(), _turn: turn }
    }
}

/// The journal's or the heartbeat's own connection. One that fails or is cancelled is dropped, and the
/// next use opens another.
pub struct Line {
    store: Store,
    idle: Option<Connection>,
}

impl Line {
    /// On SQLite this begins a transaction. On Postgres each statement commits by itself.
    pub(crate) async fn take(&mut self) -> Result<Connection> {
        if let Some(connection) = self.idle.take() {
            return Ok(connection);
        }
        let Pools::Postgres(pool) = &self.store.pools else {
            return Ok(self.store.begin_with(None).await?.0);
        };
        let connect = async {
            let mut connection = pool.connect_options().connect().await?;
            configure(&mut connection, self.store.patience.limit).await?;
            // A batch must probe the index once for each match, in order, and never be planned again.
            let plans =
                "SET enable_hashjoin = off; SET enable_mergejoin = off; SET plan_cache_mode = force_generic_plan";
            connection.execute(plans).await?;
            Ok(connection)
        };
        let connection = self.store.patience.within(connect).await?;
        Ok(self.store.connection(Driver::PostgresLine(Box::new(connection)), None))
    }

    pub(crate) async fn finish(&mut self, mut connection: Connection) -> Result<()> {
        if connection.is_postgres() {
            self.idle = Some(connection);
            return Ok(());
        }
        Transaction(connection).commit().await
    }
}
