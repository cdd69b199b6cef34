//! `?limit=` and `?cursor=`.

use axum::{extract::FromRequestParts, http::request::Parts};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use utoipa::{
    IntoParams,
    openapi::{ObjectBuilder, Type},
};

use super::{
    HttpState,
    extract::Query,
    problem::{ApiError, ApiResult},
};
use crate::base::paging::Page;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    #[param(schema_with = any_whole_number, required = false)]
    limit: Option<String>,
    /// The `next` of the page before.
    cursor: Option<String>,
}

/// No `format`, which would promise that a huge limit is refused.
fn any_whole_number() -> ObjectBuilder {
    ObjectBuilder::new()
        .schema_type(Type::Integer)
        .minimum(Some(0))
        .description(Some("50 if left out, and clamped to 1–100."))
}

impl<Key: Serialize + DeserializeOwned> FromRequestParts<HttpState> for Page<Key> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &HttpState) -> ApiResult<Self> {
        let Query(PageQuery { limit, cursor }) = Query::from_request_parts(parts, state).await?;
        Ok(Page::parse(limit.as_deref(), cursor.as_deref())?)
    }
}
