//! The WebSocket: one task a socket, which reads commands and passes on its player's notices.

mod challenges;
mod commands;
mod connection;
mod flood;
mod hello;
mod notices;
mod open_matches;
mod parked;
mod rematch_watches;
mod session;
mod tournaments;

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, Request, WebSocketUpgrade},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use connection::{Connection, Disconnect};
use deepsix_protocol::MAX_MESSAGE_BYTES;
use flood::FloodGuard;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        handshake::derive_accept_key,
        protocol::{Role, WebSocketConfig},
    },
};

use super::{Admission, Services};
use crate::base::{
    Refusal, Result,
    limits::{Address, SocketRateLimit},
};

/// tungstenite's defaults would cost 138 KiB a socket. It zeroes the read buffer whenever it looks for a frame.
const READ_BUFFER_BYTES: usize = 256;
const WRITE_BUFFER_BYTES: usize = 2048;

/// What one socket is served with.
#[derive(Clone)]
pub struct Context {
    pub services: Arc<Services>,
    pub admission: Arc<Admission>,
    pub from: Address,
}

/// `peer` is kept for as long as the socket is open.
pub async fn accept(request: Request, context: Context, peer: impl Send + 'static) -> Result<Response> {
    let (upgrade, response) = handshake(request).await?;
    let permit = context.admission.sockets.enter(Some(context.from))?;
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BUFFER_BYTES)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    tokio::spawn(async move {
        let Ok(stream) = upgrade.await else { return };
        let Admission { flood, clock, limits, .. } = &*context.admission;
        let stream = FloodGuard::new(TokioIo::new(stream), SocketRateLimit::new(*flood, clock));
        let socket = WebSocketStream::from_raw_socket(stream, Role::Server, Some(config)).await;
        // A task of its own frees the memory that the upgrade needed.
        let connection = Box::new(Connection::new(socket, limits.write_timeout.0));
        context.services.tasks.clone().spawn_graceful(serve(connection, Box::new(context), (permit, peer)));
    });
    Ok(response)
}

/// axum checks the request, but its own socket has no place for a [`FloodGuard`].
async fn handshake(request: Request) -> Result<(OnUpgrade, Response), Refusal> {
    let (mut request, _) = request.into_parts();
    let upgrade = request.extensions.get::<OnUpgrade>().cloned();
    let checked = WebSocketUpgrade::from_request_parts(&mut request, &()).await;
    let (Ok(_), Some(upgrade), Some(key)) = (&checked, upgrade, request.headers.get(header::SEC_WEBSOCKET_KEY)) else {
        return Err(Refusal::NotAnUpgrade(checked.err().map(|rejection| rejection.to_string()).unwrap_or_default()));
    };
    let accept = derive_accept_key(key.as_bytes());
    let headers =
        [(header::CONNECTION, "upgrade"), (header::UPGRADE, "websocket"), (header::SEC_WEBSOCKET_ACCEPT, &accept)];
    Ok((upgrade, (StatusCode::SWITCHING_PROTOCOLS, headers).into_response()))
}

/// Its task just fits in 2 KiB, and the allocator's next size is a quarter larger. Hence the boxes.
async fn serve(mut connection: Box<Connection>, context: Box<Context>, _permits: impl Send) {
    let stopping = context.services.tasks.stopping().clone();
    let mut session = None;
    let end = {
        let talk = async {
            let session = session.insert(Box::pin(hello::greet(&mut connection, context)).await?);
            Box::pin(session.welcome(&mut connection)).await?;
            session.run(&mut connection).await
        };
        tokio::select! {
            biased;
            () = stopping.cancelled() => Disconnect::RESTART,
            Err::<std::convert::Infallible, _>(end) = talk => end,
        }
    };
    let goodbye = async {
        if let Some(session) = session {
            stopping.run_until_cancelled(session.leave(end)).await;
        }
    };
    Box::pin(futures_util::future::join(goodbye, connection.close(end))).await;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::limits::Permit;

    /// What tokio and the tracker add to a future to make it a task.
    const TASK_BYTES: usize = 128;

    #[test]
    fn a_sockets_task_fits_in_2_kib() {
        type Permits = (Permit<Address>, Arc<()>);
        fn size<Task>(_: impl Fn(Box<Connection>, Box<Context>, Permits) -> Task) -> usize {
            size_of::<Task>()
        }
        assert!(size(serve) + TASK_BYTES <= 2048, "its future takes {} bytes", size(serve));
    }
}
