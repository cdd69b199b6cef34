use deepsix_protocol::{ErrorCode, Fault};
use sqlx::migrate::MigrateError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// No answer came, so a write may or may not have happened.
    #[error("the database did not answer: {0}")]
    Unreachable(String),
    /// The statement failed, and its transaction with it.
    #[error("the database refused a statement: {0}")]
    Rejected(String),
    #[error("a unique value is taken")]
    Taken,
    #[error("a stored row can't be read: {0}")]
    Corrupt(String),
}

/// SQLSTATEs of a connection that broke, or of a server that is stopping, starting, full or only a standby.
fn is_transient(code: &str) -> bool {
    code.len() == 5 && (code.starts_with("08") || code.starts_with("57P") || ["53300", "25006"].contains(&code))
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Error {
        match error {
            sqlx::Error::Database(cause) if cause.is_unique_violation() => Error::Taken,
            sqlx::Error::Database(cause) if cause.code().is_some_and(|code| is_transient(&code)) => {
                Error::Unreachable(cause.message().into())
            }
            sqlx::Error::Database(cause) => Error::Rejected(cause.message().into()),
            sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_) => Error::Corrupt(error.to_string()),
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

impl From<sqlx::Error> for OpenError {
    fn from(error: sqlx::Error) -> OpenError {
        let hopeless = match &error {
            sqlx::Error::Configuration(_) | sqlx::Error::Tls(_) => true,
            // This is how a refused certificate arrives.
            sqlx::Error::Io(cause) => cause.kind() == std::io::ErrorKind::InvalidData,
            _ => false,
        };
        match Error::from(error) {
            Error::Unreachable(cause) if !hopeless => OpenError::NotUp(cause),
            Error::Unreachable(cause) | Error::Rejected(cause) => OpenError::Unusable(cause),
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
