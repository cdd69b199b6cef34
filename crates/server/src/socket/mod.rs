//! The WebSocket: one task a socket, which reads commands and passes on its player's notices.

mod commands;
mod follows;
mod hello;
mod notices;
mod session;
mod wire;

use std::sync::Arc;

use axum::{extract::WebSocketUpgrade, response::Response};
use deepsix_protocol::MAX_MESSAGE_BYTES;
use wire::{End, Wire};

use crate::{Result, limits::Address, node::Node};

/// tungstenite's defaults would cost 138 KiB a socket. It zeroes the read buffer whenever it looks for a frame.
const READ_BUFFER_BYTES: usize = 256;
const WRITE_BUFFER_BYTES: usize = 2048;

/// `connection` is kept for as long as the socket is open.
pub fn accept(
    upgrade: WebSocketUpgrade,
    node: Arc<Node>,
    from: Address,
    connection: impl Send + 'static,
) -> Result<Response> {
    let place = node.app.guards.sockets.enter(Some(from))?;
    let upgrade = upgrade
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BUFFER_BYTES)
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(move |socket| async move {
        // A task of its own frees the memory that the upgrade needed.
        let wire = Box::new(Wire::new(socket, node.app.settings.limits.write_timeout.0));
        node.tasks.clone().spawn(serve(wire, node, from, (place, connection)));
    }))
}

async fn serve(mut wire: Box<Wire>, node: Arc<Node>, from: Address, _places: impl Send) {
    let mut session = None;
    let end = {
        let talk = async {
            let session = session.insert(Box::pin(hello::greet(&mut wire, &node, from)).await?);
            Box::pin(session.welcome(&mut wire)).await?;
            session.run(&mut wire).await
        };
        tokio::select! {
            biased;
            () = node.stop.cancelled() => End::RESTART,
            Err::<std::convert::Infallible, _>(end) = talk => end,
        }
    };
    let goodbye = async {
        if let Some(session) = session {
            node.stop.run_until_cancelled(session.leave()).await;
        }
    };
    Box::pin(futures_util::future::join(goodbye, wire.close(end))).await;
}
