//! Carries the library's requests to a provider.

use std::io::Error;

use futures_util::future::BoxFuture;
use openidconnect::{AsyncHttpClient, HttpRequest, HttpResponse};
use reqwest::{Client, redirect};

const LARGEST_ANSWER_BYTES: usize = 1 << 20;

pub struct Transport(Client);

impl Transport {
    /// Without `tls` it is for a provider on loopback, and needs neither a proxy nor the system's certificates.
    pub fn new(tls: bool) -> reqwest::Result<Transport> {
        #[allow(deprecated, reason = "ring lacks post-quantum algorithms, but is the one that is built")]
        let _already_installed = rustls::crypto::ring::default_provider().install_default();
        // A redirect could take the client's secret elsewhere.
        let client = Client::builder().redirect(redirect::Policy::none()).https_only(tls);
        if tls { client } else { client.no_proxy().tls_certs_only([]) }.build().map(Transport)
    }

    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, Error> {
        let request = request.try_into().map_err(Error::other)?;
        let mut response = self.0.execute(request).await.map_err(Error::other)?;
        if response.status().is_server_error() {
            return Err(Error::other(format!("it answered {}", response.status())));
        }
        let mut answer = HttpResponse::new(Vec::new());
        *answer.status_mut() = response.status();
        *answer.headers_mut() = response.headers().clone();
        while let Some(chunk) = response.chunk().await.map_err(Error::other)? {
            answer.body_mut().extend_from_slice(&chunk);
            if answer.body().len() > LARGEST_ANSWER_BYTES {
                return Err(Error::other("its answer is over 1 MiB"));
            }
        }
        Ok(answer)
    }
}

impl<'c> AsyncHttpClient<'c> for Transport {
    type Error = Error;
    type Future = BoxFuture<'c, Result<HttpResponse, Error>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(self.send(request))
    }
}
