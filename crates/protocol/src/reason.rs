//! What a client needs to put a fault into words of its own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::vocabulary::words;

words! {
    /// The stable name of a fault's cause, finer than its code.
    FaultReason {
        // Requests.
        BadRequest = "bad_request",
        NoSuchRoute = "no_such_route",
        WrongMethod = "wrong_method",
        NotAnUpgrade = "not_an_upgrade",
        BodyTooLarge = "body_too_large",
        BodyIncomplete = "body_incomplete",
        BadPath = "bad_path",
        BadQuery = "bad_query",
        BadLimit = "bad_limit",
        BadCursor = "bad_cursor",
        NoHello = "no_hello",
        SecondHello = "second_hello",
        BinaryFrame = "binary_frame",

        // Limits.
        TooOften = "too_often",
        TooManyFromAddress = "too_many_from_address",
        TooManySockets = "too_many_sockets",
        TooManyWatches = "too_many_watches",
        TooManySpectators = "too_many_spectators",
        WorkersBusy = "workers_busy",

        // The server's own faults.
        Unavailable = "unavailable",
        NotServing = "not_serving",
        ServerFull = "server_full",
        WorkerFailed = "worker_failed",
        HashingFailed = "hashing_failed",
        Recovering = "recovering",
        NewerMatch = "newer_match",

        // Accounts.
        BadToken = "bad_token",
        BadCredentials = "bad_credentials",
        Banned = "banned",
        CallerDeleted = "caller_deleted",
        AlreadyRegistered = "already_registered",
        NameTaken = "name_taken",
        NameLength = "name_length",
        NameCharacter = "name_character",
        NameMixesScripts = "name_mixes_scripts",
        PasswordLength = "password_length",
        NoSuchPlayer = "no_such_player",
        PlayerIsCaller = "player_is_caller",
        TooManyBlocks = "too_many_blocks",

        // The lobby.
        InQueue = "in_queue",
        HostingRoom = "hosting_room",
        InMatch = "in_match",
        Blocked = "blocked",
        AccountRequired = "account_required",
        NoSuchQueue = "no_such_queue",
        Cooldown = "cooldown",
        NoSuchRoom = "no_such_room",
        OwnRoom = "own_room",
        NoSuchMatch = "no_such_match",
        MatchNotEnded = "match_not_ended",
        OpponentDeleted = "opponent_deleted",

        // Contests.
        NoSuchRatingPool = "no_such_rating_pool",
        NoSuchStage = "no_such_stage",
        StageLocked = "stage_locked",
        NoSuchEvent = "no_such_event",
        NoSuchSeason = "no_such_season",

        // Moderation.
        ReportedPlayerNotInMatch = "reported_player_not_in_match",
        NoPlayerCalled = "no_player_called",
        GuestHasNoPassword = "guest_has_no_password",
        NoMatchWithId = "no_match_with_id",
        AlreadyEnded = "already_ended",

        // Rule sets.
        BadRules = "bad_rules",
        GridSize = "grid_size",
        FleetSize = "fleet_size",
        ShipLength = "ship_length",
        BadTimer = "bad_timer",
        FleetDoesNotFit = "fleet_does_not_fit",

        // A match.
        NotAPlayer = "not_a_player",
        SeatNotNamed = "seat_not_named",
        NotStarted = "not_started",
        Started = "started",
        TooLateToAbort = "too_late_to_abort",
        Ended = "ended",
        AlreadySealed = "already_sealed",
        ClaimUnderTimer = "claim_under_timer",
        ClaimOnOwnMove = "claim_on_own_move",
        ClaimTooEarly = "claim_too_early",

        // Layouts and moves.
        BadSquare = "bad_square",
        WrongFleet = "wrong_fleet",
        OffGrid = "off_grid",
        ShipsOverlap = "ships_overlap",
        ShipsTouch = "ships_touch",
        BadDefense = "bad_defense",
        StaleStep = "stale_step",
        NotYourTurn = "not_your_turn",
        WrongShotCount = "wrong_shot_count",
        WeaponUnavailable = "weapon_unavailable",
        NotEnoughFuel = "not_enough_fuel",
        AlreadyFired = "already_fired",

        // Finding an opponent.
        TooManyMatches = "too_many_matches",
        TooManyRooms = "too_many_rooms",
        TooManyFollows = "too_many_follows",
        TooManyChallenges = "too_many_challenges",
        NoSuchChallenge = "no_such_challenge",
        ChallengerNeedsAccount = "challenger_needs_account",
        RecentlyDeclined = "recently_declined",
        ParkUnderTimer = "park_under_timer",
        HouseForBots = "house_for_bots",

        // Signing up, and credentials.
        SignUpClosed = "sign_up_closed",
        GuestsClosed = "guests_closed",
        InviteNeeded = "invite_needed",
        BadInvite = "bad_invite",
        NameWord = "name_word",
        KeyNotAllowed = "key_not_allowed",
        NeedsAccount = "needs_account",
        ConfirmationNeeded = "confirmation_needed",
        BadRecoveryCode = "bad_recovery_code",
        TooManyKeys = "too_many_keys",
        NoSuchKey = "no_such_key",
        NoSuchSession = "no_such_session",
        NoSuchIdentity = "no_such_identity",
        LastCredential = "last_credential",
        NoSuchProvider = "no_such_provider",
        ProviderDown = "provider_down",
        NoSuchFlow = "no_such_flow",
        ProviderRefused = "provider_refused",
        WrongIdentity = "wrong_identity",
        ClaimMissing = "claim_missing",
        IdentityTaken = "identity_taken",

        // The console.
        TextLength = "text_length",
        TextCharacter = "text_character",
        RoleNeeded = "role_needed",
        Outranked = "outranked",
        OwnMatch = "own_match",
        AdminByShell = "admin_by_shell",
        NoSuchReport = "no_such_report",
        NoSuchInvite = "no_such_invite",
        TimeHasPassed = "time_has_passed",
        InviteUses = "invite_uses",
        TooManyInvites = "too_many_invites",
        Paused = "paused",

        // Tournaments.
        NoSuchTournament = "no_such_tournament",
        BadStart = "bad_start",
        BadMinutes = "bad_minutes",
        BadBestOf = "bad_best_of",
        NotARankedSet = "not_a_ranked_set",
        NotTheOrganiser = "not_the_organiser",
        OnlyForBots = "only_for_bots",
        OnlyForPeople = "only_for_people",
        OutOfTournament = "out_of_tournament",
        TournamentStarted = "tournament_started",
        TournamentOver = "tournament_over",
        TooFewEntrants = "too_few_entrants",
        GuestsEntered = "guests_entered",
        TournamentFull = "tournament_full",
        TooManyEntries = "too_many_entries",
        TooManyTournaments = "too_many_tournaments",
        SiteHasTooManyTournaments = "site_has_too_many_tournaments",
        OpponentInTournament = "opponent_in_tournament",

        // Reviews.
        NotEnded = "not_ended",
        NoSuchMove = "no_such_move",
        Unreviewable = "unreviewable",
    } else Unknown
}

/// `Unknown` can't be written, and a node must be able to pass on the fault of a newer one.
pub(crate) fn has_no_word(reason: &Option<FaultReason>) -> bool {
    matches!(reason, None | Some(FaultReason::Unknown))
}

/// The values that a fault's reason speaks of, by name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct FaultParams(pub BTreeMap<String, FaultParam>);

/// A number, or text such as a name, a square or a moderator's reason. It is never the server's prose.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum FaultParam {
    #[schema(value_type = f64)]
    Number(serde_json::Number),
    Text(String),
}

impl From<String> for FaultParam {
    fn from(text: String) -> FaultParam {
        FaultParam::Text(text)
    }
}

macro_rules! from_numbers {
    ($($type:ty)*) => {$(
        impl From<$type> for FaultParam {
            fn from(number: $type) -> FaultParam {
                FaultParam::Number(number.into())
            }
        }
    )*};
}

from_numbers!(u8 u16 u32 u64 usize i32 i64);
