//! The routes for signing in through an OpenID Connect provider.

use deepsix_protocol::{CredentialId, http};
use reqwest::Method;

use super::{Api, credentials::confirmation, fetch, perform};
use crate::Error;

impl Api {
    /// Begins a sign-in through a provider: keep the answer's `flow`, and open its `url` in a browser.
    pub async fn begin_flow(&self, request: &http::FlowRequest) -> Result<http::Flow, Error> {
        fetch(self.request(Method::POST, &["oidc", "flows"]).json(request)).await
    }

    /// Hands over the `code` and `state` that the provider sent the browser back with. A flow takes one answer.
    pub async fn answer_flow(&self, callback: &http::Callback) -> Result<http::CallbackResult, Error> {
        fetch(self.request(Method::POST, &["oidc", "callbacks"]).json(callback)).await
    }

    /// Makes an account after the outcome `new`. With a guest's token, that guest becomes the account.
    pub async fn register_from_flow(&self, account: &http::ProviderRegistration) -> Result<http::Session, Error> {
        fetch(self.request(Method::POST, &["oidc", "accounts"]).json(account)).await
    }

    /// Unlinks one of the identities in [`credentials`](Self::credentials), unless it is the only way to sign in.
    ///
    /// Just after a sign-in through a provider, no password is needed.
    pub async fn unlink(&self, identity: CredentialId, password: Option<&str>) -> Result<(), Error> {
        let request = self.request(Method::DELETE, &["me", "identities", &identity.to_string()]);
        perform(request.json(&confirmation(password))).await
    }
}
