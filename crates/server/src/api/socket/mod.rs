//! The WebSocket: one task a socket, which reads commands and passes on its player's notices.

mod commands;
mod connection;
mod hello;
mod notices;
mod open_matches;
mod rematch_watches;
mod session;

use std::sync::Arc;

use axum::{extract::WebSocketUpgrade, response::Response};
use connection::{Connection, Disconnect};
use deepsix_protocol::MAX_MESSAGE_BYTES;

use super::{Admission, Services};
use crate::base::{Result, limits::Address};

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
pub fn accept(upgrade: WebSocketUpgrade, context: Context, peer: impl Send + 'static) -> Result<Response> {
    let permit = context.admission.sockets.enter(Some(context.from))?;
    let upgrade = upgrade
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BUFFER_BYTES)
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(move |socket| async move {
        // A task of its own frees the memory that the upgrade needed.
        let connection = Box::new(Connection::new(socket, context.admission.limits.write_timeout.0));
        context.services.tasks.clone().spawn_graceful(serve(connection, Box::new(context), (permit, peer)));
    }))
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
            stopping.run_until_cancelled(session.leave()).await;
        }
    };
    Box::pin(futures_util::future::join(goodbye, connection.close(end))).await;
}
