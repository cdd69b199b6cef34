use deepsix_protocol::{ErrorCode, Fault, FaultParam, FaultReason, close, http::Ban};

/// Why a request, a command or a connection failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is no server's address.
    #[error("{0:?} is not a server's address: write one like https://example.org or 127.0.0.1:8080")]
    BadAddress(String),
    /// The server said no.
    #[error(transparent)]
    Refused(#[from] Fault),
    /// Something other than a Deepsix server answered, such as a proxy.
    #[error("the answer has HTTP status {0}, and is not from a Deepsix server")]
    Status(u16),
    /// The server could not be reached, or the connection broke.
    #[error("the connection to the server failed")]
    Network(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The server closed the socket.
    #[error("the server closed the socket with code {code} {reason}")]
    Closed {
        /// One of [`close`], or 1005 for none.
        code: u16,
        /// The cause, for people.
        reason: String,
    },
    /// The server did not answer in time.
    #[error("the server is silent")]
    Silent,
    /// The server sent something that the protocol doesn't allow.
    #[error("the server broke the protocol: {0}")]
    Protocol(String),
    /// The connection broke under a command that is not safe to send twice.
    #[error("the connection broke, so the command may or may not have arrived")]
    Interrupted,
    /// The move was meant for a history that the server no longer has, so it was dropped. See
    /// [`Update::Rewound`](crate::Update::Rewound).
    #[error("the server has lost the latest moves of the match, so this one was dropped")]
    Rewound,
}

impl Error {
    /// The server's code, if it refused.
    pub fn code(&self) -> Option<ErrorCode> {
        match self {
            Error::Refused(fault) => Some(fault.code),
            _ => None,
        }
    }

    /// The server's reason, which is finer than its code, if it refused and gave one.
    pub fn reason(&self) -> Option<FaultReason> {
        match self {
            Error::Refused(fault) => fault.reason,
            _ => None,
        }
    }

    /// The ban's reason and end, if the server refused because the player is banned.
    pub fn ban(&self) -> Option<Ban> {
        let Error::Refused(fault) = self else { return None };
        let reason = match fault.param("reason") {
            Some(FaultParam::Text(reason)) => Some(reason.clone()),
            _ => None,
        };
        let until = match fault.param("until") {
            Some(FaultParam::Number(until)) => until.as_i64(),
            _ => None,
        };
        // A refused hello has the code `unauthorized`, and an older server gives no `reason`.
        let is_ban = fault.reason == Some(FaultReason::Banned) || fault.code == ErrorCode::Banned;
        is_ban.then(|| Ban::new(reason, until))
    }

    pub(crate) fn network(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        Error::Network(cause.into())
    }

    /// Whether the server only put a request off, being busy. A cap that is reached is another matter.
    pub(crate) fn is_shed(&self) -> bool {
        matches!(self.reason(), Some(FaultReason::TooOften | FaultReason::WorkersBusy))
    }

    /// Whether trying again later could help.
    pub(crate) fn is_transient(&self) -> bool {
        match self {
            Error::Refused(fault) => matches!(fault.code, ErrorCode::Unavailable | ErrorCode::RateLimited),
            Error::Closed { code, .. } => *code != close::POLICY,
            _ => true,
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Error {
        Error::Protocol(error.to_string())
    }
}
