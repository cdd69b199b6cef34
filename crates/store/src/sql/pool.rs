//! Postgres connections. sqlx's own pool pings each one that comes back, with no time limit, and lends them in
//! rotation, so that every request meets a cold backend.

use std::{sync::Arc, time::Duration};

use deadpool::managed::{self, Metrics, Object, PoolError, QueueMode, RecycleError, RecycleResult};
use sqlx::{Connection as _, Executor, PgConnection};
use tokio::{runtime::Handle, time::timeout};

use super::QueryTimeout;
use crate::Postgres;

/// A connection that has been idle for longer is pinged before it is lent.
const TRUSTED_FOR: Duration = Duration::from_millis(1500);
/// A backend's caches only grow, and its host's name may have moved.
const LIFETIME: Duration = Duration::from_secs(30 * 60);
/// For a ping or a rollback, whose failure costs only the connection.
const CLEANUP_TIMEOUT: Duration = Duration::from_secs(2);

/// Plans are cached. One made while a table was empty would go on scanning it once it is full.
const SETTINGS: &str = "SELECT set_config('statement_timeout', $1, false), set_config('lock_timeout', $2, false),
    set_config('idle_in_transaction_session_timeout', $1, false),
    set_config('enable_seqscan', 'off', false), set_config('jit', 'off', false),
    set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)";
/// A batch must probe the index once for each match, in order, and never be planned again.
const DEDICATED_SETTINGS: &str =
    "SET enable_hashjoin = off; SET enable_mergejoin = off; SET plan_cache_mode = force_generic_plan";

#[derive(Clone)]
struct Connector {
    postgres: Arc<Postgres>,
    timeout: QueryTimeout,
    is_dedicated: bool,
}

impl managed::Manager for Connector {
    type Type = PgConnection;
    type Error = sqlx::Error;

    async fn create(&self) -> sqlx::Result<PgConnection> {
        let mut connection = self.postgres.connect(self.timeout.limit).await?;
        let milliseconds = |share: u32| (self.timeout.limit / share).as_millis().min(i32::MAX as u128).to_string();
        sqlx::query(SETTINGS).bind(milliseconds(1)).bind(milliseconds(2)).execute(&mut connection).await?;
        if self.is_dedicated {
            connection.execute(DEDICATED_SETTINGS).await?;
        }
        Ok(connection)
    }

    async fn recycle(&self, connection: &mut PgConnection, metrics: &Metrics) -> RecycleResult<sqlx::Error> {
        if metrics.age() > LIFETIME || self.postgres.is_retired(metrics.created) {
            return Err(RecycleError::message("it is too old, or its host is no longer in use"));
        }
        if metrics.last_used() > TRUSTED_FOR {
            timeout(CLEANUP_TIMEOUT, connection.ping()).await.map_err(|_| {
                // The caller will get another connection and see no error, but the wait may have eaten into a turn.
                self.timeout.note_unanswered();
                sqlx::Error::PoolTimedOut
            })??;
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct Pool(managed::Pool<Connector>);

impl Pool {
    pub fn new(postgres: Arc<Postgres>, size: u32, timeout: QueryTimeout) -> Pool {
        Pool::of(Connector { postgres, timeout, is_dedicated: false }, size as usize)
    }

    /// A pool of one more connection to the same database.
    pub fn dedicated(&self) -> Pool {
        Pool::of(Connector { is_dedicated: true, ..self.0.manager().clone() }, 1)
    }

    /// Another pool of connections to the same database, with its own count of those that go unanswered.
    pub fn sibling(&self, size: u32, timeout: QueryTimeout) -> Pool {
        Pool::of(Connector { timeout, ..self.0.manager().clone() }, size as usize)
    }

    fn of(connector: Connector, size: usize) -> Pool {
        let pool = managed::Pool::builder(connector).max_size(size).queue_mode(QueueMode::Lifo).build();
        Pool(pool.expect("only a pool with time-outs can fail to build"))
    }

    pub async fn acquire(&self) -> sqlx::Result<PooledConnection> {
        match self.0.get().await {
            Ok(connection) => {
                Ok(PooledConnection { connection: Some(connection), in_doubt: false, in_transaction: false })
            }
            Err(PoolError::Backend(error)) => Err(error),
            Err(_) => Err(sqlx::Error::PoolClosed),
        }
    }

    pub async fn close(&self) {
        let idle = self.0.retain(|_, _| false).removed;
        self.0.close();
        for connection in idle {
            // Saying goodbye only spares Postgres a line in its log.
            let _ = connection.close().await;
        }
    }
}

/// Goes back to its pool only with no statement in flight and no transaction open.
pub(crate) struct PooledConnection {
    connection: Option<Object<Connector>>,
    in_doubt: bool,
    in_transaction: bool,
}

impl PooledConnection {
    /// Puts the connection in doubt until [`mark_answered`](Self::mark_answered).
    pub fn raw(&mut self) -> &mut PgConnection {
        self.in_doubt = true;
        self.connection.as_mut().expect("it is taken only on drop")
    }

    pub fn mark_answered(&mut self) {
        self.in_doubt = false;
    }

    pub async fn begin(mut self) -> sqlx::Result<PooledConnection> {
        self.raw().execute("BEGIN").await?;
        self.in_doubt = false;
        self.in_transaction = true;
        Ok(self)
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        self.end("COMMIT").await
    }

    async fn end(mut self, how: &'static str) -> sqlx::Result<()> {
        self.raw().execute(how).await?;
        self.in_doubt = false;
        self.in_transaction = false;
        Ok(())
    }
}

impl Drop for PooledConnection {
    fn drop(&mut self) {
        if !self.in_doubt && !self.in_transaction {
            return;
        }
        let connection = self.connection.take();
        match Handle::try_current() {
            Ok(runtime) if !self.in_doubt => {
                let abandoned = PooledConnection { connection, in_doubt: true, in_transaction: true };
                runtime.spawn(async { timeout(CLEANUP_TIMEOUT, abandoned.end("ROLLBACK")).await });
            }
            _ => drop(connection.map(Object::take)),
        }
    }
}
