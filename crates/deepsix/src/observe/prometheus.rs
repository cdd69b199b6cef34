use std::{net::SocketAddr, time::Duration};

use anyhow::Context;
use axum::{Router, http::header::CONTENT_TYPE, routing::get};
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder};
use tokio::net::TcpListener;

const LATENCY_SECONDS: &[f64] = &[0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0];
const WAIT_SECONDS: &[f64] = &[0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 300.0];
const BATCH_SIZES: &[f64] = &[1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0, 1024.0];

/// Starts recording, and serves `/metrics` until the process ends. Returns where. Call it before any metric is made.
pub async fn serve_metrics(address: SocketAddr) -> anyhow::Result<SocketAddr> {
    let listener =
        TcpListener::bind(address).await.with_context(|| format!("`metrics_listen`: can't listen on {address}"))?;
    let recorder = PrometheusBuilder::new()
        .set_buckets(LATENCY_SECONDS)?
        .set_buckets_for_metric(Matcher::Suffix("_wait_seconds".into()), WAIT_SECONDS)?
        .set_buckets_for_metric(Matcher::Suffix("_size".into()), BATCH_SIZES)?
        .install_recorder()?;
    let address = listener.local_addr()?;

    // Samples pile up until they are put in their buckets, and nobody may be scraping.
    let upkeep = recorder.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            upkeep.run_upkeep();
        }
    });
    let page = move || async move { ([(CONTENT_TYPE, "text/plain; version=0.0.4")], recorder.render()) };
    tokio::spawn(axum::serve(listener, Router::new().route("/metrics", get(page))).into_future());
    Ok(address)
}
