use deepsix_referee::record::{self, Record};
use deepsix_store::{Options, Store};
use sqlx::{AssertSqlSafe, Connection, Decode, PgConnection, Postgres, Sqlite, SqliteConnection, Type};
use tempfile::TempDir;
use tokio::sync::OnceCell;

use super::TIMEOUT;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Backend {
    Sqlite,
    Postgres,
    /// Two nodes on Postgres and NATS. Each new socket goes to the other node.
    Cluster,
}

/// A database of one test's own.
pub struct Database {
    pub url: String,
    pub folder: TempDir,
}

pub fn service(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is not set: run scripts/test"))
}

impl Database {
    /// An empty one.
    pub async fn new(backend: Backend) -> Database {
        Database::copy_of("template0", backend).await
    }

    /// One that needs no migration, which saves each test the time of running them all.
    pub async fn migrated(backend: Backend) -> Database {
        static SQLITE_FILE: OnceCell<Vec<u8>> = OnceCell::const_new();
        static POSTGRES_NAME: OnceCell<String> = OnceCell::const_new();
        let template = async || {
            let database = Database::new(backend).await;
            database.store().await.close().await;
            database
        };
        if backend == Backend::Sqlite {
            let file = SQLITE_FILE.get_or_init(async || std::fs::read(template().await.sqlite_file()).unwrap()).await;
            let database = Database::new(backend).await;
            std::fs::write(database.sqlite_file(), file).unwrap();
            return database;
        }
        let name = async || template().await.url.parse::<url::Url>().unwrap().path()[1..].to_owned();
        Database::copy_of(POSTGRES_NAME.get_or_init(name).await, backend).await
    }

    pub async fn store(&self) -> Store {
        let options = Options { connections: 1, read_connections: 1, timeout: TIMEOUT };
        Store::open(&self.url.parse().unwrap(), options).await.unwrap()
    }

    fn sqlite_file(&self) -> &str {
        self.url.strip_prefix("sqlite://").unwrap()
    }

    async fn copy_of(postgres_template: &str, backend: Backend) -> Database {
        // Building blocks the thread, and later on a running server would take that for an outage.
        super::binary();
        let folder = TempDir::new().unwrap();
        if backend == Backend::Sqlite {
            return Database { url: format!("sqlite://{}", folder.path().join("deepsix.db").display()), folder };
        }
        let server = service("DEEPSIX_TEST_POSTGRES");
        let name = format!("test_{}", uuid::Uuid::new_v4().simple());
        let mut admin = PgConnection::connect(&server).await.unwrap();
        let create = format!("CREATE DATABASE {name} TEMPLATE {postgres_template}");
        sqlx::raw_sql(AssertSqlSafe(create)).execute(&mut admin).await.unwrap();
        let mut url: url::Url = server.parse().unwrap();
        url.set_path(&name);
        Database { url: url.into(), folder }
    }

    /// Changes the database behind the server's back.
    pub async fn run(&self, sql: &str) {
        let sql = sqlx::raw_sql(AssertSqlSafe(sql));
        if self.url.starts_with("sqlite") {
            sql.execute(&mut SqliteConnection::connect(&self.url).await.unwrap()).await.unwrap();
        } else {
            sql.execute(&mut PgConnection::connect(&self.url).await.unwrap()).await.unwrap();
        }
    }

    /// Keeps every writer out of a table until `work` is done.
    pub async fn while_locked(&self, table: &str, work: impl Future<Output = ()>) {
        if self.url.starts_with("sqlite") {
            let mut connection = SqliteConnection::connect(&self.url).await.unwrap();
            let lock = connection.begin_with("BEGIN IMMEDIATE").await.unwrap();
            work.await;
            lock.rollback().await.unwrap();
        } else {
            self.while_locked_in("EXCLUSIVE", table, work).await;
        }
    }

    /// Keeps readers out too, which only Postgres can.
    pub async fn while_unreadable(&self, table: &str, work: impl Future<Output = ()>) {
        self.while_locked_in("ACCESS EXCLUSIVE", table, work).await;
    }

    async fn while_locked_in(&self, mode: &str, table: &str, work: impl Future<Output = ()>) {
        let mut connection = PgConnection::connect(&self.url).await.unwrap();
        let mut lock = connection.begin().await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(format!("LOCK TABLE {table} IN {mode} MODE"))).execute(&mut *lock).await.unwrap();
        work.await;
        lock.rollback().await.unwrap();
    }

    /// The one number that a query gives.
    pub async fn count(&self, sql: &str) -> i64 {
        self.column(sql).await[0]
    }

    pub async fn column<T>(&self, sql: &str) -> Vec<T>
    where
        T: for<'r> Decode<'r, Sqlite> + Type<Sqlite> + for<'r> Decode<'r, Postgres> + Type<Postgres> + Send + Unpin,
    {
        let sql = AssertSqlSafe(sql);
        if self.url.starts_with("sqlite") {
            sqlx::query_scalar(sql).fetch_all(&mut SqliteConnection::connect(&self.url).await.unwrap()).await.unwrap()
        } else {
            sqlx::query_scalar(sql).fetch_all(&mut PgConnection::connect(&self.url).await.unwrap()).await.unwrap()
        }
    }

    /// The newest records of a live match, which its own row holds.
    pub async fn recent_records(&self, id: &str) -> Vec<Record> {
        let rows: Vec<Vec<u8>> =
            self.column(&format!("SELECT recent FROM live_matches WHERE id = {}", self.id(id))).await;
        record::decode(&rows[0]).map(Result::unwrap).collect()
    }

    pub async fn set_recent_records(&self, id: &str, records: &[Record]) {
        let recent = self.bytes(&hex::encode(record::encode(records).unwrap()));
        let seq = records.last().unwrap().seq;
        self.run(&format!("UPDATE live_matches SET recent = {recent}, seq = {seq} WHERE id = {}", self.id(id))).await;
    }

    /// Bytes as a literal in this database's SQL.
    pub fn bytes(&self, hex: &str) -> String {
        if self.url.starts_with("sqlite") { format!("x'{hex}'") } else { format!("'\\x{hex}'") }
    }

    /// A time as a literal in this database's SQL.
    pub fn time(&self, unix_ms: i64) -> String {
        if self.url.starts_with("sqlite") { unix_ms.to_string() } else { format!("to_timestamp({unix_ms} / 1000.0)") }
    }

    /// An id as a literal in this database's SQL.
    pub fn id(&self, id: &str) -> String {
        if self.url.starts_with("sqlite") { format!("x'{}'", id.replace('-', "")) } else { format!("'{id}'") }
    }
}
