use deepsix_rules::{LayoutError, MoveError, RulesError, SquareError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::vocabulary::words;

words! {
    /// The stable name of an error, on the socket and over HTTP.
    ErrorCode {
        BadRequest = "bad_request",
        BadRules = "bad_rules",
        BadName = "bad_name",
        BadPassword = "bad_password",
        BadSquare = "bad_square",
        Unauthorized = "unauthorized",
        BadCredentials = "bad_credentials",
        Banned = "banned",
        NotFound = "not_found",
        MethodNotAllowed = "method_not_allowed",
        NameTaken = "name_taken",
        AlreadyRegistered = "already_registered",
        Busy = "busy",
        LimitReached = "limit_reached",
        TooLarge = "too_large",
        RateLimited = "rate_limited",
        Unavailable = "unavailable",
        AccountRequired = "account_required",
        OwnRoom = "own_room",
        Blocked = "blocked",
        Locked = "locked",
        Cooldown = "cooldown",
        NotAPlayer = "not_a_player",
        WrongPhase = "wrong_phase",
        TooEarly = "too_early",
        AlreadySealed = "already_sealed",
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
    } else Unknown
}

/// Why a command or a request was refused.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("{message} ({code})")]
#[non_exhaustive]
pub struct Fault {
    pub code: ErrorCode,
    /// The cause, for people.
    pub message: String,
    /// How long to wait, where waiting helps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
}

impl Fault {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Fault {
        Fault { code, message: message.into(), retry_after_ms: None }
    }

    #[must_use]
    pub fn retry_after_ms(self, wait_ms: u64) -> Fault {
        Fault { retry_after_ms: Some(wait_ms), ..self }
    }
}

impl From<SquareError> for Fault {
    fn from(error: SquareError) -> Fault {
        Fault::new(ErrorCode::BadSquare, error.to_string())
    }
}

impl From<RulesError> for Fault {
    fn from(error: RulesError) -> Fault {
        Fault::new(ErrorCode::BadRules, error.to_string())
    }
}

impl From<LayoutError> for Fault {
    fn from(error: LayoutError) -> Fault {
        let code = match error {
            LayoutError::WrongFleet(_) => ErrorCode::WrongFleet,
            LayoutError::OffGrid(_) => ErrorCode::OffGrid,
            LayoutError::ShipsOverlap(..) => ErrorCode::ShipsOverlap,
            LayoutError::ShipsTouch(..) => ErrorCode::ShipsTouch,
            LayoutError::BadDefense(_) => ErrorCode::BadDefense,
            _ => ErrorCode::BadRequest,
        };
        Fault::new(code, error.to_string())
    }
}

impl From<MoveError> for Fault {
    fn from(error: MoveError) -> Fault {
        let code = match error {
            MoveError::Over => ErrorCode::WrongPhase,
            MoveError::StaleStep(_) => ErrorCode::StaleStep,
            MoveError::NotYourTurn => ErrorCode::NotYourTurn,
            MoveError::WrongShotCount(_) => ErrorCode::WrongShotCount,
            MoveError::OffGrid(_) => ErrorCode::OffGrid,
            MoveError::WeaponUnavailable(_) => ErrorCode::WeaponUnavailable,
            MoveError::NotEnoughFuel { .. } => ErrorCode::NotEnoughFuel,
            MoveError::AlreadyFired(_) => ErrorCode::AlreadyFired,
            _ => ErrorCode::BadRequest,
        };
        Fault::new(code, error.to_string())
    }
}
