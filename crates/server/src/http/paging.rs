//! `?limit=` and `?cursor=`. A cursor is the sort key of a page's last row, so deep pages cost no more.

use axum::{extract::FromRequestParts, http::request::Parts};
use deepsix_protocol::{ErrorCode, Fault};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use utoipa::{
    IntoParams,
    openapi::{ObjectBuilder, Type},
};

use super::{
    Front,
    extract::Query,
    problem::{Answer, Refused},
};

const DEFAULT_LIMIT: u32 = 50;
const MOST: u32 = 100;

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

#[derive(Clone, Copy)]
pub struct Page<Key> {
    limit: u32,
    pub after: Option<Key>,
}

impl<Key: DeserializeOwned> FromRequestParts<Front> for Page<Key> {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, front: &Front) -> Answer<Self> {
        let Query(PageQuery { limit, cursor }) = Query::from_request_parts(parts, front).await?;
        let bad = |why: &str| Refused(Fault::new(ErrorCode::BadRequest, why));
        let limit = match limit.as_deref().map(str::parse::<u32>) {
            None => DEFAULT_LIMIT,
            Some(Ok(limit)) => limit.clamp(1, MOST),
            Some(Err(error)) if *error.kind() == std::num::IntErrorKind::PosOverflow => MOST,
            Some(Err(_)) => return Err(bad("`limit` must be a whole number")),
        };
        let read = |cursor: String| postcard::from_bytes(&hex::decode(cursor).ok()?).ok();
        let after = cursor
            .filter(|cursor| !cursor.is_empty())
            .map(|cursor| read(cursor).ok_or_else(|| bad("`cursor` is not the `next` of a page of this list")));
        Ok(Page { limit, after: after.transpose()? })
    }
}

impl<Key: Serialize> Page<Key> {
    /// How many rows to fetch: one more than fits shows whether there is a next page.
    pub fn fetch(&self) -> u32 {
        self.limit + 1
    }

    /// The page's rows, and the cursor of the next.
    pub fn cut<Row>(&self, mut rows: Vec<Row>, key: impl Fn(&Row) -> Key) -> (Vec<Row>, Option<String>) {
        let has_more = rows.len() > self.limit as usize;
        rows.truncate(self.limit as usize);
        let next = rows.last().filter(|_| has_more).and_then(|last| postcard::to_stdvec(&key(last)).ok());
        (rows, next.map(hex::encode))
    }
}

/// Numbers the rows on from the last rank of the page before.
pub fn ranked<Row>(above: Option<u32>, rows: Vec<Row>) -> Vec<(u32, Row)> {
    (1..).map(|place| above.unwrap_or(0).saturating_add(place)).zip(rows).collect()
}
