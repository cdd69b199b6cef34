use chrono::{DateTime, Utc};
use deepsix_protocol::{MatchId, PlayerId, TournamentId, UnixMs};
use deepsix_rules::Seat;
use sqlx::{Arguments, Sqlite, postgres::PgArguments, sqlite::SqliteArguments};
use uuid::Uuid;

use crate::{NodeId, TokenHash};

type SqliteQuery<'q> = sqlx::query::Query<'q, Sqlite, SqliteArguments>;

/// A `timestamptz` on Postgres, and Unix milliseconds on SQLite.
#[derive(Clone, Copy)]
pub(crate) struct Time(pub UnixMs);

impl Time {
    /// Clamped, since a cursor or a very long setting can name any moment.
    pub fn to_postgres(self) -> DateTime<Utc> {
        const YEAR_9999: UnixMs = 253_370_764_800_000;
        DateTime::from_timestamp_millis(self.0.clamp(0, YEAR_9999)).unwrap_or_default()
    }
}

/// A statement's argument. Postgres needs a type even for NULL.
#[derive(Clone)]
pub(crate) enum Value<'a> {
    Integer(Option<i64>),
    Real(Option<f64>),
    Flag(Option<bool>),
    Text(Option<&'a str>),
    Bytes(Option<&'a [u8]>),
    Id(Option<Uuid>),
    Time(Option<Time>),
    /// For [`Dialect::in_list`](super::Dialect::in_list).
    Ids(Vec<Uuid>),
    /// For [`Dialect::in_list`](super::Dialect::in_list).
    Hashes(Vec<&'a [u8]>),
}

macro_rules! args {
    ($($value:expr),* $(,)?) => { &[$($crate::sql::Value::from($value)),*] };
}
pub(crate) use args;

macro_rules! values {
    ($($type:ty => $variant:ident by $convert:expr,)*) => {$(
        impl<'a> From<Option<$type>> for Value<'a> {
            fn from(value: Option<$type>) -> Self {
                Value::$variant(value.map($convert))
            }
        }

        impl<'a> From<$type> for Value<'a> {
            fn from(value: $type) -> Self {
                Some(value).into()
            }
        }
    )*};
}

values! {
    i64 => Integer by Into::into,
    u32 => Integer by Into::into,
    u8 => Integer by Into::into,
    Seat => Integer by |seat| u8::from(seat).into(),
    f64 => Real by Into::into,
    bool => Flag by Into::into,
    &'a str => Text by Into::into,
    &'a [u8] => Bytes by Into::into,
    Uuid => Id by Into::into,
    PlayerId => Id by |id| id.0,
    MatchId => Id by |id| id.0,
    TournamentId => Id by |id| id.0,
    NodeId => Id by |id| id.0,
    Time => Time by Into::into,
}

impl<'a> Value<'a> {
    pub fn players(ids: &[PlayerId]) -> Self {
        Value::Ids(ids.iter().map(|id| id.0).collect())
    }

    pub fn matches(ids: &[MatchId]) -> Self {
        Value::Ids(ids.iter().map(|id| id.0).collect())
    }

    pub fn hashes(hashes: &'a [TokenHash]) -> Self {
        Value::Hashes(hashes.iter().map(|hash| &hash[..]).collect())
    }

    pub fn for_postgres(values: &[Self]) -> sqlx::Result<PgArguments> {
        let mut arguments = PgArguments::default();
        values.iter().try_for_each(|value| value.add_to(&mut arguments)).map(|()| arguments)
    }

    fn add_to(&self, arguments: &mut PgArguments) -> sqlx::Result<()> {
        match self {
            Value::Integer(value) => arguments.add(value),
            Value::Real(value) => arguments.add(value),
            Value::Flag(value) => arguments.add(value),
            Value::Text(value) => arguments.add(value),
            Value::Bytes(value) => arguments.add(value),
            Value::Id(value) => arguments.add(value),
            Value::Time(value) => arguments.add(value.map(Time::to_postgres)),
            Value::Ids(values) => arguments.add(values),
            Value::Hashes(values) => arguments.add(values),
        }
        .map_err(sqlx::Error::Encode)
    }

    pub fn bind_sqlite<'q>(query: SqliteQuery<'q>, value: &Self) -> SqliteQuery<'q> {
        match value {
            Value::Integer(value) => query.bind(value),
            Value::Real(value) => query.bind(value),
            Value::Flag(value) => query.bind(value),
            Value::Text(value) => query.bind(value),
            Value::Bytes(value) => query.bind(value),
            Value::Id(value) => query.bind(value),
            Value::Time(value) => query.bind(value.map(|time| time.0)),
            Value::Ids(values) => query.bind(hex_list(values)),
            Value::Hashes(values) => query.bind(hex_list(values)),
        }
    }
}

fn hex_list(values: &[impl AsRef<[u8]>]) -> String {
    serde_json::Value::from_iter(values.iter().map(hex::encode)).to_string()
}
