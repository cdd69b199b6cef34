//! What handlers take. Each fails with the protocol's own error.

use std::sync::Arc;

use axum::{
    body::HttpBody,
    extract::{FromRef, FromRequest, FromRequestParts, OptionalFromRequestParts, Request},
    http::{header, request::Parts},
};
use deepsix_protocol::{ErrorCode, MAX_MESSAGE_BYTES, Player, parse_body};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::{
    HttpState,
    problem::{ApiError, ApiResult},
};
use crate::{
    accounts::{Accounts, Caller, Profiles, hash_token},
    api::Services,
    base::Refusal,
    contests::Contests,
    lobby::{Layouts, Lobby, Overview},
    matches::Matches,
    moderation::Moderation,
};

/// The one part that a handler calls, from the node that is serving now.
pub struct Part<T>(pub T);

macro_rules! parts {
    ($($field:ident: $type:ty),*) => {$(
        impl FromRef<Services> for $type {
            fn from_ref(services: &Services) -> $type {
                services.$field.clone()
            }
        }
    )*};
}

parts! {
    accounts: Accounts,
    profiles: Profiles,
    layouts: Layouts,
    lobby: Lobby,
    overview: Overview,
    matches: Arc<Matches>,
    contests: Contests,
    moderation: Moderation
}

impl<T: FromRef<Services>> FromRequestParts<HttpState> for Part<T> {
    type Rejection = ApiError;

    async fn from_request_parts(_: &mut Parts, state: &HttpState) -> ApiResult<Self> {
        Ok(Part(T::from_ref(&*state.services_once_started().await?)))
    }
}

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

/// The caller of a route that must also answer to a bad token, as it did before it read any.
pub struct Onlooker(pub Option<Player>);

impl FromRequestParts<HttpState> for Onlooker {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &HttpState) -> ApiResult<Self> {
        match Option::<Caller>::from_request_parts(parts, state).await {
            Err(error) if error.0.code == ErrorCode::Unavailable => Err(error),
            caller => Ok(Onlooker(caller.ok().flatten().map(|caller| caller.account.player))),
        }
    }
}

/// Refuses a body whose declared length is too great, without waiting for any of it.
pub async fn check_length(request: Request) -> ApiResult<Request> {
    let is_too_long = request.body().size_hint().lower() > MAX_MESSAGE_BYTES as u64;
    if is_too_long { Err(Refusal::BodyTooLarge.into()) } else { Ok(request) }
}

/// A JSON body, whatever its `Content-Type` says.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<HttpState> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &HttpState) -> ApiResult<Self> {
        let mut chunks = request.into_body().into_data_stream();
        let read = async {
            let mut bytes = Vec::new();
            while let Some(chunk) = chunks.next().await {
                let chunk = chunk.map_err(|_| Refusal::BodyIncomplete)?;
                if bytes.len() + chunk.len() > MAX_MESSAGE_BYTES {
                    return Err(Refusal::BodyTooLarge);
                }
                bytes.extend_from_slice(&chunk);
            }
            Ok(bytes)
        };
        let bytes = timeout(state.admission.limits.request_timeout.0, read).await;
        Ok(Body(parse_body(&bytes.unwrap_or(Err(Refusal::BodyIncomplete))?)?))
    }
}

/// Parts of the path. One that can't be read names nothing.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<HttpState> for Path<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &HttpState) -> ApiResult<Self> {
        match <axum::extract::Path<T> as FromRequestParts<HttpState>>::from_request_parts(parts, state).await {
            Ok(path) => Ok(Path(path.0)),
            Err(rejection) => Err(Refusal::BadPath(rejection.body_text()).into()),
        }
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<HttpState> for Query<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &HttpState) -> ApiResult<Self> {
        match axum::extract::Query::try_from_uri(&parts.uri) {
            Ok(query) => Ok(Query(query.0)),
            Err(rejection) => Err(Refusal::BadQuery(rejection.body_text()).into()),
        }
    }
}
