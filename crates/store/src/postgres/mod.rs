//! The one way to connect to Postgres.

mod parameters;
mod schema;
mod search;
mod tls;

use std::{
    fmt,
    str::FromStr,
    time::{Duration, Instant},
};

use parameters::Parameters;
use parking_lot::Mutex;
pub(crate) use schema::migrate;
use sqlx::{ConnectOptions, Connection as _, PgConnection, Row as _, postgres::PgConnectOptions};
use tls::Tls;

use crate::OpenError;

/// Row locks order our writers, and a stricter level would fail them where they should wait. PgBouncer would refuse
/// it as a start-up parameter. Neither statement takes a snapshot, which a standby refuses under `serializable`.
const GREETING: &str = "SET default_transaction_isolation = 'read committed'; SHOW transaction_read_only";

/// A Postgres database, on one host or on whichever of several can write. `Display` leaves every secret out.
pub struct Postgres {
    hosts: Vec<PgConnectOptions>,
    /// What the URL asks for in vain.
    warnings: Vec<String>,
    /// What was read as the hosts and the database may be pieces of a password.
    is_ambiguous: bool,
    current: Mutex<Current>,
}

#[derive(Default)]
struct Current {
    /// Tried first, so that an old primary that comes back is left alone.
    host: usize,
    since: Option<Instant>,
}

/// Reads the `PG…` variables and the certificates' files too.
impl FromStr for Postgres {
    type Err = String;

    fn from_str(url: &str) -> Result<Postgres, String> {
        let parameters = Parameters::read(url, |name| std::env::var(name).ok())?;
        let tls = Tls::new(&parameters)?;
        // Floats travel in binary, so they need no `extra_float_digits`, which PgBouncer refuses.
        let adjust = |host| tls.apply(host).extra_float_digits(None).disable_statement_logging();
        Ok(Postgres {
            hosts: parameters.hosts()?.into_iter().map(adjust).collect(),
            warnings: parameters.warnings.into_iter().chain(tls.warning).collect(),
            is_ambiguous: parameters.is_ambiguous,
            current: Mutex::default(),
        })
    }
}

impl Postgres {
    /// A connection to a host that can write.
    pub(crate) async fn connect(&self, limit: Duration) -> Result<PgConnection, OpenError> {
        let first = self.current.lock().host;
        let found = search::first_to_serve(self.hosts.len(), first, limit, |host| connect_to(&self.hosts[host])).await;
        let (host, connection) = found.map_err(|failures| self.verdict(failures))?;
        let mut current = self.current.lock();
        if current.host != host {
            let (new, old) = (self.address(host), self.address(current.host));
            tracing::warn!("now using Postgres at {new}, since {old} is down, slow or read-only");
            *current = Current { host, since: Some(Instant::now()) };
        }
        Ok(connection)
    }

    /// Whether a connection is from before a change of host. The old one may be deposed, and still answer.
    pub(crate) fn is_retired(&self, opened_at: Instant) -> bool {
        self.current.lock().since.is_some_and(|since| opened_at < since)
    }

    pub(crate) fn log_warnings(&self) {
        self.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    }

    /// Waiting won't mend a refusal, so one makes the failure final, though the other hosts may only be down.
    fn verdict(&self, failures: Vec<OpenError>) -> OpenError {
        let is_final = failures.iter().any(|failure| matches!(failure, OpenError::Unusable(_)));
        let describe = |(host, failure): (usize, &OpenError)| match self.hosts.len() {
            1 => failure.to_string(),
            _ => format!("{}: {failure}", self.address(host)),
        };
        let causes = failures.iter().enumerate().map(describe).collect::<Vec<_>>().join("; ");
        if is_final { OpenError::Unusable(causes) } else { OpenError::NotUp(causes) }
    }

    fn address(&self, host: usize) -> String {
        let options = &self.hosts[host];
        let (name, port) = (options.get_host(), options.get_port());
        match options.get_socket() {
            _ if self.is_ambiguous => "***".into(),
            Some(folder) => format!("{}:{port}", folder.display()),
            None if name.contains(':') && !name.starts_with('[') => format!("[{name}]:{port}"),
            None => format!("{name}:{port}"),
        }
    }
}

impl fmt::Display for Postgres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(first) = self.hosts.first().filter(|_| !self.is_ambiguous) else {
            return f.write_str("the Postgres database whose URL has an `@` after its host");
        };
        let name = first.get_database().unwrap_or(first.get_username());
        let addresses: Vec<_> = (0..self.hosts.len()).map(|host| self.address(host)).collect();
        write!(f, "the Postgres database {name} at {}", addresses.join(","))
    }
}

async fn connect_to(host: &PgConnectOptions) -> Result<PgConnection, OpenError> {
    let mut connection = host.connect().await.map_err(tls::explain)?;
    for row in sqlx::raw_sql(GREETING).fetch_all(&mut connection).await? {
        if row.try_get::<&str, _>(0)? == "on" {
            connection.close().await?;
            return Err(OpenError::NotUp("it is read-only".into()));
        }
    }
    Ok(connection)
}
