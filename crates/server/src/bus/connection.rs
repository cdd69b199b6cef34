//! The connection to NATS: credentials, TLS, permissions, and knowing that it answers.

use std::{sync::Arc, time::Duration};

use async_nats::{Client, ConnectErrorKind, ConnectOptions, RequestErrorKind, ServerAddr};
use bytes::Bytes;
use futures_util::{StreamExt, stream::select_all};
use rand::seq::SliceRandom;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::complaints::Complaints;
use crate::base::settings::{self, Settings};

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);
const FIRST_WAIT_FOR_ECHO: Duration = Duration::from_millis(200);
const PAUSE_FOR_SUBSCRIPTION: Duration = Duration::from_millis(5);
/// Every kind of subject that a node uses, besides the `inbox` that replies come to.
const SUBJECT_KINDS: [&str; 4] = ["echo", "node", "player", "match"];

#[derive(Debug, thiserror::Error)]
pub enum NatsError {
    /// Waiting may help.
    #[error("NATS is not answering: {0}")]
    NotUp(String),
    #[error("can't use NATS: {0}")]
    Unusable(String),
}

pub struct NatsConnection {
    pub client: Client,
    pub complaints: Arc<Complaints>,
    echo_subject: String,
    _echo: AbortOnDropHandle<()>,
}

impl NatsConnection {
    pub async fn open(url: &str, settings: &Settings) -> Result<NatsConnection, NatsError> {
        let servers = servers_in(url)?;
        let complaints = Arc::new(Complaints::default());
        // One order for both connections, so that a cut between NATS servers doesn't come between them.
        let mut order = servers.clone();
        order.shuffle(&mut rand::rng());
        let client = connect(&order, servers.first(), settings, &complaints).await?;
        // The client can't wait for a PONG, so a second connection answers in its place. NATS's own answer to a
        // request that nobody listens for won't do: it stops as soon as an operator subscribes to a wildcard.
        let echo = connect(&order, servers.first(), settings, &complaints).await?;
        let id = uuid::Uuid::new_v4();
        let subjects = SUBJECT_KINDS.map(|kind| format!("{}.{kind}.{id}", settings.nats.prefix));
        let mut subscribers = Vec::new();
        for subject in subjects.clone() {
            subscribers.push(echo.subscribe(subject).await.map_err(|error| NatsError::NotUp(error.to_string()))?);
        }
        let mut requests = select_all(subscribers);
        let answering = tokio::spawn(async move {
            while let Some(request) = requests.next().await {
                let Some(reply_to) = request.reply else { continue };
                // The asker times out if this is lost.
                let _ = echo.publish(reply_to, Bytes::new()).await;
            }
        });
        let [echo_subject, ..] = subjects.clone();
        let connection = NatsConnection { client, complaints, echo_subject, _echo: AbortOnDropHandle::new(answering) };
        connection.try_out(&subjects, settings.timing.outage.0).await?;
        connection.complaints.start_logging();
        Ok(connection)
    }

    /// Gets an echo on each subject, which takes every permission that the node will need.
    async fn try_out(&self, subjects: &[String], patience: Duration) -> Result<(), NatsError> {
        let echoes = async {
            for subject in subjects {
                // A request can overtake the subscription. NATS then says so only if no wildcard took it either.
                for wait in (1..).map(|tries| FIRST_WAIT_FOR_ECHO * tries) {
                    match timeout(wait, self.client.request(subject.clone(), Bytes::new())).await {
                        Ok(Ok(_)) => break,
                        _ => tokio::time::sleep(PAUSE_FOR_SUBSCRIPTION).await,
                    }
                }
            }
        };
        tokio::select! {
            denial = self.complaints.denied() => Err(NatsError::Unusable(denial)),
            echoed = timeout(patience, echoes) => {
                echoed.map_err(|_| NatsError::NotUp("a message between this node's two connections was lost".into()))
            }
        }
    }

    /// Whether NATS answers, having dealt with all that was sent before.
    pub async fn round_trip(&self) -> bool {
        match self.client.request(self.echo_subject.clone(), Bytes::new()).await {
            Ok(_) => true,
            Err(error) => error.kind() == RequestErrorKind::NoResponders,
        }
    }
}

fn servers_in(url: &str) -> Result<Vec<ServerAddr>, NatsError> {
    url.split(',')
        .map(|server| server.trim().parse())
        .collect::<Result<_, _>>()
        .map_err(|_| NatsError::Unusable("`nats.url` is not a URL like nats://host:4222".into()))
}

async fn connect(
    servers: &[ServerAddr],
    credentials: Option<&ServerAddr>,
    settings: &Settings,
    complaints: &Arc<Complaints>,
) -> Result<Client, NatsError> {
    let (complaints, prefix) = (Arc::clone(complaints), settings.nats.prefix.clone());
    let options = options(&settings.nats, credentials)
        .await?
        .request_timeout(Some(settings.timing.outage.0))
        .retain_servers_order()
        .event_callback(move |event| {
            complaints.hear(event, &prefix);
            std::future::ready(())
        });
    options.connect(servers).await.map_err(|error| {
        // This is how a refused certificate arrives.
        let cause = std::error::Error::source(&error).and_then(|cause| cause.downcast_ref::<std::io::Error>());
        let is_refusal = cause.is_some_and(|cause| cause.kind() == std::io::ErrorKind::InvalidData);
        match error.kind() {
            ConnectErrorKind::Dns | ConnectErrorKind::Io | ConnectErrorKind::TimedOut if !is_refusal => {
                NatsError::NotUp(error.to_string())
            }
            _ => NatsError::Unusable(error.to_string()),
        }
    })
}

async fn options(settings: &settings::Nats, server: Option<&ServerAddr>) -> Result<ConnectOptions, NatsError> {
    // This node's own sockets are served by the hub, so it needs no copy of what it sends.
    let mut options = ConnectOptions::new()
        .name("deepsix")
        .no_echo()
        .reconnect_delay_callback(|attempts| RECONNECT_PAUSE * u32::from(attempts > 1));
    options = options.custom_inbox_prefix(format!("{}.inbox", settings.prefix)).ping_interval(Duration::from_secs(10));
    let unescape = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    options = match server.map(|server| (server.username(), server.password())) {
        Some((Some(user), Some(password))) => options.user_and_password(unescape(user), unescape(password)),
        Some((Some(token), None)) => options.token(unescape(token)),
        _ => options,
    };
    if let Some(path) = &settings.ca_file {
        options = options.add_root_certificates(path.clone()).require_tls(true);
    }
    match &settings.credentials_file {
        Some(path) => options
            .credentials_file(path)
            .await
            .map_err(|error| NatsError::Unusable(format!("`nats.credentials_file`: {error}"))),
        None => Ok(options),
    }
}
