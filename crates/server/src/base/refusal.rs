//! Every refusal that the server words itself, with its code.

use deepsix_protocol::{ErrorCode, Fault, MatchId, WEEKLY_RULESET};
use deepsix_rules::Preset;

use super::settings::Period;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Refusal {
    // Requests.
    #[error("there is no such route")]
    NoSuchRoute,
    #[error("this route doesn't take that method")]
    WrongMethod,
    #[error("this route is a WebSocket: {0}")]
    NotAnUpgrade(String),
    #[error("the body is over 16 KiB")]
    BodyTooLarge,
    #[error("the body broke off or came too slowly")]
    BodyIncomplete,
    #[error("{0}")]
    BadPath(String),
    #[error("{0}")]
    BadQuery(String),
    #[error("`limit` must be a whole number")]
    BadLimit,
    #[error("`cursor` is not the `next` of a page of this list")]
    BadCursor,
    #[error("the first message must be a `hello` with a `token`, within {0}")]
    NoHello(Period),
    #[error("this socket has said `hello` already")]
    SecondHello,
    #[error("commands go in text frames")]
    BinaryFrame,

    // Limits.
    #[error("too many {what}: wait a moment")]
    TooOften { what: &'static str, wait_ms: u64 },
    #[error("too many {0} from this address")]
    TooManyFromAddress(&'static str),
    #[error("this player has too many sockets open")]
    TooManySockets,
    #[error("this socket watches too many matches: `unwatch` one")]
    TooManyWatches,
    #[error("this match has too many spectators")]
    TooManySpectators,
    #[error("the server is busy {0}")]
    WorkersBusy(&'static str),

    // The server's own faults.
    #[error("the server is starting, stopping or recovering")]
    NotServing,
    #[error("the server has no room for more {0}")]
    ServerFull(&'static str),
    #[error("the server failed while {0}")]
    WorkerFailed(&'static str),
    #[error("hashing failed: {0}")]
    HashingFailed(String),
    #[error("the match is recovering from a fault of the server's: catch up, then send again")]
    Recovering,
    #[error("a newer version of Deepsix wrote this match, and only such a version can serve it")]
    NewerMatch,

    // Accounts.
    #[error("the token is missing, wrong, revoked or expired")]
    BadToken,
    #[error("the name or the password is wrong")]
    BadCredentials,
    #[error("this player is banned")]
    Banned,
    #[error("this player has been deleted")]
    CallerDeleted,
    #[error("this token is an account's already")]
    AlreadyRegistered,
    #[error("the name {0} is taken")]
    NameTaken(String),
    #[error("a name has 2 to 20 characters")]
    NameLength,
    #[error("a name has only letters, digits, `_` and `-`, and can't have {0:?} there")]
    NameCharacter(char),
    #[error("a name can't mix scripts, such as Latin with Cyrillic")]
    NameMixesScripts,
    #[error("a password has 8 to 256 characters")]
    PasswordLength,
    #[error("there is no such player")]
    NoSuchPlayer,
    #[error("that player is you")]
    PlayerIsCaller,
    #[error("you can block at most {0} players")]
    TooManyBlocks(u32),

    // The lobby.
    #[error("{0} is in a queue")]
    InQueue(String),
    #[error("{0} is hosting a room")]
    HostingRoom(String),
    #[error("{0} is in a match")]
    InMatch(String),
    #[error("one of you has blocked the other")]
    Blocked,
    #[error("rated play needs an account; guests may queue with `rated: false`")]
    AccountRequired,
    #[error("`ruleset` must be {} or {WEEKLY_RULESET}", ranked_names())]
    NoSuchQueue,
    #[error("you aborted a match, so you must wait to queue again")]
    Cooldown { wait_ms: u64 },
    #[error("no open room has that code: it may be mistyped, used or expired")]
    NoSuchRoom,
    #[error("this is your own room: give the code to a friend")]
    OwnRoom,
    #[error("there is no such match")]
    NoSuchMatch,
    #[error("the match has not ended")]
    MatchNotEnded,
    #[error("the other player has been deleted")]
    OpponentDeleted,

    // Contests.
    #[error("no ranked rule set has that name")]
    NoSuchRatingPool,
    #[error("the campaign has stages 1 to {last}")]
    NoSuchStage { last: usize },
    #[error("win stage {needs} first")]
    StageLocked { needs: u32 },
    #[error("no event was held in that week; write one like 2026-W52")]
    NoSuchEvent,

    // Moderation.
    #[error("`player` did not play in that `match`")]
    ReportedPlayerNotInMatch,
    #[error("no player has the name or id {0:?}")]
    NoPlayerCalled(String),
    #[error("{0} is a guest, and guests have no password")]
    GuestHasNoPassword(String),
    #[error("there is no match {0}")]
    NoMatchWithId(MatchId),
    #[error("match {0} has already ended")]
    AlreadyEnded(MatchId),
}

fn ranked_names() -> String {
    Preset::RANKED.iter().map(|preset| preset.name()).collect::<Vec<_>>().join(", ")
}

impl Refusal {
    fn code(&self) -> ErrorCode {
        use Refusal::*;
        match self {
            NotAnUpgrade(_) | BodyIncomplete | BadQuery(_) | BadLimit | BadCursor | SecondHello | BinaryFrame => {
                ErrorCode::BadRequest
            }
            PlayerIsCaller | ReportedPlayerNotInMatch | GuestHasNoPassword(_) => ErrorCode::BadRequest,
            NoSuchRoute | BadPath(_) | NoSuchPlayer | NoSuchRoom | NoSuchMatch | OpponentDeleted => ErrorCode::NotFound,
            NoSuchRatingPool | NoSuchStage { .. } | NoSuchEvent | NoPlayerCalled(_) | NoMatchWithId(_) => {
                ErrorCode::NotFound
            }
            WrongMethod => ErrorCode::MethodNotAllowed,
            BodyTooLarge => ErrorCode::TooLarge,
            NoHello(_) | BadToken | CallerDeleted => ErrorCode::Unauthorized,
            TooOften { .. } | TooManyFromAddress(_) | WorkersBusy(_) => ErrorCode::RateLimited,
            TooManySockets | TooManyWatches | TooManySpectators => ErrorCode::RateLimited,
            NotServing | ServerFull(_) | WorkerFailed(_) | HashingFailed(_) | Recovering | NewerMatch => {
                ErrorCode::Unavailable
            }
            BadCredentials => ErrorCode::BadCredentials,
            Banned => ErrorCode::Banned,
            AlreadyRegistered => ErrorCode::AlreadyRegistered,
            NameTaken(_) => ErrorCode::NameTaken,
            NameLength | NameCharacter(_) | NameMixesScripts => ErrorCode::BadName,
            PasswordLength => ErrorCode::BadPassword,
            TooManyBlocks(_) => ErrorCode::LimitReached,
            InQueue(_) | HostingRoom(_) | InMatch(_) => ErrorCode::Busy,
            Blocked => ErrorCode::Blocked,
            AccountRequired => ErrorCode::AccountRequired,
            NoSuchQueue => ErrorCode::BadRules,
            Cooldown { .. } => ErrorCode::Cooldown,
            OwnRoom => ErrorCode::OwnRoom,
            MatchNotEnded | AlreadyEnded(_) => ErrorCode::WrongPhase,
            StageLocked { .. } => ErrorCode::Locked,
        }
    }

    fn retry_after_ms(&self) -> Option<u64> {
        use Refusal::*;
        match self {
            TooOften { wait_ms, .. } | Cooldown { wait_ms } => Some(*wait_ms),
            WorkersBusy(_) => Some(1000),
            TooManyFromAddress(_) | TooManySockets => Some(5000),
            TooManyWatches | TooManySpectators => Some(10_000),
            _ => None,
        }
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Fault {
        let mut fault = Fault::new(refusal.code(), refusal.to_string());
        fault.retry_after_ms = refusal.retry_after_ms();
        fault
    }
}
