//! What handlers take. Each fails with the protocol's own error.

use std::sync::Arc;

use axum::{
    extract::{FromRequest, FromRequestParts, OptionalFromRequestParts, Request},
    http::{header, request::Parts},
};
use deepsix_protocol::{ErrorCode, Fault, MAX_MESSAGE_BYTES, PlayerId, parse_body};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::{
    Front, Service,
    problem::{Answer, Refused},
};
use crate::{
    accounts::tokens::{Caller, authenticate, hash_token, unauthorized},
    node::Node,
};

/// How much of an oversized body is read and thrown away, so that its sender gets the answer and not a reset.
const MOST_BYTES_DISCARDED: usize = 4 << 20;

pub struct Serving(pub Arc<Node>);

impl FromRequestParts<Front> for Serving {
    type Rejection = Refused;

    async fn from_request_parts(_: &mut Parts, front: &Front) -> Answer<Self> {
        // A request that beats start-up waits for it, even through the lease of a server that has just crashed.
        let (timing, mut service) = (&front.app.settings.timing, front.service.clone());
        let _ = timeout(
            timing.lease.0 + timing.outage.0,
            service.wait_for(|service| !matches!(service, Service::Starting)),
        )
        .await;
        front.node().map(Serving)
    }
}

impl OptionalFromRequestParts<Front> for Caller {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, front: &Front) -> Answer<Option<Self>> {
        let Some(value) = parts.headers.get(header::AUTHORIZATION) else {
            return Ok(None);
        };
        let bearer = value
            .to_str()
            .ok()
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let token = hash_token(bearer.ok_or_else(unauthorized)?.1.trim());
        let Serving(node) = Serving::from_request_parts(parts, front).await?;
        Ok(Some(authenticate(&node, token).await?))
    }
}

impl FromRequestParts<Front> for Caller {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, front: &Front) -> Answer<Self> {
        Ok(Option::from_request_parts(parts, front).await?.ok_or_else(unauthorized)?)
    }
}

impl Caller {
    pub fn id(&self) -> PlayerId {
        self.account.player.id
    }
}

/// A JSON body, whatever its `Content-Type` says.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Front> for Body<T> {
    type Rejection = Refused;

    async fn from_request(request: Request, front: &Front) -> Answer<Self> {
        let (mut chunks, mut bytes, mut size) = (request.into_body().into_data_stream(), Vec::new(), 0);
        let read = async {
            while size <= MOST_BYTES_DISCARDED
                && let Some(chunk) = chunks.next().await
            {
                let chunk = chunk.ok()?;
                size += chunk.len();
                bytes.extend_from_slice(if size <= MAX_MESSAGE_BYTES { &chunk } else { &[] });
            }
            Some(())
        };
        match timeout(front.app.settings.limits.request_timeout.0, read).await {
            _ if size > MAX_MESSAGE_BYTES => Err(Fault::new(ErrorCode::TooLarge, "the body is over 16 KiB").into()),
            Ok(Some(())) => Ok(Body(parse_body(&bytes)?)),
            _ => Err(Fault::new(ErrorCode::BadRequest, "the body broke off or came too slowly").into()),
        }
    }
}

/// Parts of the path. One that can't be read names nothing.
pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<Front> for Path<T> {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, front: &Front) -> Answer<Self> {
        match <axum::extract::Path<T> as FromRequestParts<Front>>::from_request_parts(parts, front).await {
            Ok(path) => Ok(Path(path.0)),
            Err(rejection) => Err(Fault::new(ErrorCode::NotFound, rejection.body_text()).into()),
        }
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<Front> for Query<T> {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, _: &Front) -> Answer<Self> {
        match axum::extract::Query::try_from_uri(&parts.uri) {
            Ok(query) => Ok(Query(query.0)),
            Err(rejection) => Err(Fault::new(ErrorCode::BadRequest, rejection.body_text()).into()),
        }
    }
}
