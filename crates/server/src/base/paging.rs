//! Pages of a list. A cursor is the sort key of a page's last row, so deep pages cost no more.

use std::num::IntErrorKind;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::Refusal;

const DEFAULT_LIMIT: u32 = 50;
const MOST: u32 = 100;

#[derive(Clone, Copy)]
pub struct Page<Key> {
    limit: u32,
    pub after: Option<Key>,
}

/// The cursor of a board.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Placed<Key> {
    /// How many rows there are, down to this one.
    place: u32,
    key: Key,
    /// How many of those above share its rank. The release's cursors lack this, so a last zero is never written.
    tied_above: u32,
}

impl<Key: Serialize + DeserializeOwned> Page<Key> {
    /// The first page, as long as any can be.
    pub const LONGEST: Self = Page { limit: MOST, after: None };

    /// From `?limit=` and `?cursor=`.
    pub fn parse(limit: Option<&str>, cursor: Option<&str>) -> Result<Self, Refusal> {
        let limit = match limit.map(str::parse::<u32>) {
            None => DEFAULT_LIMIT,
            Some(Ok(limit)) => limit.clamp(1, MOST),
            Some(Err(error)) if *error.kind() == IntErrorKind::PosOverflow => MOST,
            Some(Err(_)) => return Err(Refusal::BadLimit),
        };
        let read = |cursor| postcard::from_bytes(&[hex::decode(cursor).ok()?, vec![0]].concat()).ok();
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
        let mut next = rows.last().filter(|_| has_more).and_then(|last| postcard::to_stdvec(&key(last)).ok());
        next.iter_mut().for_each(|bytes| _ = bytes.pop_if(|byte| *byte == 0));
        (rows, next.map(hex::encode))
    }
}

impl<Key: Copy + Serialize + DeserializeOwned> Page<Placed<Key>> {
    /// Where the last row of the page before sorts.
    pub fn after_key(&self) -> Option<Key> {
        self.after.map(|placed| placed.key)
    }

    /// As [`cut`](Self::cut), with each row's rank. Rows whose keys have the same `result` share one: 1, 1, 3.
    pub fn rank<Row, Result: PartialEq>(
        &self,
        rows: Vec<Row>,
        key: impl Fn(&Row) -> Key,
        result: impl Fn(Key) -> Result,
    ) -> (Vec<(u32, Row)>, Option<String>) {
        let mut above = self.after;
        let place = |row: Row| {
            let key = key(&row);
            let tied_with = above.filter(|above| result(above.key) == result(key));
            let place = above.map_or(1, |above| above.place.saturating_add(1));
            let tied_above = tied_with.map_or(0, |above| above.tied_above.saturating_add(1));
            (*above.insert(Placed { place, key, tied_above }), row)
        };
        let (rows, next) = self.cut(rows.into_iter().map(place).collect(), |(placed, _)| *placed);
        (rows.into_iter().map(|(placed, row)| (placed.place.saturating_sub(placed.tied_above), row)).collect(), next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_results_share_a_rank_however_the_pages_fall() {
        let board: Vec<(u8, u8)> = [0, 0, 1, 2, 2, 2, 2, 5].into_iter().zip(0..).collect();
        for limit in 1..=9 {
            let mut ranks = Vec::new();
            let mut cursor = Some(String::new());
            while let Some(text) = cursor {
                let page = Page::parse(Some(&limit.to_string()), Some(&text)).unwrap();
                let rest = board.iter().copied().filter(|&row| Some(row) > page.after_key());
                let (rows, next) = page.rank(rest.take(page.fetch() as usize).collect(), |row| *row, |key| key.0);
                ranks.extend(rows.into_iter().map(|(rank, _)| rank));
                cursor = next;
            }
            assert_eq!(ranks, [1, 1, 3, 4, 4, 4, 4, 8], "{limit} to a page");
        }
    }
}
