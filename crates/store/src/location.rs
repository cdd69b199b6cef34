//! What a database URL names.

use std::{fmt, path::PathBuf, str::FromStr, sync::Arc};

use crate::Postgres;

/// Where the data is. `Display` leaves the password out.
#[derive(Clone)]
pub enum Location {
    Postgres(Arc<Postgres>),
    Sqlite(PathBuf),
}

impl FromStr for Location {
    type Err = String;

    fn from_str(url: &str) -> Result<Location, String> {
        match url.split_once(':') {
            Some(("sqlite", rest)) => {
                let path = rest.strip_prefix("//").unwrap_or(rest).split('?').next().unwrap_or_default();
                match path {
                    "" | ":memory:" => Err("a SQLite URL must name a file, as in sqlite://deepsix.db".into()),
                    path => Ok(Location::Sqlite(path.into())),
                }
            }
            Some(("postgres" | "postgresql", _)) => Ok(Location::Postgres(Arc::new(url.parse()?))),
            _ => Err("a database URL must start with postgres:// or sqlite://".into()),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Location::Sqlite(path) => {
                write!(f, "the SQLite file {}", std::path::absolute(path).as_ref().unwrap_or(path).display())
            }
            Location::Postgres(postgres) => postgres.fmt(f),
        }
    }
}
