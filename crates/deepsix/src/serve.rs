//! `deepsix serve`.

use std::{io::Write, net::SocketAddr};

use anyhow::Context;
use deepsix_server::{Clock, Server};
use tokio::net::{TcpListener, TcpSocket};
use tokio_util::sync::CancellationToken;

use crate::{
    observe,
    settings::{self, ServerFlags},
};

/// Thousands of clients reconnect at once after a restart.
const BACKLOG: u32 = 4096;

#[tokio::main]
pub async fn run(flags: ServerFlags) -> anyhow::Result<()> {
    let settings = settings::load(flags)?;
    observe::start_logging(&settings.log)?;
    let listener = bind(settings.listen).with_context(|| format!("can't listen on {}", settings.listen))?;
    let metrics_address = match settings.metrics_listen {
        Some(address) => Some(observe::serve_metrics(address).await?),
        None => None,
    };
    let shortage = observe::raise_open_file_limit(&settings);
    let server = Server::new(settings, Clock::system())?;

    let address = listener.local_addr()?;
    let location = server.location();
    tracing::debug!(%address, "starting");
    let mut greeting = format!("Deepsix is listening on http://{address}\nIts data is in {location}\n");
    greeting.extend(metrics_address.map(|address| format!("Its metrics are at http://{address}/metrics\n")));
    let ready = || {
        tracing::info!(version = env!("CARGO_PKG_VERSION"), %address, "started");
        // Only now, so that a failure to start stands alone.
        shortage.inspect(|shortage| tracing::warn!("{shortage}"));
        // A server whose output nobody reads serves all the same.
        let _ = std::io::stdout().write_all(greeting.as_bytes());
    };
    server.run(listener, cancel_on_signal()?, ready).await?;
    tracing::info!("stopped");
    Ok(())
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
