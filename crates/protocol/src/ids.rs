use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
        pub struct $name(pub Uuid);

        impl $name {
            /// A fresh id from a cryptographic generator.
            pub fn random() -> Self {
                Self(Uuid::new_v4())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = uuid::Error;

            fn from_str(text: &str) -> Result<Self, uuid::Error> {
                text.parse().map(Self)
            }
        }
    };
}

id_type! {
    /// A match's id. Knowing it is the right to watch.
    MatchId
}

id_type! {
    /// A player's id, which survives a guest becoming an account.
    PlayerId
}

id_type! {
    /// A challenge's id.
    ChallengeId
}

id_type! {
    /// The id of a key, a session or an identity. It is no secret.
    CredentialId
}

id_type! {
    /// A report's id.
    ReportId
}

id_type! {
    /// A tournament's id. Knowing it is the right to see and join it.
    TournamentId
}
