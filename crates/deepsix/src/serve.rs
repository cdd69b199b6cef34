//! `deepsix serve`.

use std::net::SocketAddr;

use anyhow::Context;
use deepsix_server::{
    Clock, Server,
    settings::{Secret, Settings},
};
use tokio::net::{TcpListener, TcpSocket};
use tokio_util::sync::CancellationToken;

/// Thousands of clients reconnect at once after a restart.
const BACKLOG: u32 = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// sqlite://PATH or postgres://… [default: sqlite://deepsix.db]
    #[arg(long, value_name = "URL", env = "DATABASE_URL", hide_env_values = true)]
    database_url: Option<Secret>,
    /// Join the cluster on this NATS server
    #[arg(long, value_name = "URL")]
    nats_url: Option<Secret>,
    /// Lift every rate and per-address limit, for load tests
    #[arg(long)]
    no_rate_limits: bool,
}

#[tokio::main]
pub async fn run(args: Args) -> anyhow::Result<()> {
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_env_filter("info,async_nats=warn,sqlx=error").init();
    let mut settings = Settings { no_rate_limits: args.no_rate_limits, ..Settings::default() };
    settings.listen = args.listen.unwrap_or(settings.listen);
    settings.database.url = args.database_url.unwrap_or(settings.database.url);
    settings.nats.url = args.nats_url;

    let listener = bind(settings.listen).with_context(|| format!("can't listen on {}", settings.listen))?;
    let server = Server::new(settings, Clock::system())?;
    let (address, location) = (listener.local_addr()?, server.location());
    let ready = || println!("Deepsix is listening on http://{address}\nIts data is in {location}");
    Ok(server.run(listener, cancel_on_signal()?, ready).await?)
}

fn bind(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

fn cancel_on_signal() -> std::io::Result<CancellationToken> {
    let shutdown = CancellationToken::new();
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    for mut signal in signals {
        let shutdown = shutdown.clone();
        tokio::spawn(async move { signal.recv().await.map(|()| shutdown.cancel()) });
    }
    Ok(shutdown)
}
