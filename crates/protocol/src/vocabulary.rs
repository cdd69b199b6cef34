//! The protocol's small sets of fixed words.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Declares an enum whose variants are words on the wire, with `name`, `from_name` and `ALL`.
/// A trailing `else Unknown` catches the words of a newer server.
/// serde needs it last, so once it is released it keeps its number by `as`, and later words take the numbers after it.
/// A word is a `tt`, because utoipa overlooks a `rename` that is given as a `literal`.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:tt $(as $number:literal)?,)* } $(else $unknown:ident $(as $unknown_number:literal)?)?) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant $(= $number)?,)*
            $(
                /// A word that this version doesn't know.
                #[serde(other, skip_serializing)]
                $unknown $(= $unknown_number)?,
            )?
        }

        impl $name {
            /// Every value that this version knows.
            pub const ALL: &[$name] = &[$(Self::$variant),*];

            /// Its word on the wire.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                    $(Self::$unknown => "unknown",)?
                }
            }

            /// The value with that word on the wire.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name() == name)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(crate) use words;

words! {
    /// How a match came about.
    Mode {
        Ranked = "ranked",
        Casual = "casual",
        Room = "room",
        Bot = "bot",
        Rematch = "rematch",
        Local = "local",
        Campaign = "campaign",
        Daily = "daily",
        Weekly = "weekly",
        Challenge = "challenge" as 10,
        Tournament = "tournament",
    } else Unknown as 9
}

words! {
    /// What became of a challenge.
    ChallengeOutcome {
        Accepted = "accepted",
        Declined = "declined",
        Withdrawn = "withdrawn",
        Expired = "expired",
    } else Unknown
}

words! {
    /// Who may challenge a player.
    Challengers {
        Anyone = "anyone",
        Accounts = "accounts",
        /// Those whom the player follows.
        Following = "following",
        Nobody = "nobody",
    }
}

words! {
    /// Why a match is unrated that would have been rated.
    UnratedCause {
        MeetingsCap = "meetings_cap",
    } else Unknown
}

words! {
    /// Whether a weekly match counts in a player's standing, or why not.
    Scoring {
        Counts = "counts",
        RepeatOpponent = "repeat_opponent",
        GuestOpponent = "guest_opponent",
        Bots = "bots",
        AddressCap = "address_cap",
    } else Unknown
}

words! {
    /// How well the computer plays.
    Level {
        Easy = "easy",
        Medium = "medium",
        Hard = "hard",
    }
}

words! {
    /// Why a match ended.
    EndReason {
        Sunk = "sunk",
        Draw = "draw",
        Resigned = "resigned",
        Timeout = "timeout",
        Abandoned = "abandoned",
        Aborted = "aborted",
    } else Unknown
}

words! {
    /// Why a match was aborted.
    AbortCause {
        Resigned = "resigned",
        NotReady = "not_ready",
        Timeout = "timeout",
        Idle = "idle",
        TooLong = "too_long",
        Server = "server",
    } else Unknown
}

words! {
    /// What one player can say to the other.
    Phrase {
        GoodLuck = "good_luck",
        NiceShot = "nice_shot",
        CloseOne = "close_one",
        Oops = "oops",
        WellPlayed = "well_played",
        Thanks = "thanks",
    } else Unknown
}

words! {
    /// What a player is reported for.
    ReportReason {
        Cheating = "cheating",
        Stalling = "stalling",
        Boosting = "boosting",
        OffensiveName = "offensive_name",
        Spam = "spam",
    }
}
