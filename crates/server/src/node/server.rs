//! Starts nodes, one after another, for as long as the process runs.

use std::{fs::File, path::Path, sync::Arc, time::Duration};

use deepsix_store::{Location, OpenError, Options, Store};
use tokio::{
    net::TcpListener,
    sync::watch,
    time::{Instant, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    Node,
    lease::{LeaseHolder, Rival},
    process::Process,
};
use crate::{
    api::{self, Availability},
    base::{
        Clock,
        metrics::{self, RECOVERIES},
        settings::Settings,
    },
    bus::{Nats, NatsError},
};

const RETRY_PAUSE: Duration = Duration::from_millis(250);
/// For each step of stopping, so that a hung database or client can't hold the process.
const STOP_TIMEOUT: Duration = Duration::from_secs(1);

/// Why the server can't start, in one line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

pub struct Server {
    process: Arc<Process>,
    location: Location,
    availability: watch::Sender<Availability>,
}

impl Server {
    /// Checks the settings and the modes. Nothing is opened yet.
    pub fn new(settings: Settings, clock: Clock) -> Result<Server, StartError> {
        settings.check().map_err(StartError)?;
        let location = settings.database.location().map_err(StartError)?;
        let process = Process::new(settings, clock).map_err(StartError)?;
        metrics::describe();
        Ok(Server { process: Arc::new(process), location, availability: watch::Sender::new(Availability::Starting) })
    }

    /// Where the data is, for people.
    pub fn location(&self) -> String {
        self.location.to_string()
    }

    /// Serves until `shutdown`. `/healthz` answers from the start; `ready` is called once play is first served.
    pub async fn run(
        self,
        listener: TcpListener,
        shutdown: CancellationToken,
        ready: impl FnOnce() + Send,
    ) -> Result<(), StartError> {
        let stop_listening = shutdown.child_token();
        let listening =
            api::serve(listener, self.process.admission(), self.availability.subscribe(), stop_listening.clone());
        let mut listening = tokio_util::task::AbortOnDropHandle::new(tokio::spawn(listening));
        let outcome = self.open_and_serve(&shutdown, ready).await;
        stop_listening.cancel();
        let _ = timeout(STOP_TIMEOUT, &mut listening).await;
        outcome
    }

    async fn open_and_serve(&self, shutdown: &CancellationToken, ready: impl FnOnce()) -> Result<(), StartError> {
        let file_lock = match &self.location {
            Location::Sqlite(path) => Some(lock_beside(path).map_err(|cause| self.unusable(cause))?),
            Location::Postgres(_) => None,
        };
        let Some(store) = shutdown.run_until_cancelled(self.open_store()).await.transpose()? else {
            return Ok(());
        };
        let settings = &self.process.settings;
        let term = if file_lock.is_some() { Duration::ZERO } else { settings.timing.lease.0 };
        let mut lease = LeaseHolder::new(store.clone(), settings.nats.url.is_none(), term);
        let mut current = None;
        let outcome = shutdown.run_until_cancelled(self.serve_nodes(&store, &mut lease, &mut current, ready)).await;

        self.stop_node(current.as_deref());
        if !matches!(timeout(STOP_TIMEOUT, lease.release()).await, Ok(Ok(()))) {
            tracing::warn!("could not release the lease, so it will lapse");
        }
        if let Some(node) = current {
            let _ = timeout(STOP_TIMEOUT, node.services.tasks.wait()).await;
        }
        let _ = timeout(STOP_TIMEOUT, store.close()).await;
        outcome.map_or(Ok(()), Err)
    }

    fn unusable(&self, cause: impl std::fmt::Display) -> StartError {
        StartError(format!("can't use {}: {cause}", self.location))
    }

    async fn open_store(&self) -> Result<Store, StartError> {
        let database = &self.process.settings.database;
        let options = Options {
            connections: database.connections.get(),
            read_connections: database.read_connections.get(),
            timeout: database.timeout.0,
        };
        let give_up_at = Instant::now() + database.wait.0;
        let mut waiting = Waiting::default();
        loop {
            match Store::open(&self.location, options).await {
                Ok(store) => return Ok(store),
                Err(OpenError::NotUp(cause))
                    if Instant::now() < give_up_at && matches!(self.location, Location::Postgres(_)) =>
                {
                    waiting.because(format!("waiting up to {} for {}: {cause}", database.wait, self.location)).await;
                }
                Err(cause) => return Err(self.unusable(cause)),
            }
        }
    }

    /// Returns only if the first node can't start.
    async fn serve_nodes(
        &self,
        store: &Store,
        lease: &mut LeaseHolder,
        current: &mut Option<Arc<Node>>,
        ready: impl FnOnce(),
    ) -> StartError {
        let mut ready = Some(ready);
        loop {
            let node = match self.start_node(store, lease, ready.is_some()).await {
                Ok(node) => node,
                Err(error) => return error,
            };
            if let Some(previous) = current.replace(Arc::clone(&node)) {
                previous.look_back().await;
            }
            let serving = node.serve(|| {
                self.availability.send_replace(Availability::Up(Arc::clone(&node.services)));
                match ready.take() {
                    Some(ready) => ready(),
                    None => tracing::info!(node = %node.id, "recovered, and serving again"),
                }
            });
            let cause = serving.await;
            tracing::warn!(cause, "closing all sockets to recover; no clock runs until then");
            ::metrics::counter!(RECOVERIES).increment(1);
            self.stop_node(Some(&node));
            sleep(RETRY_PAUSE).await;
        }
    }

    /// Waits for NATS and for the lease.
    async fn start_node(
        &self,
        store: &Store,
        lease: &mut LeaseHolder,
        is_first: bool,
    ) -> Result<Arc<Node>, StartError> {
        let settings = &self.process.settings;
        let mut waiting = Waiting::default();
        let (id, nats, sending) = 'joining: loop {
            let (nats, sending) = loop {
                let Some(url) = &settings.nats.url else {
                    break (None, None);
                };
                match Nats::connect(url.expose(), settings).await {
                    Ok((nats, sending)) => break (Some(nats), Some(sending)),
                    Err(error @ NatsError::Unusable(_)) if is_first => return Err(StartError(error.to_string())),
                    Err(error) => waiting.because(format!("waiting: {error}")).await,
                }
            };
            loop {
                match lease.try_take(nats.as_deref()).await {
                    Ok(Ok(id)) => break 'joining (id, nats, sending),
                    Ok(Err(rival)) => {
                        waiting.because(format!("waiting: {rival}")).await;
                        // Another of the NATS servers may be on their side of the cut.
                        if rival == Rival::OutOfReach {
                            continue 'joining;
                        }
                    }
                    Err(error) => waiting.because(format!("waiting for {}: {error}", self.location)).await,
                }
            }
        };
        let node = Node::new(id, Arc::clone(&self.process), store.clone(), nats);
        sending.into_iter().for_each(|sending| node.services.tasks.spawn(sending));
        Ok(node)
    }

    fn stop_node(&self, node: Option<&Node>) {
        self.availability.send_replace(Availability::Down);
        if let Some(node) = node {
            node.services.tasks.stop();
        }
    }
}

/// Pauses between tries, and logs each new reason once.
#[derive(Default)]
struct Waiting(String);

impl Waiting {
    async fn because(&mut self, reason: String) {
        if reason != self.0 {
            tracing::warn!("{reason}");
            self.0 = reason;
        }
        sleep(RETRY_PAUSE).await;
    }
}

/// Locks a file of its own, since closing any handle to the database file would drop SQLite's locks on it.
fn lock_beside(database: &Path) -> Result<File, String> {
    let mut path = database.canonicalize().unwrap_or_else(|_| database.into()).into_os_string();
    path.push(".lock");
    let file = File::options().create(true).append(true).open(path).map_err(|error| error.to_string())?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(std::fs::TryLockError::WouldBlock) => Err("another Deepsix server is running on it".into()),
        Err(error) => Err(error.to_string()),
    }
}
