//! Accepts connections. `axum::serve` can neither cap them nor limit the time to send headers.

use std::{net::IpAddr, pin::pin, sync::Arc, time::Duration};

use axum::Router;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use super::{Front, Service, router};
use crate::{
    app::App,
    limits::{Address, Place},
};

const PAUSE_AFTER_ACCEPT_FAILS: Duration = Duration::from_millis(250);

/// The other end of a connection. It counts against the caps for as long as anything holds this.
pub struct Peer {
    pub ip: IpAddr,
    _place: Place<Address>,
}

pub async fn serve(listener: TcpListener, app: Arc<App>, service: watch::Receiver<Service>, stop: CancellationToken) {
    let (router, connections) = (router(Front { app: Arc::clone(&app), service }), TaskTracker::new());
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        let (stream, ip) = match accepted {
            Ok((stream, address)) => (stream, address.ip()),
            Err(error) => {
                tracing::warn!(%error, "can't accept a connection");
                sleep(PAUSE_AFTER_ACCEPT_FAILS).await;
                continue;
            }
        };
        // Without this, a fast match stalls for 44 ms a move.
        if stream.set_nodelay(true).is_ok()
            && let Ok(place) = app.guards.connections.enter(Address::of_peer(ip, &app.settings.trusted_proxies))
        {
            let peer = Arc::new(Peer { ip, _place: place });
            connections.spawn(converse(stream, peer, router.clone(), Arc::clone(&app), stop.clone()));
        }
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn converse(stream: TcpStream, peer: Arc<Peer>, router: Router, app: Arc<App>, stop: CancellationToken) {
    let limits = &app.settings.limits;
    let (patience, header_bytes) = (limits.request_timeout.0, limits.header_bytes.get() as usize);
    let service = service_fn(move |mut request: hyper::Request<Incoming>| {
        request.extensions_mut().insert(Arc::clone(&peer));
        router.clone().oneshot(request)
    });
    let mut builder = http1::Builder::new();
    // With half-close, a client that hangs up doesn't cancel a handler between its commit and its notices.
    builder.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(header_bytes).half_close(true);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    tokio::select! {
        _ = connection.as_mut() => return,
        _ = timeout(limits.connection_lifetime.0, stop.cancelled()) => connection.as_mut().graceful_shutdown(),
    }
    let _ = timeout(patience * 2, connection).await;
}
