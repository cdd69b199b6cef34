//! Accepts connections. `axum::serve` can neither cap them nor limit the time to send headers.

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::{
    Router,
    http::{HeaderValue, StatusCode, header},
};
use futures_util::TryFutureExt;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::watch,
    time::{Instant, sleep, timeout},
};
use tokio_util::{io::InspectReader, sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use super::{HttpState, head_timer::HeadTimer, router, turns::Turns};
use crate::{
    api::{Admission, Availability, linger::linger},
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
    let turns = Arc::new(Turns::new());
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
            let connection =
                Box::pin(serve_connection(stream, peer, router.clone(), Arc::clone(&admission), stop.clone()));
            let turns = Arc::clone(&turns);
            connections.spawn(async move { turns.take(connection).await });
        }
        // Moves go between the connections of a burst, and not behind them all.
        tokio::task::yield_now().await;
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
    let retires_at = Instant::now() + limits.connection_lifetime.0;
    let service = service_fn(|mut request: hyper::Request<Incoming>| {
        request.extensions_mut().insert(Arc::clone(&peer));
        router.clone().oneshot(request).map_ok(move |mut response| {
            // Closing without a word could cross with a load balancer's next request, which would then fail.
            if Instant::now() >= retires_at && response.status() != StatusCode::SWITCHING_PROTOCOLS {
                response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
            }
            response
        })
    });
    let (timer, on_read) = HeadTimer::new(limits.idle_timeout.0, request_timeout);
    let mut builder = http1::Builder::new();
    builder.timer(timer).header_read_timeout(request_timeout).max_header_size(header_bytes).max_buf_size(header_bytes);
    // With half-close, a client that hangs up doesn't cancel a handler between its commit and its notices.
    builder.half_close(true);
    let stream = TokioIo::new(InspectReader::new(stream, on_read));
    let mut connection = builder.serve_connection(stream, service).with_upgrades();
    let outcome = tokio::select! {
        outcome = &mut connection => outcome,
        _ = timeout(limits.connection_lifetime.0 + limits.idle_timeout.0, stop.cancelled()) => {
            std::pin::Pin::new(&mut connection).graceful_shutdown();
            let _ = timeout(request_timeout * 2, connection).await;
            return;
        }
    };
    // The client may still be sending what has been refused.
    if !outcome.is_err_and(|error| error.is_timeout())
        && let Some(stream) = connection.into_parts().map(|parts| parts.io.into_inner())
    {
        stop.run_until_cancelled(linger(stream, request_timeout)).await;
    }
}
