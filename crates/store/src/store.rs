use std::{sync::Arc, time::Duration};

use sqlx::SqlitePool;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::{
    Connection, Options, Result, Transaction,
    sql::{Dialect, Driver, Pool, QueryTimeout},
};

/// How long a [`DedicatedConnection`] waits for its turn at SQLite's writer before it goes to the front. If it never waited, a
/// busy journal would starve the lobby.
const DEDICATED_WAIT: Duration = Duration::from_millis(100);

/// A Postgres database or a SQLite file. Clones share their connections.
#[derive(Clone)]
pub struct Store {
    pools: Pools,
    timeout: QueryTimeout,
    /// The same database, by other connections.
    for_readers: Option<Arc<Store>>,
}

#[derive(Clone)]
pub(crate) enum Pools {
    Postgres(Pool),
    Sqlite {
        writer: SqlitePool,
        readers: SqlitePool,
        /// Writers queue here first, so that a [`DedicatedConnection`] can go ahead of them.
        turns: Arc<Semaphore>,
    },
}

impl Store {
    pub(crate) fn new(pools: Pools, timeout: QueryTimeout, options: Options) -> Store {
        let size = options.read_connections;
        let own_timeout = QueryTimeout::new(options.timeout);
        let mut own_pools = pools.clone();
        match &mut own_pools {
            Pools::Postgres(pool) => *pool = pool.sibling(size, own_timeout.clone()),
            Pools::Sqlite { readers, .. } => {
                let connect = readers.connect_options().as_ref().clone();
                *readers = readers.options().clone().max_connections(size).connect_lazy_with(connect);
            }
        }
        let for_readers = Store { pools: own_pools, timeout: own_timeout, for_readers: None };
        Store { pools, timeout, for_readers: Some(Arc::new(for_readers)) }
    }

    /// The store for what clients only read. It takes none of play's connections, and what it leaves
    /// [unanswered](Self::unanswered) is counted apart.
    pub fn for_readers(&self) -> Store {
        self.for_readers.as_deref().unwrap_or(self).clone()
    }

    /// A connection for reading.
    pub async fn read(&self) -> Result<Connection> {
        let driver = match &self.pools {
            Pools::Postgres(pool) => Driver::Postgres(Box::new(self.timeout.within(pool.acquire()).await?)),
            Pools::Sqlite { readers, .. } => Driver::Sqlite(self.timeout.within(readers.acquire()).await?),
        };
        Ok(self.connection(driver, None))
    }

    /// A connection for single statements that write. Hold one at a time: SQLite has no second.
    pub async fn write(&self) -> Result<Connection> {
        let Pools::Sqlite { writer, turns, .. } = &self.pools else {
            return self.read().await;
        };
        let turn = self.turn(turns).await?;
        Ok(self.connection(Driver::Sqlite(self.timeout.within(writer.acquire()).await?), turn))
    }

    pub async fn begin(&self) -> Result<Transaction> {
        let turn = match &self.pools {
            Pools::Postgres(_) => None,
            Pools::Sqlite { turns, .. } => self.turn(turns).await?,
        };
        self.begin_with(turn).await
    }

    /// A way to the database that other work can't hold up.
    pub fn dedicated(&self) -> DedicatedConnection {
        let pools = match &self.pools {
            Pools::Postgres(pool) => Pools::Postgres(pool.dedicated()),
            sqlite => sqlite.clone(),
        };
        DedicatedConnection(Store { pools, timeout: self.timeout.clone(), for_readers: None })
    }

    /// How many requests have got no answer, and so have an unknown outcome.
    pub fn unanswered(&self) -> u64 {
        self.timeout.unanswered()
    }

    /// Closes every connection, which folds SQLite's write-ahead log into its file.
    pub async fn close(&self) {
        for store in [&self.for_readers(), self] {
            match &store.pools {
                Pools::Postgres(pool) => pool.close().await,
                Pools::Sqlite { readers, .. } => readers.close().await,
            }
        }
        if let Pools::Sqlite { writer, .. } = &self.pools {
            writer.close().await;
        }
    }

    async fn turn(&self, turns: &Arc<Semaphore>) -> Result<Option<OwnedSemaphorePermit>> {
        self.timeout.within(async { Ok(Arc::clone(turns).acquire_owned().await.ok()) }).await
    }

    async fn begin_with(&self, turn: Option<OwnedSemaphorePermit>) -> Result<Transaction> {
        let driver = match &self.pools {
            Pools::Postgres(pool) => {
                Driver::Postgres(Box::new(self.timeout.within(async { pool.acquire().await?.begin().await }).await?))
            }
            Pools::Sqlite { writer, .. } => {
                Driver::SqliteTransaction(self.timeout.within(writer.begin_with("BEGIN IMMEDIATE")).await?)
            }
        };
        Ok(Transaction(self.connection(driver, turn)))
    }

    fn connection(&self, driver: Driver, turn: Option<OwnedSemaphorePermit>) -> Connection {
        Connection { driver, timeout: self.timeout.clone(), _turn: turn }
    }
}

/// The journal's or the heartbeat's own connection.
pub struct DedicatedConnection(Store);

/// The end of a [`DedicatedConnection`]'s wait behind SQLite's other writers. Use it at once: they wait for it in turn.
pub struct WriterTurn {
    permit: Option<OwnedSemaphorePermit>,
    /// Those who came first have not all written, so they are falling behind.
    pub jumps_the_queue: bool,
}

impl DedicatedConnection {
    /// On Postgres there is no wait.
    pub async fn wait_for_turn(&self) -> WriterTurn {
        let Pools::Sqlite { turns, .. } = &self.0.pools else {
            return WriterTurn { permit: None, jumps_the_queue: false };
        };
        let permit = timeout(DEDICATED_WAIT, Arc::clone(turns).acquire_owned()).await.ok().and_then(Result::ok);
        WriterTurn { jumps_the_queue: permit.is_none(), permit }
    }

    pub(crate) async fn take(&mut self) -> Result<Connection> {
        self.take_with(self.wait_for_turn().await).await
    }

    /// On SQLite this begins a transaction. On Postgres each statement commits by itself.
    pub(crate) async fn take_with(&mut self, turn: WriterTurn) -> Result<Connection> {
        match self.0.pools {
            Pools::Postgres(_) => self.0.write().await,
            Pools::Sqlite { .. } => Ok(self.0.begin_with(turn.permit).await?.0),
        }
    }

    pub(crate) async fn finish(&mut self, connection: Connection) -> Result<()> {
        if connection.dialect() == Dialect::Postgres { Ok(()) } else { Transaction(connection).commit().await }
    }
}
