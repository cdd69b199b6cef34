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

use super::{HttpState, router};
use crate::{
    api::{Admission, Availability},
    base::limits::{Address, Permit},
};

const PAUSE_AFTER_ACCEPT_FAILS: Duration = Duration::from_millis(250);

/// The other end of a connection. It counts against the caps for as long as anything holds this.
pub struct Peer {
    pub ip: IpAddr,
    _permit: Permit<Address>,
}

pub async fn serve(
    listener: TcpListener,
    admission: Admission,
    availability: watch::Receiver<Availability>,
    stop: CancellationToken,
) {
    let admission = Arc::new(admission);
    let router = router(HttpState { admission: Arc::clone(&admission), availability });
    let connections = TaskTracker::new();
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
            && let Ok(permit) = admission.connections.enter(Address::of_peer(ip, &admission.trusted_proxies))
        {
            let peer = Arc::new(Peer { ip, _permit: permit });
            connections.spawn(serve_connection(stream, peer, router.clone(), Arc::clone(&admission), stop.clone()));
        }
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}

async fn serve_connection(
    stream: TcpStream,
    peer: Arc<Peer>,
    router: Router,
    admission: Arc<Admission>,
    stop: CancellationToken,
) {
    let limits = &admission.limits;
    let request_timeout = limits.request_timeout.0;
    let header_bytes = limits.header_bytes.get() as usize;
    let service = service_fn(move |mut request: hyper::Request<Incoming>| {
        request.extensions_mut().insert(Arc::clone(&peer));
        router.clone().oneshot(request)
    });
    let mut builder = http1::Builder::new();
    // With half-close, a client that hangs up doesn't cancel a handler between its commit and its notices.
    builder.timer(TokioTimer::new()).header_read_timeout(request_timeout).max_buf_size(header_bytes).half_close(true);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    tokio::select! {
        _ = connection.as_mut() => return,
        _ = timeout(limits.connection_lifetime.0, stop.cancelled()) => connection.as_mut().graceful_shutdown(),
    }
    let _ = timeout(request_timeout * 2, connection).await;
}
