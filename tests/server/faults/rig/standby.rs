use super::{OwnPostgres, Proxy};
use crate::support::{Database, eventually};

/// A streaming replica of a test's own Postgres.
pub struct Standby {
    postgres: OwnPostgres,
    to_primary: Proxy,
}

impl Standby {
    /// Asynchronous. Only one may ever follow a primary.
    pub async fn of(primary: &OwnPostgres) -> Standby {
        let to_primary = Proxy::before(primary.url()).await;
        let arguments = format!("-d {} --write-recovery-conf -c fast --no-sync -C -S standby", to_primary.url);
        Standby { postgres: OwnPostgres::made_by("pg_basebackup", &arguments).await, to_primary }
    }

    pub async fn synchronous_of(primary: &OwnPostgres) -> Standby {
        let standby = Standby::of(primary).await;
        let primary = primary.database();
        primary.run("ALTER SYSTEM SET synchronous_standby_names = '*'").await;
        primary.run("SELECT pg_reload_conf()").await;
        let waited_for = "SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'";
        eventually("the standby to count", async || primary.count(waited_for).await == 1).await;
        // Commits wait only once the checkpointer has read the setting, which it does before its next checkpoint.
        primary.run("CHECKPOINT").await;
        standby.catch_up_with(&primary).await;
        standby
    }

    /// It has all that the primary has committed so far, and gets no more.
    pub async fn fall_behind(&self, primary: &OwnPostgres) {
        self.catch_up_with(&primary.database()).await;
        self.to_primary.hang();
    }

    async fn catch_up_with(&self, primary: &Database) {
        let written = primary.count("SELECT (pg_current_wal_flush_lsn() - '0/0')::bigint").await;
        let standby = self.postgres.database();
        let received = "SELECT coalesce(pg_last_wal_receive_lsn() - '0/0', 0)::bigint";
        eventually("the standby to catch up", async || standby.count(received).await >= written).await;
    }

    pub async fn promote(self) -> OwnPostgres {
        drop(self.to_primary);
        assert_eq!(self.postgres.database().column::<bool>("SELECT pg_promote()").await, [true]);
        self.postgres
    }
}
