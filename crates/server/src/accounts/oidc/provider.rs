//! The code flow with one provider. Nothing is cached: each step discovers afresh, so a rotated key is never stale, and
//! nobody is sent to a provider that is down.

use std::{collections::BTreeMap, error::Error, time::Duration};

use deepsix_protocol::UnixMs;
use openidconnect::{
    AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet, IdToken,
    IssuerUrl, Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RequestTokenError, Scope,
    TokenResponse, UserInfoClaims,
    core::{
        CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreGenderClaim, CoreJweContentEncryptionAlgorithm,
        CoreJwsSigningAlgorithm, CoreProviderMetadata,
    },
};
use tokio::{sync::Semaphore, time::timeout};

use super::{FlowSecret, claims::Claims, transport::Transport};
use crate::base::{
    Refusal, Result,
    settings::{self, Settings},
};

/// Bounds what a provider that hangs can hold here.
const STEPS_AT_ONCE: usize = 256;

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;
type IdTokenWithAllClaims =
    IdToken<Claims, CoreGenderClaim, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm>;

/// By id.
pub struct Providers(BTreeMap<String, Provider>);

pub struct Provider {
    id: String,
    pub settings: settings::Provider,
    issuer: IssuerUrl,
    page: RedirectUrl,
    transport: Transport,
    patience: Duration,
    steps: Semaphore,
}

/// Someone whom a provider has vouched for.
pub struct Person {
    pub subject: String,
    pub suggested_name: Option<String>,
    /// When they last signed in there, if it says.
    signed_in: Option<UnixMs>,
}

impl Providers {
    /// It asks them nothing, so a server starts while they are down.
    pub fn new(settings: &Settings) -> Result<Providers, String> {
        let build = |(id, own): (&String, &settings::Provider)| {
            let provider =
                Provider::new(id, own, settings).map_err(|cause| format!("`oidc.{id}`: {}", explain(&*cause)))?;
            Ok((id.clone(), provider))
        };
        settings.oidc.iter().map(build).collect::<Result<_, String>>().map(Providers)
    }

    pub(super) fn get(&self, id: &str) -> Result<&Provider> {
        Ok(self.0.get(id).ok_or(Refusal::NoSuchProvider)?)
    }

    pub fn id_of_issuer(&self, issuer: &str) -> Option<String> {
        self.0.values().find(|provider| provider.settings.issuer == issuer).map(|provider| provider.id.clone())
    }
}

impl Provider {
    fn new(id: &str, own: &settings::Provider, settings: &Settings) -> Result<Provider, Box<dyn Error>> {
        let issuer = IssuerUrl::new(own.issuer.clone())?;
        Ok(Provider {
            id: id.into(),
            settings: own.clone(),
            page: RedirectUrl::from_url(settings.site.page_url().ok_or("it needs `site.url`")?),
            transport: Transport::new(issuer.url().scheme() == "https")?,
            issuer,
            patience: settings.limits.provider_timeout.0,
            steps: Semaphore::new(STEPS_AT_ONCE),
        })
    }

    /// Where to send the browser. `afresh` asks the provider not to go by a session of its own.
    pub async fn authorization_url(&self, flow: &FlowSecret, afresh: bool) -> Result<String> {
        let client = self.step(self.discover()).await?;
        let (state, nonce) = (CsrfToken::new(flow.state()), Nonce::new(flow.nonce()));
        let mut request = client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce)
            .add_scopes(self.settings.scopes.iter().filter(|scope| *scope != "openid").cloned().map(Scope::new))
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(flow.verifier())));
        if afresh && self.settings.reauthenticates {
            request = request.add_prompt(CoreAuthPrompt::Login).set_max_age(Duration::ZERO);
        }
        Ok(request.url().0.into())
    }

    /// Redeems the code that the browser came back with.
    pub async fn identify(&self, flow: &FlowSecret, code: String) -> Result<Person> {
        self.step(self.redeem(flow, code)).await
    }

    /// Whether the person signed in there after that time. A provider that can't be asked to sign them in afresh is
    /// taken at its word.
    pub fn has_seen_since(&self, person: &Person, since: UnixMs) -> bool {
        !self.settings.reauthenticates || person.signed_in.is_some_and(|time| time > since)
    }

    async fn step<T>(&self, requests: impl Future<Output = Result<T>>) -> Result<T> {
        let _turn = self.steps.try_acquire().map_err(|_| Refusal::ProviderDown)?;
        timeout(self.patience, requests).await.map_err(|late| self.down(&late))?
    }

    async fn discover(&self) -> Result<Client> {
        let metadata = CoreProviderMetadata::discover_async(self.issuer.clone(), &self.transport).await;
        let secret = self.settings.client_secret.as_ref().map(|secret| ClientSecret::new(secret.expose().into()));
        let id = ClientId::new(self.settings.client_id.clone());
        let client = CoreClient::from_provider_metadata(metadata.map_err(|error| self.down(&error))?, id, secret);
        Ok(client.set_redirect_uri(self.page.clone()))
    }

    async fn redeem(&self, flow: &FlowSecret, code: String) -> Result<Person> {
        let client = self.discover().await?;
        let request = client.exchange_code(AuthorizationCode::new(code)).map_err(|error| self.down(&error))?;
        let answer =
            request.set_pkce_verifier(PkceCodeVerifier::new(flow.verifier())).request_async(&self.transport).await;
        let tokens = answer.map_err(|error| match error {
            RequestTokenError::Request(_) => self.down(&error),
            _ => self.refused(&error),
        })?;

        // The core client's type drops the claims that it doesn't know, so the token is read again.
        let id_token = tokens.id_token().ok_or(Refusal::ProviderRefused)?.to_string();
        let id_token: IdTokenWithAllClaims = id_token.parse().map_err(|error| self.refused(&error))?;
        let verified = id_token.into_claims(&client.id_token_verifier(), &Nonce::new(flow.nonce()));
        let verified = verified.map_err(|error| self.refused(&error))?;
        let subject = verified.subject().clone();
        if subject.is_empty() || subject.len() > 255 || subject.contains('\0') {
            return Err(Refusal::ProviderRefused.into());
        }
        let mut claims = Claims::all_of(&verified);
        let suggested_name = claims.suggested_name();

        if let Some(claim) = &self.settings.claim {
            if !claims.has(claim)
                && let Ok(request) = client.user_info(tokens.access_token().clone(), Some(subject.clone()))
            {
                let answer: UserInfoClaims<Claims, CoreGenderClaim> =
                    request.request_async(&self.transport).await.map_err(|error| self.down(&error))?;
                claims = Claims::all_of(&answer);
            }
            if !claims.match_any(claim, &self.settings.claim_values) {
                return Err(Refusal::ClaimMissing.into());
            }
        }
        Ok(Person {
            subject: subject.into(),
            signed_in: verified.auth_time().map(|time| time.timestamp_millis()),
            suggested_name: suggested_name.or_else(|| claims.suggested_name()),
        })
    }

    fn down(&self, cause: &dyn Error) -> Refusal {
        tracing::warn!(provider = self.id, cause = explain(cause), "a provider can't be used");
        Refusal::ProviderDown
    }

    /// The cause is for the operator, whose client secret may be wrong.
    fn refused(&self, cause: &dyn Error) -> Refusal {
        tracing::warn!(provider = self.id, cause = explain(cause), "a sign-in through a provider failed");
        Refusal::ProviderRefused
    }
}

fn explain(error: &dyn Error) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}"))
}
