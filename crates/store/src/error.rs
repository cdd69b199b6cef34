use deepsix_protocol::{ErrorCode, Fault};
use sqlx::{error::DatabaseError, migrate::MigrateError, sqlite::SqliteError};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// No answer came, so a write may or may not have happened.
    #[error("the database did not answer: {0}")]
    Unreachable(String),
    /// The statement failed for want of time, a lock, memory or disk, and may well pass later.
    #[error("the database could not run a statement: {0}")]
    Overloaded(String),
    /// The database won't serve this program as it is set up: a password, a privilege or its schema is wrong.
    #[error("the database refused a statement: {0}")]
    Denied(String),
    /// The statement failed because of the rows that it would read or write.
    #[error("the database refused a statement: {0}")]
    Rejected(String),
    #[error("a unique value is taken")]
    Taken,
    #[error("a stored row can't be read: {0}")]
    Corrupt(String),
}

/// SQLSTATEs of a connection that broke, or of a server that is stopping, starting, full or only a standby.
const POSTGRES_UNREACHABLE: [&str; 4] = ["08", "57P", "53300", "25006"];
/// SQLSTATEs of deadlocks, shortages, time-outs and failures of I/O.
const POSTGRES_OVERLOADED: [&str; 6] = ["40", "53", "55P03", "57014", "25P03", "58"];
/// SQLSTATEs of bad data, broken constraints, triggers' objections, values too large and corrupt pages.
const POSTGRES_REJECTED: [&str; 9] = ["21", "22", "23", "27", "44", "54", "P0", "XX001", "XX002"];
/// PgBouncer gives this SQLSTATE to all its errors, and to those that it passes on from Postgres while signing in.
const PROTOCOL_VIOLATION: &str = "08P01";
/// So only their words tell a refusal from a Postgres that is down.
const PGBOUNCER_REFUSALS: [&str; 13] = [
    "authentication failed",
    "wrong password type",
    "no such user",
    "no such database",
    "does not exist",
    "login rejected",
    "pg_hba.conf",
    "permission denied",
    "not permitted to log in",
    "SSL required",
    "TLS connection required",
    "certificate required",
    "unsupported startup parameter",
];
/// `SQLITE_BUSY`, `LOCKED`, `NOMEM`, `READONLY`, `INTERRUPT`, `IOERR`, `FULL`, `CANTOPEN` and `PROTOCOL`.
const SQLITE_OVERLOADED: [u32; 9] = [5, 6, 7, 8, 9, 10, 13, 14, 15];
/// `SQLITE_CORRUPT`, `TOOBIG`, `CONSTRAINT` and `MISMATCH`.
const SQLITE_REJECTED: [u32; 4] = [11, 18, 19, 20];

fn classify(cause: &dyn DatabaseError) -> Error {
    if cause.is_unique_violation() {
        return Error::Taken;
    }
    let code = cause.code().unwrap_or_default();
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| code.starts_with(prefix));
    let kind = if cause.try_downcast_ref::<SqliteError>().is_some() {
        // An extended code has the primary one in its low byte.
        match code.parse::<u32>().unwrap_or_default() & 0xff {
            primary if SQLITE_OVERLOADED.contains(&primary) => Error::Overloaded,
            primary if SQLITE_REJECTED.contains(&primary) => Error::Rejected,
            _ => Error::Denied,
        }
    } else if code == PROTOCOL_VIOLATION && PGBOUNCER_REFUSALS.iter().any(|words| cause.message().contains(words)) {
        Error::Denied
    } else if starts_with_any(&POSTGRES_UNREACHABLE) {
        Error::Unreachable
    } else if starts_with_any(&POSTGRES_OVERLOADED) {
        Error::Overloaded
    } else if starts_with_any(&POSTGRES_REJECTED) {
        Error::Rejected
    } else {
        Error::Denied
    };
    kind(cause.message().into())
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Error {
        match error {
            sqlx::Error::Database(cause) => classify(&*cause),
            sqlx::Error::ColumnDecode { .. } | sqlx::Error::ColumnNotFound(_) | sqlx::Error::Decode(_) => {
                Error::Corrupt(error.to_string())
            }
            sqlx::Error::Io(ref cause) => match cause.get_ref().and_then(|cause| cause.downcast_ref()) {
                Some(OpenError::NotUp(cause)) => Error::Unreachable(cause.clone()),
                Some(OpenError::Unusable(cause)) => Error::Denied(cause.clone()),
                None => Error::Unreachable(error.to_string()),
            },
            _ => Error::Unreachable(error.to_string()),
        }
    }
}

/// The cause goes to the log, not to the client.
impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        match error {
            // An outage is reported once, by the heartbeat.
            Error::Unreachable(_) => tracing::debug!(%error),
            _ => tracing::error!(%error),
        }
        Fault::new(ErrorCode::Unavailable, "the database is unavailable: catch up, then try again")
    }
}

/// Why a store can't be opened. No message holds a password.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// Waiting may help.
    #[error("{0}")]
    NotUp(String),
    #[error("{0}")]
    Unusable(String),
}

impl OpenError {
    pub(crate) fn no_answer() -> OpenError {
        OpenError::NotUp("it does not answer".into())
    }
}

/// A pool's failure to connect travels as any other, and [`Error`] unwraps it.
impl From<OpenError> for sqlx::Error {
    fn from(error: OpenError) -> sqlx::Error {
        sqlx::Error::Io(std::io::Error::other(error))
    }
}

impl From<sqlx::Error> for OpenError {
    fn from(error: sqlx::Error) -> OpenError {
        let hopeless = match &error {
            sqlx::Error::Configuration(_) | sqlx::Error::Tls(_) => true,
            // This is how a refused certificate arrives.
            sqlx::Error::Io(cause) => cause.kind() == std::io::ErrorKind::InvalidData,
            _ => false,
        };
        match Error::from(error) {
            Error::Unreachable(cause) | Error::Overloaded(cause) if !hopeless => OpenError::NotUp(cause),
            Error::Unreachable(cause) | Error::Overloaded(cause) | Error::Denied(cause) | Error::Rejected(cause) => {
                OpenError::Unusable(cause)
            }
            other => OpenError::Unusable(other.to_string()),
        }
    }
}

impl From<MigrateError> for OpenError {
    fn from(error: MigrateError) -> OpenError {
        match error {
            MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => cause.into(),
            MigrateError::VersionMissing(version) => OpenError::Unusable(format!(
                "it is newer than this program (it has migration {version}): upgrade Deepsix, or restore an older backup"
            )),
            other => OpenError::Unusable(other.to_string()),
        }
    }
}
