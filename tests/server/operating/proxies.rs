//! Behind a load balancer: whose address counts, and what its probes leave in the metrics.

use std::net::IpAddr;

use deepsix_client::{Api, Session};
use deepsix_protocol::{Level, command::BotStart, http::Registration};
use tokio::net::TcpSocket;
use tokio_tungstenite::{client_async, tungstenite::Error};

use crate::{
    faults::rig::{OwnCaddy, OwnNginx},
    support::{client_player::*, *},
};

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

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs nginx: run scripts/test"]
async fn nginx_serves_the_page_and_a_match_under_a_sub_path() {
    let world = World::start(Backend::Sqlite).await;
    let nginx = OwnNginx::before(world.address()).await;
    let page = format!("{}/ships/", nginx.url());
    let api = Api::new(&page).unwrap();

    let browser = reqwest::Client::builder().no_proxy().timeout(TIMEOUT).build().unwrap();
    let redirected = browser.get(format!("{}/ships?code=1", nginx.url())).send().await.unwrap();
    assert_eq!(redirected.url().as_str(), format!("{page}?code=1"));
    assert!(redirected.text().await.unwrap().contains(r#"src="main.js""#));
    let script = browser.get(format!("{page}main.js")).send().await.unwrap();
    assert_eq!(script.text().await.unwrap(), world.http().text("/main.js").await);

    let api = api.with_token(api.register(&Registration::new("李明", PASSWORD)).await.unwrap().token);
    assert_eq!(api.profile("李明").await.unwrap().player.name, "李明");
    let mut session = Session::open(&api).await.unwrap();
    let mut battle = BotStart::new(Level::Easy);
    battle.rules = rules(json!({"grid": 7, "fleet": [2]}));
    let id = start(&mut session, battle).await;
    play_out(&mut session, id).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs nginx: run scripts/test"]
async fn behind_nginx_limits_count_each_players_own_address() {
    let world = World::with(Backend::Sqlite, |settings| {
        settings.no_rate_limits = false;
        settings.rates.sign_ups = "1/1h".parse().unwrap();
        settings.limits.sockets_per_address = 1.try_into().unwrap();
        settings.trusted_proxies = vec!["127.0.0.1".parse().unwrap()];
    })
    .await;
    // This also sets up the TLS library that any client needs.
    assert_eq!(world.http().text("/readyz").await, "ready\n");
    let nginx = OwnNginx::before(world.address()).await;
    let address = nginx.url().trim_start_matches("http://");
    let mut sockets = Vec::new();
    for (from, claimed, is_let_in) in
        [("127.0.0.2", "192.0.2.1", true), ("127.0.0.3", "192.0.2.1", true), ("127.0.0.2", "192.0.2.2", false)]
    {
        let from: IpAddr = from.parse().unwrap();
        let client = reqwest::Client::builder().no_proxy().local_address(from).timeout(TIMEOUT).build().unwrap();
        let request = client.post(format!("http://{address}/ships/api/v1/guests")).header("x-forwarded-for", claimed);
        assert_eq!(request.send().await.unwrap().status(), if is_let_in { 201 } else { 429 }, "from {from}");

        let socket = TcpSocket::new_v4().unwrap();
        socket.bind((from, 0).into()).unwrap();
        let stream = socket.connect(address.parse().unwrap()).await.unwrap();
        match client_async(format!("ws://{address}/ships/api/v1/ws"), stream).await {
            Ok(socket) if is_let_in => sockets.push(socket),
            Err(Error::Http(refusal)) if !is_let_in => assert_eq!(refusal.status(), 429),
            other => panic!("from {from}: {other:?}"),
        }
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
