//! What handlers take. Each fails with the protocol's own error.

use std::sync::Arc;

use axum::{
    body::HttpBody,
    extract::{FromRef, FromRequest, FromRequestParts, Request},
    http::request::Parts,
};
use deepsix_protocol::{MAX_MESSAGE_BYTES, parse_body};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::{
    HttpState,
    problem::{ApiError, ApiResult},
};
use crate::{
    accounts::{Accounts, Archive, Profiles},
    api::Services,
    base::{Reads, Refusal},
    bus::Bus,
    contests::{Contests, tournaments::Tournaments},
    lobby::{Layouts, Lobby, Overview},
    matches::Matches,
    moderation::Moderation,
    reviews::Reviews,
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
    archive: Archive,
    reviews: Reviews,
    layouts: Layouts,
    lobby: Lobby,
    overview: Overview,
    matches: Arc<Matches>,
    contests: Contests,
    tournaments: Tournaments,
    moderation: Moderation,
    reads: Reads,
    bus: Bus
}

impl<T: FromRef<Services>> FromRequestParts<HttpState> for Part<T> {
    type Rejection = ApiError;

    async fn from_request_parts(_: &mut Parts, state: &HttpState) -> ApiResult<Self> {
        Ok(Part(T::from_ref(&*state.services_once_started().await?)))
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
