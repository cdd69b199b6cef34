use std::{
    io::Write,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    path::PathBuf,
    time::Duration,
};

use anyhow::Context;
use deepsix_client::Api;

use crate::settings::{self, StoreFlags};

const TIMEOUT: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
pub struct Health {
    /// The server's address [default: this machine, at the `listen` setting]
    server: Option<String>,
    /// A TOML file of settings [or DEEPSIX_CONFIG]
    #[arg(long, value_name = "FILE", conflicts_with = "server")]
    config: Option<PathBuf>,
}

impl Health {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> anyhow::Result<()> {
        let server = match self.server {
            Some(server) => server,
            None => {
                reachable(settings::load(StoreFlags { config: self.config, database_url: None })?.listen).to_string()
            }
        };
        let api = Api::new(&server)?;
        let answer = tokio::time::timeout(TIMEOUT, api.check_ready()).await;
        answer.unwrap_or(Err(deepsix_client::Error::Silent)).with_context(|| format!("{server} is not ready"))?;
        Ok(writeln!(std::io::stdout(), "{server} is ready")?)
    }
}

fn reachable(listen: SocketAddr) -> SocketAddr {
    match listen.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, listen.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, listen.port()).into(),
        _ => listen,
    }
}
