//! The routes for recovery codes, keys and sessions. A key may call none that needs a token.

use deepsix_protocol::{CredentialId, http};
use reqwest::Method;

use super::{Api, fetch, perform};
use crate::Error;

pub(super) fn confirmation(password: Option<&str>) -> http::Confirmation {
    http::Confirmation::new(password.map(Into::into))
}

impl Api {
    /// The caller's ways to sign in.
    pub async fn credentials(&self) -> Result<http::OwnCredentials, Error> {
        fetch(self.get(&["me", "credentials"])).await
    }

    /// Makes a recovery code in place of any earlier one. It is not given again.
    ///
    /// Just after a sign-in through a provider, no password is needed.
    pub async fn create_recovery_code(&self, password: Option<&str>) -> Result<String, Error> {
        let request = self.request(Method::POST, &["me", "recovery-code"]).json(&confirmation(password));
        Ok(fetch::<http::RecoveryCode>(request).await?.code)
    }

    /// Spends a recovery code to set a new password, and revokes the account's other tokens, keys too.
    pub async fn recover(&self, recovery: &http::Recovery) -> Result<http::Session, Error> {
        fetch(self.request(Method::POST, &["recoveries"]).json(recovery)).await
    }

    /// Makes a key: a token for a program, which plays and reads until it is revoked. It is not given again.
    pub async fn create_key(&self, key: &http::KeyRequest) -> Result<http::NewKey, Error> {
        fetch(self.request(Method::POST, &["me", "keys"]).json(key)).await
    }

    /// The caller's keys, newest first.
    pub async fn keys(&self) -> Result<Vec<http::Key>, Error> {
        Ok(fetch::<http::Keys>(self.get(&["me", "keys"])).await?.keys)
    }

    /// One of the caller's keys.
    pub async fn key(&self, id: CredentialId) -> Result<http::Key, Error> {
        fetch(self.get(&["me", "keys", &id.to_string()])).await
    }

    /// Revokes a key, which closes its sockets.
    pub async fn revoke_key(&self, id: CredentialId) -> Result<(), Error> {
        perform(self.request(Method::DELETE, &["me", "keys", &id.to_string()])).await
    }

    /// The caller's tokens that are not keys, latest used first.
    pub async fn sessions(&self) -> Result<Vec<http::OwnSession>, Error> {
        Ok(fetch::<http::OwnSessions>(self.get(&["me", "sessions"])).await?.sessions)
    }

    /// Revokes one of those, which closes its sockets.
    pub async fn end_session(&self, id: CredentialId) -> Result<(), Error> {
        perform(self.request(Method::DELETE, &["me", "sessions", &id.to_string()])).await
    }
}
