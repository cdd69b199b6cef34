//! Checking a Postgres database, and migrating it only if it needs that.

use sqlx::{
    Executor, PgConnection,
    migrate::{AppliedMigration, Migrate, MigrateError, Migrator},
};

use crate::OpenError;

static MIGRATIONS: Migrator = sqlx::migrate!("./migrations/postgres");
const INSUFFICIENT_PRIVILEGE: &str = "42501";

/// It leaves a lock on the connection, which is to be closed.
pub async fn migrate(connection: &mut PgConnection) -> Result<(), OpenError> {
    connection.execute("SET client_min_messages = warning").await?;
    // Waits for any other server's migration.
    connection.lock().await?;
    let applied = applied(connection).await?;
    let due = first_due(&applied)?;
    check_encoding(connection, applied.is_empty()).await?;
    // The migrator always runs CREATE TABLE IF NOT EXISTS, which needs the right to create.
    let Some(due) = due else {
        return Ok(());
    };
    MIGRATIONS.run_direct(None, connection, false).await.map_err(|error| match error {
        MigrateError::Execute(sqlx::Error::Database(cause))
        | MigrateError::ExecuteMigration(sqlx::Error::Database(cause), _)
            if cause.code().is_some_and(|code| code == INSUFFICIENT_PRIVILEGE) =>
        {
            OpenError::Unusable(format!(
                "migration {due} is due, and this role may not run it ({}): start this version once as the database's owner",
                cause.message()
            ))
        }
        other => other.into(),
    })
}

async fn applied(connection: &mut PgConnection) -> Result<Vec<AppliedMigration>, MigrateError> {
    let table = &*MIGRATIONS.table_name;
    // Only where the migrator would make it: one further along the search path is another program's.
    let sql = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1)";
    if !sqlx::query_scalar::<_, bool>(sql).bind(table).fetch_one(&mut *connection).await? {
        return Ok(Vec::new());
    }
    match connection.dirty_version(table).await? {
        Some(version) => Err(MigrateError::Dirty(version)),
        None => connection.list_applied_migrations(table).await,
    }
}

/// Fails as the migrator would, for a migration that this program lacks or has in another form.
fn first_due(applied: &[AppliedMigration]) -> Result<Option<i64>, MigrateError> {
    for theirs in applied {
        let ours = MIGRATIONS.iter().find(|ours| ours.version == theirs.version);
        if ours.ok_or(MigrateError::VersionMissing(theirs.version))?.checksum != theirs.checksum {
            return Err(MigrateError::VersionMismatch(theirs.version));
        }
    }
    Ok(MIGRATIONS.iter().map(|ours| ours.version).find(|&ours| applied.iter().all(|theirs| theirs.version != ours)))
}

async fn check_encoding(connection: &mut PgConnection, is_new: bool) -> Result<(), OpenError> {
    let encoding: String = sqlx::query_scalar("SHOW server_encoding").fetch_one(connection).await?;
    let harm = match encoding.as_str() {
        "UTF8" => return Ok(()),
        _ if is_new => {
            let how = "createdb --encoding=UTF8 --locale=C --template=template0";
            return Err(OpenError::Unusable(format!("its encoding is {encoding}, not UTF8: make one with `{how}`")));
        }
        // It keeps the bytes that it is given, and no statement of ours looks inside a text.
        "SQL_ASCII" => "every name works, but nothing keeps other programs from storing text that Deepsix can't read",
        _ => "names and reports with letters that it lacks will fail",
    };
    tracing::warn!("the database's encoding is {encoding}, not UTF8: {harm}. Dump it, and restore it into a UTF8 one");
    Ok(())
}
