use chrono::{DateTime, Utc};
use deepsix_protocol::{MatchId, PlayerId, UnixMs};
use deepsix_rules::Seat;
use sqlx::{Decode, Postgres, Row as _, Sqlite, Type, ValueRef, postgres::PgRow, sqlite::SqliteRow};
use uuid::Uuid;

use super::Time;
use crate::{Error, NodeId, Result};

/// A result row of either driver, read from left to right.
pub(crate) struct Row {
    columns: Columns,
    index: usize,
}

enum Columns {
    Postgres(PgRow),
    Sqlite(SqliteRow),
}

impl From<PgRow> for Row {
    fn from(row: PgRow) -> Row {
        Row { columns: Columns::Postgres(row), index: 0 }
    }
}

impl From<SqliteRow> for Row {
    fn from(row: SqliteRow) -> Row {
        Row { columns: Columns::Sqlite(row), index: 0 }
    }
}

impl Row {
    pub fn next<T: Column>(&mut self) -> Result<T> {
        let value = T::read(self);
        self.index += 1;
        value
    }

    pub fn next_time(&mut self) -> Result<UnixMs> {
        Ok(self.next::<Time>()?.0)
    }

    pub fn next_optional_time(&mut self) -> Result<Option<UnixMs>> {
        Ok(self.next::<Option<Time>>()?.map(|time| time.0))
    }

    fn native<T>(&self) -> Result<T>
    where
        T: for<'r> Decode<'r, Postgres> + Type<Postgres> + for<'r> Decode<'r, Sqlite> + Type<Sqlite>,
    {
        Ok(match &self.columns {
            Columns::Postgres(row) => row.try_get(self.index)?,
            Columns::Sqlite(row) => row.try_get(self.index)?,
        })
    }
}

pub(crate) trait Column: Sized {
    fn read(row: &Row) -> Result<Self>;
}

macro_rules! columns {
    ($($type:ty: $native:ty => $convert:expr,)*) => {$(
        impl Column for $type {
            fn read(row: &Row) -> Result<Self> {
                let converted: Option<Self> = Some(row.native::<$native>()?).and_then($convert);
                converted.ok_or_else(|| Error::Corrupt(concat!("not a ", stringify!($type)).into()))
            }
        }
    )*};
}

columns! {
    i64: i64 => Some,
    f64: f64 => Some,
    bool: bool => Some,
    String: String => Some,
    Vec<u8>: Vec<u8> => Some,
    Uuid: Uuid => Some,
    u32: i64 => |number| number.try_into().ok(),
    Seat: i64 => |number| u8::try_from(number).ok()?.try_into().ok(),
    [u8; 32]: Vec<u8> => |bytes| bytes.try_into().ok(),
    PlayerId: Uuid => |id| Some(PlayerId(id)),
    MatchId: Uuid => |id| Some(MatchId(id)),
    NodeId: Uuid => |id| Some(NodeId(id)),
}

impl Column for Time {
    fn read(row: &Row) -> Result<Time> {
        Ok(Time(match row.columns {
            Columns::Postgres(_) => row.native::<DateTime<Utc>>()?.timestamp_millis(),
            Columns::Sqlite(_) => row.native()?,
        }))
    }
}

impl<T: Column> Column for Option<T> {
    fn read(row: &Row) -> Result<Option<T>> {
        let is_null = match &row.columns {
            Columns::Postgres(columns) => columns.try_get_raw(row.index)?.is_null(),
            Columns::Sqlite(columns) => columns.try_get_raw(row.index)?.is_null(),
        };
        if is_null { Ok(None) } else { T::read(row).map(Some) }
    }
}
