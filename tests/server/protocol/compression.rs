//! The page and the schemas go out gzipped to those who ask, and caches are told so.

use std::io::Read;

use flate2::read::GzDecoder;
use reqwest::Response;

use crate::support::*;

on!([sqlite]: static_bodies_are_gzipped_on_request, an_unchanged_file_varies_as_the_file_does);

fn varies_by_encoding(response: &Response) -> bool {
    response.headers().get_all("vary").iter().any(|line| line.to_str().unwrap().contains("accept-encoding"))
}

async fn static_bodies_are_gzipped_on_request(backend: Backend) {
    let world = World::start(backend).await;
    for path in ["/", "/client/link.js", "/api/v1/openapi.json", "/api/v1/protocol.schema.json"] {
        let plain = world.http().text(path).await;
        for (accepted, is_gzipped) in [("gzip", true), ("br, GZIP;q=0.5", true), ("gzip;q=0", false), ("br", false)] {
            let response = world.http().request("GET", path).header("accept-encoding", accepted).send().await.unwrap();
            assert!(response.status() == 200 && varies_by_encoding(&response), "{path}: {response:?}");
            assert_eq!(response.headers().contains_key("content-encoding"), is_gzipped, "{path}, {accepted}");
            let bytes = response.bytes().await.unwrap();
            let mut body: Box<dyn Read> =
                if is_gzipped { Box::new(GzDecoder::new(&*bytes)) } else { Box::new(&*bytes) };
            assert!(std::io::read_to_string(&mut body).unwrap() == plain, "{path}, {accepted}");
        }
    }
}

async fn an_unchanged_file_varies_as_the_file_does(backend: Backend) {
    let world = World::start(backend).await;
    let tag = world.http().request("GET", "/").send().await.unwrap().headers()["etag"].clone();
    let response = world.http().request("GET", "/").header("if-none-match", &tag).send().await.unwrap();
    assert!(response.status() == 304 && varies_by_encoding(&response), "{response:?}");
    assert_eq!(response.headers()["etag"], tag);
}
