use std::io::{IsTerminal, stderr};

use deepsix_server::settings::{Log, LogFormat, Secret};
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

/// Libraries say little unless they are named: at `debug` and below they print frames, which hold tokens and layouts.
pub fn log_filter(log: &Log) -> Result<EnvFilter, String> {
    let mut directives = Vec::new();
    for part in log.level.split(',').map(str::trim) {
        let (module, level) = part.rsplit_once('=').map_or((None, part), |(module, level)| (Some(module), level));
        let level: LevelFilter = level.parse().ok().filter(|_| !level.is_empty()).ok_or_else(|| {
            let shown = if level.contains("://") { Secret::new(level).to_string() } else { level.into() };
            format!("`log.level`: {shown:?} is not off, error, warn, info, debug or trace")
        })?;
        directives.push(match module {
            Some(module) => format!("{module}={level}"),
            None => format!("{},deepsix={level}", level.min(LevelFilter::WARN)),
        });
    }
    // It would print a malformed line of the password file.
    directives.push("sqlx_postgres::options::pgpass=error".into());
    EnvFilter::builder().parse(directives.join(",")).map_err(|error| format!("`log.level`: {error}"))
}

pub fn start_logging(log: &Log) -> anyhow::Result<()> {
    let filter = log_filter(log).map_err(anyhow::Error::msg)?;
    // Reporting a failed write would panic where nobody reads the log any more.
    let logger = tracing_subscriber::fmt().with_env_filter(filter).log_internal_errors(false).with_writer(stderr);
    let started = match log.format {
        LogFormat::Text => {
            logger.with_ansi(stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()).try_init()
        }
        LogFormat::Json => logger.json().flatten_event(true).with_span_list(false).try_init(),
    };
    started.map_err(anyhow::Error::from_boxed)
}
