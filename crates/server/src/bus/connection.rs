//! The connection to NATS: credentials, TLS, and knowing that it answers.

use std::time::Duration;

use async_nats::{Client, ConnectErrorKind, ConnectOptions, RequestErrorKind, ServerAddr};
use bytes::Bytes;
use futures_util::StreamExt;
use tokio_util::task::AbortOnDropHandle;

use crate::base::settings::{self, Settings};

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);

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
    echo_subject: String,
    _echo: AbortOnDropHandle<()>,
}

impl NatsConnection {
    pub async fn open(url: &str, settings: &Settings) -> Result<NatsConnection, NatsError> {
        let client = connect(url, settings).await?;
        // The client can't wait for a PONG, so a second connection answers in its place. NATS's own answer to a
        // request that nobody listens for won't do: it stops as soon as an operator subscribes to a wildcard.
        let echo = connect(url, settings).await?;
        let echo_subject = format!("{}.echo.{}", settings.nats.prefix, uuid::Uuid::new_v4());
        let mut requests =
            echo.subscribe(echo_subject.clone()).await.map_err(|error| NatsError::NotUp(error.to_string()))?;
        let answering = tokio::spawn(async move {
            while let Some(request) = requests.next().await {
                let Some(reply_to) = request.reply else { continue };
                // The asker times out if this is lost.
                let _ = echo.publish(reply_to, Bytes::new()).await;
            }
        });
        Ok(NatsConnection { client, echo_subject, _echo: AbortOnDropHandle::new(answering) })
    }

    pub async fn round_trip(&self) -> bool {
        match self.client.request(self.echo_subject.clone(), Bytes::new()).await {
            Ok(_) => true,
            Err(error) => error.kind() == RequestErrorKind::NoResponders,
        }
    }
}

async fn connect(url: &str, settings: &Settings) -> Result<Client, NatsError> {
    let servers: Vec<ServerAddr> = url
        .split(',')
        .map(|server| server.trim().parse())
        .collect::<Result<_, _>>()
        .map_err(|_| NatsError::Unusable("`nats.url` is not a URL like nats://host:4222".into()))?;
    let options = options(&settings.nats, servers.first()).await?.request_timeout(Some(settings.timing.outage.0));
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
