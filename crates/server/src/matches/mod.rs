//! Matches: their records, the referee that writes them, and the actors that run them.

mod actor;
mod compact;
mod computer;
mod ending;
pub(crate) mod journal;
pub(crate) mod reading;
pub mod record;
pub mod referee;
pub(crate) mod registry;
pub(crate) mod router;
mod running;
pub(crate) mod starting;
pub mod view;

use deepsix_protocol::{ErrorCode, Fault};
pub use ending::abort_match;

pub(crate) fn no_such_match() -> Fault {
    Fault::new(ErrorCode::NotFound, "there is no such match")
}

pub(crate) fn not_a_player() -> Fault {
    Fault::new(ErrorCode::NotAPlayer, "you don't hold that seat in this match")
}

pub(crate) fn wrong_phase(why: &str) -> Fault {
    Fault::new(ErrorCode::WrongPhase, why)
}

pub(crate) fn unavailable() -> Fault {
    Fault::new(
        ErrorCode::Unavailable,
        "the match is recovering from a fault of the server's: catch up, then send again",
    )
}
