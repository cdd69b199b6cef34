//! Every refusal that the server words itself, with its code, reason and parameters.

use std::ops::RangeInclusive;

use chrono::DateTime;
use deepsix_protocol::{
    ErrorCode as Code, Fault, FaultReason as Reason, MAX_MESSAGE_BYTES, MatchId, Player, Role, WEEKLY_RULESET,
    http::Ban,
};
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
    #[error("this player is banned{}", terms_of(.0))]
    Banned(Ban),
    #[error("this player has been deleted")]
    CallerDeleted,
    #[error("this token is an account's already")]
    AlreadyRegistered,
    #[error("the name {0} is taken")]
    NameTaken(String),
    #[error("a name has {} to {} characters", .0.start(), .0.end())]
    NameLength(RangeInclusive<usize>),
    #[error("a name has only letters, digits, `_` and `-`, and can't have {0:?} there")]
    NameCharacter(char),
    #[error("a name can't mix scripts, such as Latin with Cyrillic")]
    NameMixesScripts,
    #[error("a password has {} to {} characters", .0.start(), .0.end())]
    PasswordLength(RangeInclusive<usize>),
    #[error("there is no such player")]
    NoSuchPlayer,
    #[error("that player is you")]
    PlayerIsCaller,
    #[error("you can block at most {0} players")]
    TooManyBlocks(u32),
    #[error("you can follow at most {0} players")]
    TooManyFollows(u32),

    // Signing up, and credentials.
    #[error("this site takes no new accounts")]
    SignUpClosed,
    #[error("this site takes no guests: sign in")]
    GuestsClosed,
    #[error("this site takes new accounts only with an `invite`")]
    InviteNeeded,
    #[error("that invite is mistyped, used up, expired or revoked")]
    BadInvite,
    #[error("this site doesn't allow a word in that name")]
    NameWord,
    #[error("a key can't do this: sign in with the password")]
    KeyNotAllowed,
    #[error("this is only for accounts, and that player is a guest")]
    NeedsAccount,
    #[error("this account has no password: sign in afresh through its provider first")]
    ConfirmationNeeded,
    #[error("the name or the recovery code is wrong, or the code has been used")]
    BadRecoveryCode,
    #[error("you can have at most {0} keys: revoke one")]
    TooManyKeys(u32),
    #[error("you have no such key")]
    NoSuchKey,
    #[error("you have no such session")]
    NoSuchSession,
    #[error("you have no such identity")]
    NoSuchIdentity,
    #[error("this is the account's only way to sign in: set a password first")]
    LastCredential,
    #[error("this site has no such provider")]
    NoSuchProvider,
    #[error("the provider doesn't answer: try again later")]
    ProviderDown,
    #[error("this sign-in has expired, was used, or was begun elsewhere: start again")]
    NoSuchFlow,
    #[error("the provider didn't confirm this sign-in: start again")]
    ProviderRefused,
    #[error("the provider signed in someone who is not linked to this account")]
    WrongIdentity,
    #[error("this site admits only some of that provider's people, and you are not among them")]
    ClaimMissing,
    #[error("that identity is linked to another account, or this account has another from that provider")]
    IdentityTaken,

    // The lobby.
    #[error("{} is in a queue", .0.name)]
    InQueue(Player),
    #[error("{} is hosting a room", .0.name)]
    HostingRoom(Player),
    #[error("{} is in a match", .0.name)]
    InMatch(Player),
    // A client may show this to the one who was blocked.
    #[error("a match with this player is not available")]
    Blocked,
    #[error("rated play needs an account; guests may queue with `rated: false`")]
    AccountRequired,
    #[error("`ruleset` must be {} or {WEEKLY_RULESET}", ranked_names())]
    NoSuchQueue,
    #[error("`house` is for bot accounts; a person plays the computer with `bot_start`")]
    HouseForBots,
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
    #[error("{} has {most} live matches, which is the most", .player.name)]
    TooManyMatches { player: Player, most: u32 },
    #[error("a match with a timer can't be parked")]
    ParkUnderTimer,
    #[error("you can have at most {0} rooms open: cancel one")]
    TooManyRooms(u32),
    #[error("you can have at most {0} challenges out: withdraw one")]
    TooManyChallenges(u32),
    #[error("that player takes challenges only from accounts")]
    ChallengerNeedsAccount,
    #[error("that player has declined your challenge, so you must wait to ask again")]
    RecentlyDeclined { wait_ms: u64 },
    #[error("you have no such challenge: it may have been withdrawn, answered or left to expire")]
    NoSuchChallenge,

    // Contests.
    #[error("no ranked rule set has that name")]
    NoSuchRatingPool,
    #[error("the campaign has stages 1 to {last}")]
    NoSuchStage { last: usize },
    #[error("win stage {needs} first")]
    StageLocked { needs: u32 },
    #[error("no event was held in that week; write one like 2026-W52")]
    NoSuchEvent,
    #[error("there is no such season")]
    NoSuchSeason,

    // Tournaments.
    #[error("there is no such tournament: its link or code may be mistyped, or it is too old")]
    NoSuchTournament,
    #[error("`starts` must be in Unix milliseconds, and within the next {most_days} days")]
    BadStart { most_days: i64 },
    #[error("`minutes` must be from {} to {}", .0.start(), .0.end())]
    BadMinutes(RangeInclusive<u32>),
    #[error("`best_of` must be 1, 3 or 5")]
    BadBestOf,
    #[error("only {}, each with its own timer, can be rated", ranked_names())]
    NotARankedSet,
    #[error("only its organiser or a moderator can do that")]
    NotTheOrganiser,
    #[error("this tournament is for bot accounts")]
    OnlyForBots,
    #[error("this tournament is not for bot accounts")]
    OnlyForPeople,
    #[error("you are out of this tournament, and can't join it again")]
    OutOfTournament,
    #[error("the tournament has started")]
    TournamentStarted,
    #[error("the tournament is over")]
    TournamentOver,
    #[error("a knockout needs at least two players")]
    TooFewEntrants,
    #[error("a guest has joined it, so it can't be rated")]
    GuestsEntered,
    #[error("this tournament has {0} players, which is the most")]
    TournamentFull(u32),
    #[error("you can be in at most {0} tournaments: leave one")]
    TooManyEntries(u32),
    #[error("you can organise at most {0} tournaments at once: cancel one")]
    TooManyTournaments(u32),
    #[error("this site has {0} tournaments that have not ended, which is the most")]
    SiteHasTooManyTournaments(u32),
    #[error("your opponent was called to a tournament, so you can't claim this battle yet")]
    OpponentInTournament { wait_ms: u64 },

    // Reviews.
    #[error("the match has not ended")]
    NotEnded,
    #[error("that `seq` is no move of this match")]
    NoSuchMove,
    #[error("the match's records are damaged, so it can't be reviewed")]
    Unreviewable,

    // Moderation.
    #[error("a report can name a `tournament` only if `player` organises it, and then no `match`")]
    ReportedPlayerNotOrganiser,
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
    #[error("`{0}` is not one of its words")]
    UnknownWord(&'static str),
    #[error("`{field}` has 1 to {most} characters")]
    TextLength { field: &'static str, most: usize },
    #[error("`{0}` can't hold a control character")]
    TextCharacter(&'static str),
    #[error("this needs the role {0}")]
    RoleNeeded(Role),
    #[error("you can't act on yourself, or on one whose role is yours or higher")]
    Outranked,
    #[error("you can't act on a match or a tournament that you play in")]
    OwnMatch,
    #[error("only `deepsix admin role` can make an admin")]
    AdminByShell,
    #[error("there is no such report")]
    NoSuchReport,
    #[error("there is no such invite")]
    NoSuchInvite,
    #[error("`{0}` must be in the future, in Unix milliseconds, and within 100 years")]
    TimeHasPassed(&'static str),
    #[error("an invite has 1 to {0} uses")]
    InviteUses(u32),
    #[error("there can be at most {0} invites: revoke one")]
    TooManyInvites(u32),
    #[error("new matches are paused for maintenance")]
    Paused,
}

fn ranked_names() -> String {
    Preset::RANKED.iter().map(|preset| preset.name()).collect::<Vec<_>>().join(", ")
}

fn terms_of(ban: &Ban) -> String {
    let until = ban.until.and_then(DateTime::from_timestamp_millis);
    let until = until.map(|time| time.format(" until %Y-%m-%d %H:%M UTC").to_string());
    until.into_iter().chain(ban.reason.as_ref().map(|reason| format!(": {reason}"))).collect()
}

fn naming(player: Player, fault: Fault) -> Fault {
    fault.with_param("name", player.name).with_param("player", player.id.to_string())
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Fault {
        use Refusal::*;
        let message = refusal.to_string();
        let fault = |code, reason| Fault::new(code, message).with_reason(reason);
        match refusal {
            NoSuchRoute => fault(Code::NotFound, Reason::NoSuchRoute),
            WrongMethod => fault(Code::MethodNotAllowed, Reason::WrongMethod),
            NotAnUpgrade(_) => fault(Code::BadRequest, Reason::NotAnUpgrade),
            BodyTooLarge => fault(Code::TooLarge, Reason::BodyTooLarge).with_param("max", MAX_MESSAGE_BYTES),
            BodyIncomplete => fault(Code::BadRequest, Reason::BodyIncomplete),
            BadPath(_) => fault(Code::NotFound, Reason::BadPath),
            BadQuery(_) => fault(Code::BadRequest, Reason::BadQuery),
            BadLimit => fault(Code::BadRequest, Reason::BadLimit),
            BadCursor => fault(Code::BadRequest, Reason::BadCursor),
            NoHello(_) => fault(Code::Unauthorized, Reason::NoHello),
            SecondHello => fault(Code::BadRequest, Reason::SecondHello),
            BinaryFrame => fault(Code::BadRequest, Reason::BinaryFrame),
            TooOften { wait_ms, .. } => fault(Code::RateLimited, Reason::TooOften).retry_after_ms(wait_ms),
            TooManyFromAddress(_) => fault(Code::RateLimited, Reason::TooManyFromAddress).retry_after_ms(5000),
            TooManySockets => fault(Code::RateLimited, Reason::TooManySockets).retry_after_ms(5000),
            TooManyWatches => fault(Code::RateLimited, Reason::TooManyWatches).retry_after_ms(10_000),
            TooManySpectators => fault(Code::RateLimited, Reason::TooManySpectators).retry_after_ms(10_000),
            WorkersBusy(_) => fault(Code::RateLimited, Reason::WorkersBusy).retry_after_ms(1000),
            NotServing => fault(Code::Unavailable, Reason::NotServing),
            ServerFull(_) => fault(Code::Unavailable, Reason::ServerFull),
            WorkerFailed(_) => fault(Code::Unavailable, Reason::WorkerFailed),
            HashingFailed(_) => fault(Code::Unavailable, Reason::HashingFailed),
            Recovering => fault(Code::Unavailable, Reason::Recovering),
            NewerMatch => fault(Code::Unavailable, Reason::NewerMatch),
            BadToken => fault(Code::Unauthorized, Reason::BadToken),
            BadCredentials => fault(Code::BadCredentials, Reason::BadCredentials),
            Banned(ban) => {
                let banned = fault(Code::Banned, Reason::Banned);
                let banned = ban.reason.into_iter().fold(banned, |fault, reason| fault.with_param("reason", reason));
                ban.until.into_iter().fold(banned, |fault, until| fault.with_param("until", until))
            }
            CallerDeleted => fault(Code::Unauthorized, Reason::CallerDeleted),
            AlreadyRegistered => fault(Code::AlreadyRegistered, Reason::AlreadyRegistered),
            NameTaken(name) => fault(Code::NameTaken, Reason::NameTaken).with_param("name", name),
            NameLength(allowed) => fault(Code::BadName, Reason::NameLength).with_range(allowed),
            NameCharacter(character) => {
                fault(Code::BadName, Reason::NameCharacter).with_param("character", character.to_string())
            }
            NameMixesScripts => fault(Code::BadName, Reason::NameMixesScripts),
            PasswordLength(allowed) => fault(Code::BadPassword, Reason::PasswordLength).with_range(allowed),
            NoSuchPlayer => fault(Code::NotFound, Reason::NoSuchPlayer),
            PlayerIsCaller => fault(Code::BadRequest, Reason::PlayerIsCaller),
            TooManyBlocks(max) => fault(Code::LimitReached, Reason::TooManyBlocks).with_param("max", max),
            TooManyFollows(max) => fault(Code::LimitReached, Reason::TooManyFollows).with_param("max", max),
            InQueue(player) => naming(player, fault(Code::Busy, Reason::InQueue)),
            HostingRoom(player) => naming(player, fault(Code::Busy, Reason::HostingRoom)),
            InMatch(player) => naming(player, fault(Code::Busy, Reason::InMatch)),
            Blocked => fault(Code::Blocked, Reason::Blocked),
            AccountRequired => fault(Code::AccountRequired, Reason::AccountRequired),
            NoSuchQueue => fault(Code::BadRules, Reason::NoSuchQueue),
            HouseForBots => fault(Code::BadRequest, Reason::HouseForBots),
            Cooldown { wait_ms } => fault(Code::Cooldown, Reason::Cooldown).retry_after_ms(wait_ms),
            NoSuchRoom => fault(Code::NotFound, Reason::NoSuchRoom),
            OwnRoom => fault(Code::OwnRoom, Reason::OwnRoom),
            NotEnded => fault(Code::NotEnded, Reason::NotEnded),
            NoSuchMove => fault(Code::NotFound, Reason::NoSuchMove),
            Unreviewable => fault(Code::NotFound, Reason::Unreviewable),
            NoSuchMatch => fault(Code::NotFound, Reason::NoSuchMatch),
            MatchNotEnded => fault(Code::WrongPhase, Reason::MatchNotEnded),
            OpponentDeleted => fault(Code::NotFound, Reason::OpponentDeleted),
            TooManyMatches { player, most } => {
                naming(player, fault(Code::LimitReached, Reason::TooManyMatches).with_param("max", most))
            }
            ParkUnderTimer => fault(Code::WrongPhase, Reason::ParkUnderTimer),
            TooManyRooms(max) => fault(Code::LimitReached, Reason::TooManyRooms).with_param("max", max),
            TooManyChallenges(max) => fault(Code::LimitReached, Reason::TooManyChallenges).with_param("max", max),
            ChallengerNeedsAccount => fault(Code::AccountRequired, Reason::ChallengerNeedsAccount),
            RecentlyDeclined { wait_ms } => fault(Code::Cooldown, Reason::RecentlyDeclined).retry_after_ms(wait_ms),
            NoSuchChallenge => fault(Code::NotFound, Reason::NoSuchChallenge),
            NoSuchRatingPool => fault(Code::NotFound, Reason::NoSuchRatingPool),
            NoSuchStage { last } => fault(Code::NotFound, Reason::NoSuchStage).with_param("max", last),
            StageLocked { needs } => fault(Code::Locked, Reason::StageLocked).with_param("needs", needs),
            NoSuchEvent => fault(Code::NotFound, Reason::NoSuchEvent),
            NoSuchSeason => fault(Code::NotFound, Reason::NoSuchSeason),
            NoSuchTournament => fault(Code::NotFound, Reason::NoSuchTournament),
            BadStart { most_days } => fault(Code::BadRequest, Reason::BadStart).with_param("max", most_days),
            BadMinutes(allowed) => fault(Code::BadRequest, Reason::BadMinutes).with_range(allowed),
            BadBestOf => fault(Code::BadRequest, Reason::BadBestOf),
            NotARankedSet => fault(Code::BadRules, Reason::NotARankedSet),
            NotTheOrganiser => fault(Code::Forbidden, Reason::NotTheOrganiser),
            OnlyForBots => fault(Code::Forbidden, Reason::OnlyForBots),
            OnlyForPeople => fault(Code::Forbidden, Reason::OnlyForPeople),
            OutOfTournament => fault(Code::Forbidden, Reason::OutOfTournament),
            TournamentStarted => fault(Code::WrongPhase, Reason::TournamentStarted),
            TournamentOver => fault(Code::WrongPhase, Reason::TournamentOver),
            TooFewEntrants => fault(Code::WrongPhase, Reason::TooFewEntrants),
            GuestsEntered => fault(Code::WrongPhase, Reason::GuestsEntered),
            TournamentFull(max) => fault(Code::LimitReached, Reason::TournamentFull).with_param("max", max),
            TooManyEntries(max) => fault(Code::LimitReached, Reason::TooManyEntries).with_param("max", max),
            TooManyTournaments(max) => fault(Code::LimitReached, Reason::TooManyTournaments).with_param("max", max),
            SiteHasTooManyTournaments(max) => {
                fault(Code::LimitReached, Reason::SiteHasTooManyTournaments).with_param("max", max)
            }
            OpponentInTournament { wait_ms } => {
                fault(Code::TooEarly, Reason::OpponentInTournament).retry_after_ms(wait_ms)
            }
            ReportedPlayerNotOrganiser => fault(Code::BadRequest, Reason::BadRequest),
            ReportedPlayerNotInMatch => fault(Code::BadRequest, Reason::ReportedPlayerNotInMatch),
            NoPlayerCalled(_) => fault(Code::NotFound, Reason::NoPlayerCalled),
            GuestHasNoPassword(_) => fault(Code::BadRequest, Reason::GuestHasNoPassword),
            NoMatchWithId(_) => fault(Code::NotFound, Reason::NoMatchWithId),
            AlreadyEnded(_) => fault(Code::WrongPhase, Reason::AlreadyEnded),
            UnknownWord(_) => fault(Code::BadRequest, Reason::BadRequest),
            SignUpClosed => fault(Code::SignUpClosed, Reason::SignUpClosed),
            GuestsClosed => fault(Code::SignUpClosed, Reason::GuestsClosed),
            InviteNeeded => fault(Code::SignUpClosed, Reason::InviteNeeded),
            BadInvite => fault(Code::SignUpClosed, Reason::BadInvite),
            NameWord => fault(Code::BadName, Reason::NameWord),
            KeyNotAllowed => fault(Code::Forbidden, Reason::KeyNotAllowed),
            NeedsAccount => fault(Code::Forbidden, Reason::NeedsAccount),
            ConfirmationNeeded => fault(Code::BadCredentials, Reason::ConfirmationNeeded),
            BadRecoveryCode => fault(Code::BadCredentials, Reason::BadRecoveryCode),
            TooManyKeys(max) => fault(Code::LimitReached, Reason::TooManyKeys).with_param("max", max),
            NoSuchKey => fault(Code::NotFound, Reason::NoSuchKey),
            NoSuchSession => fault(Code::NotFound, Reason::NoSuchSession),
            NoSuchIdentity => fault(Code::NotFound, Reason::NoSuchIdentity),
            LastCredential => fault(Code::BadRequest, Reason::LastCredential),
            NoSuchProvider => fault(Code::NotFound, Reason::NoSuchProvider),
            ProviderDown => fault(Code::Unavailable, Reason::ProviderDown),
            NoSuchFlow => fault(Code::BadCredentials, Reason::NoSuchFlow),
            ProviderRefused => fault(Code::BadCredentials, Reason::ProviderRefused),
            WrongIdentity => fault(Code::BadCredentials, Reason::WrongIdentity),
            ClaimMissing => fault(Code::Forbidden, Reason::ClaimMissing),
            IdentityTaken => fault(Code::AlreadyRegistered, Reason::IdentityTaken),
            TextLength { field, most } => {
                fault(Code::BadRequest, Reason::TextLength).with_param("field", field.to_owned()).with_range(1..=most)
            }
            TextCharacter(field) => {
                fault(Code::BadRequest, Reason::TextCharacter).with_param("field", field.to_owned())
            }
            RoleNeeded(_) => fault(Code::Forbidden, Reason::RoleNeeded),
            Outranked => fault(Code::Forbidden, Reason::Outranked),
            OwnMatch => fault(Code::Forbidden, Reason::OwnMatch),
            AdminByShell => fault(Code::Forbidden, Reason::AdminByShell),
            NoSuchReport => fault(Code::NotFound, Reason::NoSuchReport),
            NoSuchInvite => fault(Code::NotFound, Reason::NoSuchInvite),
            TimeHasPassed(_) => fault(Code::BadRequest, Reason::TimeHasPassed),
            InviteUses(most) => fault(Code::BadRequest, Reason::InviteUses).with_range(1..=most),
            TooManyInvites(max) => fault(Code::LimitReached, Reason::TooManyInvites).with_param("max", max),
            Paused => fault(Code::Paused, Reason::Paused),
        }
    }
}
