//! HTTP requests that are slow or too large, and connections that are idle or too old.

use deepsix_server::settings::Settings;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::{limited, most};
use crate::support::*;

on!([sqlite]:
    a_connection_that_sends_no_headers_is_closed,
    an_idle_connection_outlasts_a_slow_request,
    idle_and_old_connections_are_closed,
    an_old_connection_is_told_that_its_answer_is_the_last,
    the_limit_on_headers_is_exact,
    a_large_body_is_refused_without_waiting_for_it,
);

const PROBE: &str = "GET /healthz HTTP/1.1\r\n\r\n";

/// A server that gives up on nobody, but as `adjust` says.
async fn patient(backend: Backend, adjust: impl FnOnce(&mut Settings)) -> World {
    limited(backend, |settings| {
        let limits = &mut settings.limits;
        [limits.request_timeout, limits.idle_timeout, limits.connection_lifetime] = ["1h".parse().unwrap(); 3];
        adjust(settings);
    })
    .await
}

/// Sends raw text and reads until the server hangs up, which it must do without a reset.
async fn last_answer(mut stream: TcpStream, sent: &str) -> String {
    let mut answer = String::new();
    stream.write_all(sent.as_bytes()).await.unwrap();
    within("the connection to close", stream.read_to_string(&mut answer)).await.unwrap();
    answer
}

async fn answer_to(world: &World, sent: &str) -> String {
    last_answer(TcpStream::connect(world.address()).await.unwrap(), sent).await
}

async fn probe(stream: &mut TcpStream) -> String {
    stream.write_all(PROBE.as_bytes()).await.unwrap();
    let mut answer = String::new();
    while !answer.ends_with("\r\n\r\nok\n") {
        answer.push(within("an answer", stream.read_u8()).await.unwrap().into());
    }
    answer
}

async fn a_connection_that_sends_no_headers_is_closed(backend: Backend) {
    let world = patient(backend, |settings| settings.limits.request_timeout = "100ms".parse().unwrap()).await;
    for sent in ["", "GET /healthz HTTP/1.1\r\nHost: ", "POST /api/v1/tokens HTTP/1.1\r\nContent-Length: 9\r\n\r\n{"] {
        let mut stream = TcpStream::connect(world.address()).await.unwrap();
        let mut answer = String::new();
        stream.write_all(sent.as_bytes()).await.unwrap();
        // On a busy machine the text may come too late, and meet a reset.
        let _ = within("the connection to close", stream.read_to_string(&mut answer)).await;
        assert!(answer.is_empty() || answer.starts_with("HTTP/1.1 40"), "{answer}");
    }
}

async fn an_idle_connection_outlasts_a_slow_request(backend: Backend) {
    let world = patient(backend, |settings| settings.limits.request_timeout = "2s".parse().unwrap()).await;
    let kept = async || {
        let mut stream = TcpStream::connect(world.address()).await.unwrap();
        probe(&mut stream).await;
        stream
    };
    let (mut idle, mut slow) = (kept().await, kept().await);
    // Headers that never end, a byte at a time.
    slow.write_all(b"GET /healthz HTTP/1.1\r\nPadding: ").await.unwrap();
    eventually("the server to hang up", async || slow.write_all(b"x").await.is_err()).await;
    assert!(probe(&mut idle).await.starts_with("HTTP/1.1 200"));
}

async fn idle_and_old_connections_are_closed(backend: Backend) {
    let brief = "100ms".parse().unwrap();
    let world = patient(backend, |settings| settings.limits.idle_timeout = brief).await;
    assert!(answer_to(&world, PROBE).await.starts_with("HTTP/1.1 200"));
    let world = patient(backend, |settings| {
        [settings.limits.idle_timeout, settings.limits.connection_lifetime] = [brief; 2];
    });
    assert_eq!(answer_to(&world.await, "").await, "");
}

async fn an_old_connection_is_told_that_its_answer_is_the_last(backend: Backend) {
    let world = patient(backend, |settings| settings.limits.connection_lifetime = "100ms".parse().unwrap()).await;
    let mut stream = TcpStream::connect(world.address()).await.unwrap();
    eventually("the last answer", async || probe(&mut stream).await.contains("connection: close")).await;
    assert_eq!(last_answer(stream, "").await, "");
}

async fn the_limit_on_headers_is_exact(backend: Backend) {
    for limit in [8192, 32_768] {
        let world = patient(backend, |settings| settings.limits.header_bytes = most(limit as u32)).await;
        for (bytes, status) in [(limit, 200), (limit + 1, 431), (40_000, 431), (4 << 20, 431)] {
            let start = "GET /healthz HTTP/1.1\r\nConnection: close\r\nPadding: ";
            let answer = answer_to(&world, &format!("{start}{}\r\n\r\n", "x".repeat(bytes - start.len() - 4))).await;
            assert!(answer.starts_with(&format!("HTTP/1.1 {status}")), "{bytes} of {limit}: {answer}");
        }
    }
}

async fn a_large_body_is_refused_without_waiting_for_it(backend: Backend) {
    let world = patient(backend, |_| {}).await;
    let chunk = "x".repeat(16 * 1024 + 1);
    let sent_whole = format!("Content-Length: {}\r\n\r\n{}", 4 << 20, "x".repeat(4 << 20));
    for (route, rest) in [
        ("accounts", "Content-Length: 10000000000\r\n\r\n"),
        ("accounts", "Content-Length: 16385\r\nExpect: 100-continue\r\n\r\n"),
        ("accounts", &format!("Transfer-Encoding: chunked\r\n\r\n4001\r\n{chunk}\r\n")),
        ("accounts", &sent_whole),
        ("guests", "Content-Length: 10000000000\r\n\r\n"),
    ] {
        let answer = answer_to(&world, &format!("POST /api/v1/{route} HTTP/1.1\r\n{rest}")).await;
        assert!(answer.starts_with("HTTP/1.1 413") && answer.contains("too_large"), "{rest:.40}: {answer}");
    }
}
