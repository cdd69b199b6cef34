//! Pages of a list. A cursor is the sort key of a page's last row, so deep pages cost no more.

use std::num::IntErrorKind;

use serde::{Serialize, de::DeserializeOwned};

use super::Refusal;

const DEFAULT_LIMIT: u32 = 50;
const MOST: u32 = 100;

#[derive(Clone, Copy)]
pub struct Page<Key> {
    limit: u32,
    pub after: Option<Key>,
}

impl<Key: Serialize + DeserializeOwned> Page<Key> {
    /// From `?limit=` and `?cursor=`.
    pub fn parse(limit: Option<&str>, cursor: Option<&str>) -> Result<Self, Refusal> {
        let limit = match limit.map(str::parse::<u32>) {
            None => DEFAULT_LIMIT,
            Some(Ok(limit)) => limit.clamp(1, MOST),
            Some(Err(error)) if *error.kind() == IntErrorKind::PosOverflow => MOST,
            Some(Err(_)) => return Err(Refusal::BadLimit),
        };
        let read = |cursor| postcard::from_bytes(&hex::decode(cursor).ok()?).ok();
        let after = cursor.filter(|cursor| !cursor.is_empty()).map(|cursor| read(cursor).ok_or(Refusal::BadCursor));
        Ok(Page { limit, after: after.transpose()? })
    }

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
