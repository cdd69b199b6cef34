use deepsix_protocol::{ErrorCode, Fault};

/// Why a command to a match is refused, where the rules of the game have no word for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum MatchRefusal {
    #[error("you don't hold that seat in this match")]
    NotAPlayer,
    #[error("you hold both seats, so `seat` must say which")]
    SeatNotNamed,
    #[error("the battle has not started")]
    NotStarted,
    #[error("the battle has started")]
    Started,
    #[error("the battle has started, so it can't be aborted")]
    TooLateToAbort,
    #[error("the match has ended")]
    Ended,
    #[error("this seat's fleet is sealed already")]
    AlreadySealed,
    #[error("this battle has a timer, which decides it")]
    ClaimUnderTimer,
    #[error("you owe a move yourself")]
    ClaimOnOwnMove,
    #[error("a battle is abandoned after {minutes} minutes without a move")]
    ClaimTooEarly { minutes: i64, wait_ms: u64 },
}

impl From<MatchRefusal> for Fault {
    fn from(refusal: MatchRefusal) -> Fault {
        use MatchRefusal::*;
        let fault = |code| Fault::new(code, refusal.to_string());
        match refusal {
            NotAPlayer => fault(ErrorCode::NotAPlayer),
            SeatNotNamed => fault(ErrorCode::BadRequest),
            NotStarted | Started | TooLateToAbort | Ended => fault(ErrorCode::WrongPhase),
            AlreadySealed => fault(ErrorCode::AlreadySealed),
            ClaimUnderTimer | ClaimOnOwnMove => fault(ErrorCode::TooEarly),
            ClaimTooEarly { wait_ms, .. } => fault(ErrorCode::TooEarly).retry_after_ms(wait_ms),
        }
    }
}
