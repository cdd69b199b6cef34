//! Behind a load balancer: whose address counts, and what its probes leave in the metrics.

use std::net::IpAddr;

use crate::{faults::rig::OwnCaddy, support::*};

on!([postgres]: failed_probes_are_not_counted_as_errors);

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Caddy: run scripts/test"]
async fn caddy_passes_on_what_an_outer_proxy_says_and_a_player_gains_nothing_by_it() {
    let [caddy, outer_proxy, player] = ["127.0.0.1", "127.0.0.2", "127.0.0.3"];
    let world = World::with(Backend::Sqlite, |settings| {
        settings.no_rate_limits = false;
        settings.rates.sign_ups = "1/1h".parse().unwrap();
        settings.trusted_proxies = vec![caddy.parse().unwrap(), outer_proxy.parse().unwrap()];
    })
    .await;
    // This also sets up the TLS library that any client needs.
    assert_eq!(world.http().text("/readyz").await, "ready\n");
    let caddy = OwnCaddy::before(world.address()).await;
    for (from, forwarded_for, status) in [
        (outer_proxy, "192.0.2.1", 201),
        (outer_proxy, "192.0.2.2", 201),
        (outer_proxy, "192.0.2.3, 192.0.2.1", 429),
        (outer_proxy, "[2001:db8::1]", 201),
        (outer_proxy, "2001:db8::2", 429),
        (player, "192.0.2.4", 201),
        (player, "192.0.2.5", 429),
    ] {
        let client = reqwest::Client::builder().no_proxy().local_address(from.parse::<IpAddr>().unwrap());
        let request = client.timeout(TIMEOUT).build().unwrap().post(format!("{}/api/v1/guests", caddy.url()));
        let response = request.header("x-forwarded-for", forwarded_for).send().await.unwrap();
        assert_eq!(response.status(), status, "from {from} for {forwarded_for}");
    }
}

async fn failed_probes_are_not_counted_as_errors(backend: Backend) {
    let database = Database::new(backend).await;
    let mut server = Process::spawn(serve(&database.url).args(["--metrics-listen", "127.0.0.1:0"]));
    let http = Http::new(server.ready().await);
    let metrics = server.metrics().await;
    // It now waits for what looks like another server's lease.
    database.run("UPDATE nodes SET id = gen_random_uuid()").await;
    eventually("a probe to fail", async || http.request("GET", "/readyz").send().await.unwrap().status() == 503).await;

    assert_eq!(http.error("POST", "/guests", Value::Null).await, "503 unavailable");
    let page = metrics.text("/metrics").await;
    assert!(page.contains("deepsix_errors_total{code=\"unavailable\"} 1\n"), "{page}");
}
