use anyhow::bail;
use deepsix_server::{
    Clock, Server, StartError,
    settings::{Secret, Settings},
};
use tempfile::TempDir;
use tokio::{net::TcpListener, sync::oneshot, task::JoinHandle};
use tokio_util::sync::CancellationToken;

/// A server inside this process, on loopback, whose data goes when it stops.
pub struct EmbeddedServer {
    address: String,
    shutdown: CancellationToken,
    running: JoinHandle<Result<(), StartError>>,
    folder: TempDir,
}

impl EmbeddedServer {
    pub async fn start() -> anyhow::Result<EmbeddedServer> {
        let folder = tempfile::Builder::new().prefix("deepsix-play-").tempdir()?;
        let mut settings = Settings { no_rate_limits: true, ..Settings::default() };
        settings.database.url = Secret::new(format!("sqlite://{}", folder.path().join("deepsix.db").display()));
        let server = Server::new(settings, Clock::system())?;

        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = listener.local_addr()?.to_string();
        let shutdown = CancellationToken::new();
        let (announce, ready) = oneshot::channel();
        let running = tokio::spawn(server.run(listener, shutdown.clone(), || _ = announce.send(())));
        if ready.await.is_err() {
            running.await??;
            bail!("it stopped at once");
        }
        Ok(EmbeddedServer { address, shutdown, running, folder })
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    pub async fn stop(self) -> anyhow::Result<()> {
        self.shutdown.cancel();
        self.running.await??;
        Ok(self.folder.close()?)
    }
}
