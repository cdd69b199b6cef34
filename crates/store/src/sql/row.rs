use chrono::{DateTime, Utc};
use deepsix_protocol::{
    ChallengeId, CredentialId, EntrantStatus, FlowPurpose, LogAction, LogSource, MatchId, PlayerId, ReportId,
    ReportOutcome, ReportReason, Role, TournamentFormat, TournamentId, TournamentState, UnixMs,
};
use deepsix_referee::tournament::GameResult;
use deepsix_rules::Seat;
use sqlx::{Decode, Postgres, Row as _, Sqlite, Type, ValueRef, postgres::PgRow, sqlite::SqliteRow};
use uuid::Uuid;

use super::Time;
use crate::{Error, NodeId, Result};

/// A result row of either driver, read by its columns' names.
pub(crate) enum Row {
    Postgres(PgRow),
    Sqlite(SqliteRow),
}

pub(crate) trait FromRow: Sized {
    fn from_row(row: &Row) -> Result<Self>;
}

impl FromRow for () {
    fn from_row(_: &Row) -> Result<()> {
        Ok(())
    }
}

impl From<PgRow> for Row {
    fn from(row: PgRow) -> Row {
        Row::Postgres(row)
    }
}

impl From<SqliteRow> for Row {
    fn from(row: SqliteRow) -> Row {
        Row::Sqlite(row)
    }
}

impl Row {
    pub fn get<T: Column>(&self, name: &str) -> Result<T> {
        T::read(self, name)
    }

    pub fn time(&self, name: &str) -> Result<UnixMs> {
        Ok(self.get::<Time>(name)?.0)
    }

    pub fn optional_time(&self, name: &str) -> Result<Option<UnixMs>> {
        Ok(self.get::<Option<Time>>(name)?.map(|time| time.0))
    }

    pub fn is_null(&self, name: &str) -> Result<bool> {
        Ok(match self {
            Row::Postgres(row) => row.try_get_raw(name)?.is_null(),
            Row::Sqlite(row) => row.try_get_raw(name)?.is_null(),
        })
    }

    fn native<T>(&self, name: &str) -> Result<T>
    where
        T: for<'r> Decode<'r, Postgres> + Type<Postgres> + for<'r> Decode<'r, Sqlite> + Type<Sqlite>,
    {
        Ok(match self {
            Row::Postgres(row) => row.try_get(name)?,
            Row::Sqlite(row) => row.try_get(name)?,
        })
    }
}

pub(crate) trait Column: Sized {
    fn read(row: &Row, name: &str) -> Result<Self>;
}

macro_rules! columns {
    ($($type:ty: $native:ty => $convert:expr,)*) => {$(
        impl Column for $type {
            fn read(row: &Row, name: &str) -> Result<Self> {
                let converted: Option<Self> = Some(row.native::<$native>(name)?).and_then($convert);
                converted.ok_or_else(|| Error::Corrupt(format!("`{name}` is not a {}", stringify!($type))))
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
    u8: i64 => |number| number.try_into().ok(),
    Seat: i64 => |number| u8::try_from(number).ok()?.try_into().ok(),
    [u8; 32]: Vec<u8> => |bytes| bytes.try_into().ok(),
    PlayerId: Uuid => |id| Some(PlayerId(id)),
    MatchId: Uuid => |id| Some(MatchId(id)),
    ChallengeId: Uuid => |id| Some(ChallengeId(id)),
    NodeId: Uuid => |id| Some(NodeId(id)),
    CredentialId: Uuid => |id| Some(CredentialId(id)),
    ReportId: Uuid => |id| Some(ReportId(id)),
    TournamentId: Uuid => |id| Some(TournamentId(id)),
    EntrantStatus: String => |word| EntrantStatus::from_name(&word),
    GameResult: String => |word| GameResult::from_name(&word),
    TournamentFormat: String => |word| TournamentFormat::from_name(&word),
    TournamentState: String => |word| TournamentState::from_name(&word),
    FlowPurpose: String => |word| FlowPurpose::from_name(&word),
    LogAction: String => |word| LogAction::from_name(&word),
    LogSource: String => |word| LogSource::from_name(&word),
    ReportOutcome: String => |word| ReportOutcome::from_name(&word),
    ReportReason: String => |word| ReportReason::from_name(&word),
    Role: String => |word| Role::from_name(&word),
}

impl Column for Time {
    fn read(row: &Row, name: &str) -> Result<Time> {
        Ok(Time(match row {
            Row::Postgres(_) => row.native::<DateTime<Utc>>(name)?.timestamp_millis(),
            Row::Sqlite(_) => row.native(name)?,
        }))
    }
}

impl<T: Column> Column for Option<T> {
    fn read(row: &Row, name: &str) -> Result<Option<T>> {
        if row.is_null(name)? { Ok(None) } else { T::read(row, name).map(Some) }
    }
}
