//! Who may call a route. A handler takes one of these before its path and body, so that those tell a stranger nothing.

use axum::{
    extract::{FromRequestParts, OptionalFromRequestParts},
    http::{header, request::Parts},
};
use deepsix_protocol::{ErrorCode, Player, PlayerId, Role};

use super::{
    HttpState,
    problem::{ApiError, ApiResult},
};
use crate::{
    accounts::{Caller, hash_token},
    base::{Refusal, Result},
    moderation::{Actor, Attribution, is_recused},
};

impl OptionalFromRequestParts<HttpState> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &HttpState) -> ApiResult<Option<Self>> {
        let Some(value) = parts.headers.get(header::AUTHORIZATION) else {
            return Ok(None);
        };
        let bearer = value
            .to_str()
            .ok()
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let token = hash_token(bearer.ok_or(Refusal::BadToken)?.1.trim());
        Ok(Some(state.services_once_started().await?.accounts.authenticate(token).await?))
    }
}

impl FromRequestParts<HttpState> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &HttpState) -> ApiResult<Self> {
        Ok(Option::from_request_parts(parts, state).await?.ok_or(Refusal::BadToken)?)
    }
}

/// The caller of a route that answers to a bad token as it does to none.
pub struct Onlooker(pub Option<Caller>);

impl Onlooker {
    pub fn player(self) -> Option<Player> {
        self.0.map(|caller| caller.account.player)
    }
}

impl FromRequestParts<HttpState> for Onlooker {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &HttpState) -> ApiResult<Self> {
        match Option::<Caller>::from_request_parts(parts, state).await {
            Err(error) if error.0.code == ErrorCode::Unavailable => Err(error),
            caller => Ok(Onlooker(caller.ok().flatten())),
        }
    }
}

macro_rules! callers {
    ($($(#[$doc:meta])* $name:ident passes $check:expr;)*) => {$(
        $(#[$doc])*
        pub struct $name(pub Caller);

        impl FromRequestParts<HttpState> for $name {
            type Rejection = ApiError;

            async fn from_request_parts(parts: &mut Parts, state: &HttpState) -> ApiResult<Self> {
                let caller = <Caller as FromRequestParts<HttpState>>::from_request_parts(parts, state).await?;
                $check(&caller)?;
                Ok($name(caller))
            }
        }
    )*};
}

callers! {
    /// A guest or an account, and no key.
    InPerson passes Caller::check_is_no_key;
    /// An account, and no key.
    Owner passes Caller::check_is_owner_of_account;
    /// Or an admin.
    Moderator passes |caller| check_role(caller, Role::Moderator);
    Admin passes |caller| check_role(caller, Role::Admin);
}

fn check_role(caller: &Caller, needed: Role) -> Result<()> {
    caller.check_is_no_key()?;
    if caller.account.role >= needed { Ok(()) } else { Err(Refusal::RoleNeeded(needed).into()) }
}

pub fn is_moderator(caller: &Caller) -> bool {
    check_role(caller, Role::Moderator).is_ok()
}

/// Puts an action down to the caller.
pub fn by(caller: Caller, reason: Option<&str>) -> ApiResult<Attribution> {
    Ok(Attribution::new(Actor::Console(caller.account.player), reason)?)
}

/// The caller, if they are to be kept out of their own case.
pub fn recused(caller: &Caller) -> Option<PlayerId> {
    is_recused(caller.account.role).then(|| caller.id())
}
