mod admin;
mod credentials;
mod downloads;
mod opponents;
mod providers;
mod routes;
mod site;
mod tournaments;

use std::{fmt, sync::Arc, time::Duration};

pub use admin::Admin;
use deepsix_protocol::{API_PREFIX, Fault, http::Problem};
pub use downloads::{Export, Replays};
use reqwest::{Client, Method, RequestBuilder, Response, header::RETRY_AFTER, redirect};
pub use routes::{Ladder, Page};
use serde::de::DeserializeOwned;
use url::Url;

use crate::Error;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

/// A server's HTTP routes, and the token to call them with. Clones share their connections.
///
/// ```no_run
/// use deepsix_client::{Api, Ladder, Page, protocol::http::Registration};
///
/// # async fn run() -> Result<(), deepsix_client::Error> {
/// let api = Api::new("https://example.org")?;
/// let signed_in = api.register(&Registration::new("nelson", "a long password")).await?;
/// println!("{:?}", api.with_token(signed_in.token).me().await?);
///
/// for entry in api.leaderboard("classic", Ladder::default(), &Page::of(10)).await?.entries {
///     println!("{} {} {}", entry.rank, entry.player.name, entry.rating);
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Api {
    http: Client,
    root: Arc<Url>,
    token: Option<Arc<str>>,
}

impl Api {
    /// The server at an `http` or `https` address, which may have a path. Without a scheme, it is `http`.
    ///
    /// This makes ring the process's TLS provider, unless one is installed already.
    pub fn new(address: &str) -> Result<Api, Error> {
        let root = root_url(address.trim()).ok_or_else(|| Error::BadAddress(address.into()))?;
        #[allow(deprecated, reason = "ring lacks post-quantum algorithms; a caller can install another provider")]
        let _already_installed = rustls::crypto::ring::default_provider().install_default();
        // The socket follows no redirect and uses no proxy, so neither do the routes.
        let mut http = Client::builder().timeout(REQUEST_TIMEOUT).redirect(redirect::Policy::none()).no_proxy();
        if root.scheme() == "http" {
            // Loading the system's certificates fails where it has none.
            http = http.tls_certs_only([]);
        }
        Ok(Api { http: http.build().map_err(Error::network)?, root: Arc::new(root), token: None })
    }

    /// The same server, called as the player whom this token or key signs in.
    #[must_use]
    pub fn with_token(&self, token: impl Into<Arc<str>>) -> Api {
        Api { token: Some(token.into()), ..self.clone() }
    }

    /// The token in use.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    pub(crate) fn socket_url(&self) -> String {
        self.route(&["ws"]).as_str().replacen("http", "ws", 1)
    }

    fn route(&self, segments: &[&str]) -> Url {
        self.url(API_PREFIX.split('/').skip(1).chain(segments.iter().copied()))
    }

    fn url<'a>(&self, segments: impl IntoIterator<Item = &'a str>) -> Url {
        let mut url = Url::clone(&self.root);
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url
    }

    fn get(&self, segments: &[&str]) -> RequestBuilder {
        self.request(Method::GET, segments)
    }

    fn request(&self, method: Method, segments: &[&str]) -> RequestBuilder {
        let request = self.http.request(method, self.route(segments));
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None => request,
        }
    }
}

impl fmt::Debug for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Api").field("root", &self.root.as_str()).finish_non_exhaustive()
    }
}

fn root_url(address: &str) -> Option<Url> {
    let scheme = if address.contains("://") { "" } else { "http://" };
    let mut url = Url::parse(&format!("{scheme}{address}")).ok()?;
    url.set_query(None);
    url.set_fragment(None);
    matches!(url.scheme(), "http" | "https").then_some(url)
}

async fn fetch<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, Error> {
    let body = succeed(request).await?.bytes().await.map_err(Error::network)?;
    Ok(serde_json::from_slice(&body)?)
}

async fn perform(request: RequestBuilder) -> Result<(), Error> {
    succeed(request).await.map(drop)
}

async fn succeed(request: RequestBuilder) -> Result<Response, Error> {
    let response = request.send().await.map_err(Error::network)?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let wait_s = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse::<u64>().ok());
    let problem: Problem = response.json().await.map_err(|_| Error::Status(status.as_u16()))?;
    let mut fault = Fault::new(problem.code, problem.detail);
    fault.reason = problem.reason;
    fault.params = problem.params;
    fault.retry_after_ms = wait_s.map(|seconds| seconds.saturating_mul(1000));
    Err(fault.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_write_them() {
        for (address, socket) in [
            (" 127.0.0.1:8080 ", "ws://127.0.0.1:8080/api/v1/ws"),
            ("localhost:8080/", "ws://localhost:8080/api/v1/ws"),
            ("HTTPS://example.org/games/?a=1#/top", "wss://example.org/games/api/v1/ws"),
        ] {
            assert_eq!(Api::new(address).unwrap().socket_url(), socket);
        }
        for address in ["", "ftp://example.org", "two words"] {
            assert!(matches!(Api::new(address), Err(Error::BadAddress(_))), "{address}");
        }
    }

    #[test]
    fn a_name_stays_one_path_segment() {
        let url = Api::new("localhost").unwrap().route(&["players", "李/?"]);
        assert_eq!(url.path(), "/api/v1/players/%E6%9D%8E%2F%3F");
    }

    #[test]
    fn debug_hides_the_token() {
        assert!(!format!("{:?}", Api::new("localhost").unwrap().with_token("secret")).contains("secret"));
    }
}
