use deepsix_protocol::{ErrorCode, Fault, FaultReason};

use crate::time::{DAY, MINUTE};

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
    #[error("a battle is abandoned after {} without a move, and not soon after a restart", span(*.minutes))]
    ClaimTooEarly { minutes: i64, wait_ms: u64 },
}

fn span(minutes: i64) -> String {
    match minutes / (DAY / MINUTE) {
        0 => format!("{minutes} minutes"),
        1 => "a day".into(),
        days => format!("{days} days"),
    }
}

impl From<MatchRefusal> for Fault {
    fn from(refusal: MatchRefusal) -> Fault {
        use MatchRefusal::*;
        let fault = |code, reason| Fault::new(code, refusal.to_string()).with_reason(reason);
        match refusal {
            NotAPlayer => fault(ErrorCode::NotAPlayer, FaultReason::NotAPlayer),
            SeatNotNamed => fault(ErrorCode::BadRequest, FaultReason::SeatNotNamed),
            NotStarted => fault(ErrorCode::WrongPhase, FaultReason::NotStarted),
            Started => fault(ErrorCode::WrongPhase, FaultReason::Started),
            TooLateToAbort => fault(ErrorCode::WrongPhase, FaultReason::TooLateToAbort),
            Ended => fault(ErrorCode::WrongPhase, FaultReason::Ended),
            AlreadySealed => fault(ErrorCode::AlreadySealed, FaultReason::AlreadySealed),
            ClaimUnderTimer => fault(ErrorCode::TooEarly, FaultReason::ClaimUnderTimer),
            ClaimOnOwnMove => fault(ErrorCode::TooEarly, FaultReason::ClaimOnOwnMove),
            ClaimTooEarly { minutes, wait_ms } => fault(ErrorCode::TooEarly, FaultReason::ClaimTooEarly)
                .with_param("minutes", minutes)
                .retry_after_ms(wait_ms),
        }
    }
}
