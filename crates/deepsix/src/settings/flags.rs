//! Flags are kept as text and checked like any other source, so that no error echoes a secret.

use std::path::PathBuf;

use super::Entry;

#[derive(clap::Args, Clone, Default)]
pub struct StoreFlags {
    /// A TOML file of settings [or DEEPSIX_CONFIG]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// sqlite://PATH or postgres://… [or DATABASE_URL; default: sqlite://deepsix.db]
    #[arg(long, value_name = "URL")]
    pub database_url: Option<String>,
}

#[derive(clap::Args, Clone, Default)]
pub struct ServerFlags {
    /// The address and port to serve on [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<String>,
    #[command(flatten)]
    pub store: StoreFlags,
    /// Join the cluster of all servers on this NATS and the same Postgres
    #[arg(long, value_name = "URL")]
    pub nats_url: Option<String>,
    /// Serve Prometheus metrics at this address and port
    #[arg(long, value_name = "ADDR")]
    pub metrics_listen: Option<String>,
    /// For load tests: lift every rate and per-address limit, and the queues' cooldowns and caps
    #[arg(long)]
    pub no_rate_limits: bool,
}

impl From<StoreFlags> for ServerFlags {
    fn from(store: StoreFlags) -> ServerFlags {
        ServerFlags { store, ..ServerFlags::default() }
    }
}

impl ServerFlags {
    pub(super) fn entries(self) -> Vec<Entry> {
        let flags = [
            ("listen", self.listen),
            ("database.url", self.store.database_url),
            ("nats.url", self.nats_url),
            ("metrics_listen", self.metrics_listen),
            ("no_rate_limits", self.no_rate_limits.then(|| "true".into())),
        ];
        let entry = |(key, text): (&str, Option<String>)| {
            let source = format!("the flag --{}", key.replace(['.', '_'], "-"));
            Some(Entry { key: key.into(), value: text?.into(), source })
        };
        flags.into_iter().filter_map(entry).collect()
    }
}
