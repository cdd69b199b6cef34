use std::ops::RangeInclusive;

use deepsix_rules::{LayoutError, MoveError, Rules, RulesError, Square, SquareError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{FaultParam, FaultParams, FaultReason, reason::has_no_word, vocabulary::words};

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
        Forbidden = "forbidden" as 38,
        SignUpClosed = "sign_up_closed",
        Paused = "paused",
        NotEnded = "not_ended",
    } else Unknown as 37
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
    /// The cause, for programs. Older servers give none.
    #[serde(skip_serializing_if = "has_no_word")]
    pub reason: Option<FaultReason>,
    // Boxed, because every move's result has room for a fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub params: Option<Box<FaultParams>>,
}

impl Fault {
    /// Its reason is the word of its code, if there is such a reason.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Fault {
        let reason = FaultReason::from_name(code.name());
        Fault { code, message: message.into(), retry_after_ms: None, reason, params: None }
    }

    #[must_use]
    pub fn retry_after_ms(self, wait_ms: u64) -> Fault {
        Fault { retry_after_ms: Some(wait_ms), ..self }
    }

    #[must_use]
    pub fn with_reason(self, reason: FaultReason) -> Fault {
        Fault { reason: Some(reason), ..self }
    }

    #[must_use]
    pub fn with_param(mut self, name: &str, value: impl Into<FaultParam>) -> Fault {
        self.params.get_or_insert_default().0.insert(name.into(), value.into());
        self
    }

    /// Adds the parameters `min` and `max`.
    #[must_use]
    pub fn with_range<T: Into<FaultParam>>(self, range: RangeInclusive<T>) -> Fault {
        let (min, max) = range.into_inner();
        self.with_param("min", min).with_param("max", max)
    }

    /// The parameter of that name.
    pub fn param(&self, name: &str) -> Option<&FaultParam> {
        self.params.as_ref()?.0.get(name)
    }
}

impl From<SquareError> for Fault {
    fn from(error: SquareError) -> Fault {
        Fault::new(ErrorCode::BadSquare, error.to_string())
    }
}

impl From<RulesError> for Fault {
    fn from(error: RulesError) -> Fault {
        let fault = Fault::new(ErrorCode::BadRules, error.to_string());
        match error {
            RulesError::Grid(_) => fault.with_reason(FaultReason::GridSize).with_range(Rules::GRID_SIZES),
            RulesError::FleetSize(_) => fault.with_reason(FaultReason::FleetSize).with_range(Rules::FLEET_SIZES),
            RulesError::ShipLength(_) => fault.with_reason(FaultReason::ShipLength).with_range(Rules::SHIP_LENGTHS),
            RulesError::Timer(_) => fault.with_reason(FaultReason::BadTimer),
            RulesError::FleetDoesNotFit => fault.with_reason(FaultReason::FleetDoesNotFit),
            _ => fault,
        }
    }
}

impl From<LayoutError> for Fault {
    fn from(error: LayoutError) -> Fault {
        let fault = |code| Fault::new(code, error.to_string());
        let between = |code, at: Square, other: Square| {
            fault(code).with_param("at", at.to_string()).with_param("other", other.to_string())
        };
        match error {
            LayoutError::WrongFleet(_) => fault(ErrorCode::WrongFleet),
            LayoutError::OffGrid(at) => fault(ErrorCode::OffGrid).with_param("at", at.to_string()),
            LayoutError::ShipsOverlap(at, other) => between(ErrorCode::ShipsOverlap, at, other),
            LayoutError::ShipsTouch(at, other) => between(ErrorCode::ShipsTouch, at, other),
            LayoutError::BadDefense(_) => fault(ErrorCode::BadDefense),
            _ => fault(ErrorCode::BadRequest),
        }
    }
}

impl From<MoveError> for Fault {
    fn from(error: MoveError) -> Fault {
        let fault = |code| Fault::new(code, error.to_string());
        match error {
            MoveError::Over => fault(ErrorCode::WrongPhase).with_reason(FaultReason::Ended),
            MoveError::StaleStep(step) => fault(ErrorCode::StaleStep).with_param("step", step),
            MoveError::NotYourTurn => fault(ErrorCode::NotYourTurn),
            MoveError::WrongShotCount(shots) => fault(ErrorCode::WrongShotCount).with_param("shots", shots),
            MoveError::OffGrid(at) => fault(ErrorCode::OffGrid).with_param("at", at.to_string()),
            MoveError::WeaponUnavailable(_) => fault(ErrorCode::WeaponUnavailable),
            MoveError::NotEnoughFuel { needed, held } => {
                fault(ErrorCode::NotEnoughFuel).with_param("needed", needed).with_param("held", held)
            }
            MoveError::AlreadyFired(at) => fault(ErrorCode::AlreadyFired).with_param("at", at.to_string()),
            _ => fault(ErrorCode::BadRequest),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_fault_of_a_layout_or_a_move_has_a_reason() {
        let at: Square = "B7".parse().unwrap();
        let layouts = [
            LayoutError::WrongFleet(vec![2]),
            LayoutError::OffGrid(at),
            LayoutError::ShipsOverlap(at, at),
            LayoutError::ShipsTouch(at, at),
            LayoutError::BadDefense(""),
        ];
        let moves = [
            MoveError::StaleStep(1),
            MoveError::NotYourTurn,
            MoveError::WrongShotCount(1),
            MoveError::OffGrid(at),
            MoveError::WeaponUnavailable(""),
            MoveError::NotEnoughFuel { needed: 2, held: 1 },
            MoveError::AlreadyFired(at),
        ];
        for fault in layouts.map(Fault::from).into_iter().chain(moves.map(Fault::from)) {
            assert_eq!(fault.reason.map(FaultReason::name), Some(fault.code.name()));
        }
        assert_eq!(Fault::from(MoveError::Over).reason, Some(FaultReason::Ended));
    }

    #[test]
    fn the_fault_of_an_older_or_a_newer_server_can_be_read_and_passed_on() {
        let older = json!({"code": "busy", "message": ""});
        let newer = json!({"code": "busy", "message": "", "reason": "in_a_tournament", "params": {"share": 0.5}});
        let [older, newer] = [older, newer].map(|fault| serde_json::from_value::<Fault>(fault).unwrap());
        assert_eq!((older.reason, newer.reason), (None, Some(FaultReason::Unknown)));
        assert_eq!(json!(newer), json!({"code": "busy", "message": "", "params": {"share": 0.5}}));
    }

    #[test]
    fn a_fault_stays_small() {
        assert!(size_of::<Result<u32, Fault>>() <= 56);
    }
}
