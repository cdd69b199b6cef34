use axum::{
    Json,
    extract::FromRequestParts,
    http::request::Parts,
    response::{IntoResponse, Response},
};
use deepsix_protocol::Fault;
use serde::Serialize;

use super::{
    HttpState,
    problem::{ApiError, ApiResult},
};
use crate::base::{
    Reads, Result,
    limits::{Address, Share},
};

/// The client of a route that only reads, and whose cost depends on what is asked for.
pub struct Reader {
    pub reads: Reads,
    pub share: Share,
}

impl FromRequestParts<HttpState> for Reader {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &HttpState) -> ApiResult<Self> {
        let share = parts.extensions.get::<Address>().map_or(Share::SERVER, Share::of);
        Ok(Reader { reads: state.services_once_started().await?.reads.clone(), share })
    }
}

impl Reader {
    /// Answers with what a read of up to that many rows gives.
    pub async fn json<T: Serialize, E: Into<Fault>>(
        self,
        rows: u32,
        read: impl Future<Output = Result<T, E>> + Send + 'static,
    ) -> ApiResult<Response> {
        Ok(self.reads.run(self.share, rows, async { Ok(Json(read.await.map_err(E::into)?).into_response()) }).await?)
    }
}
