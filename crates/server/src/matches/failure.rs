use deepsix_referee::record::{Unreadable, Unstorable};
use deepsix_store::Error;

/// Why a match's state in memory must be thrown away.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// What the store holds is unknown, or is not what was expected. That is no fault of the match's.
    #[error("{0}")]
    Uncertain(String),
    /// Something is wrong with this match itself.
    #[error("{0}")]
    Broken(String),
    #[error("{}", Unreadable::Newer)]
    Newer,
}

/// How badly an actor is doing.
#[derive(Default)]
pub struct FailureCounts {
    /// The match's own, since a player's move was last stored.
    pub broken: u32,
    /// Of any kind, since a command last reached the match.
    pub in_a_row: u32,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            Error::Unreachable(_) | Error::Overloaded(_) | Error::Denied(_) => Failure::Uncertain(error.to_string()),
            Error::Rejected(_) | Error::Taken | Error::Corrupt(_) => Failure::Broken(error.to_string()),
        }
    }
}

impl From<Unreadable> for Failure {
    fn from(cause: Unreadable) -> Failure {
        match cause {
            Unreadable::Damaged => Failure::Broken(cause.to_string()),
            Unreadable::Newer => Failure::Newer,
        }
    }
}

impl From<Unstorable> for Failure {
    fn from(cause: Unstorable) -> Failure {
        Failure::Broken(cause.to_string())
    }
}
