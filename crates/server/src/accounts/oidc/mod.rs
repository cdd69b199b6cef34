//! Signing in through OpenID Connect providers.
//!
//! There are no cookies. The browser that begins a flow keeps its secret, and no other can finish it.

mod claims;
mod provider;
mod transport;

use deepsix_protocol::{
    FlowOutcome, FlowPurpose, PlayerId, SignUp,
    http::{Callback, CallbackResult, Flow, FlowRequest, ProviderRegistration, Session},
};
use deepsix_referee::time::MINUTE;
use deepsix_store::{Connection, Error, StoredFlow, TokenHash};
pub use provider::Providers;
use provider::{Person, Provider};

use super::{
    Accounts, Caller, check_name, hash_token,
    sign_up::Application,
    tokens::{CONFIRMED_FOR_MS, Proof, check_not_banned, random_token},
};
use crate::base::{Refusal, Result, limits::Address};

/// To sign in at the provider, and again to choose a name.
const FLOW_LASTS_MS: i64 = 10 * MINUTE;

/// All that a flow must keep secret comes from this, so the store holds none of it.
pub struct FlowSecret(String);

impl FlowSecret {
    fn hash(&self) -> TokenHash {
        hash_token(&self.0)
    }

    fn derive(&self, label: &str) -> String {
        hex::encode(hash_token(&format!("{label}:{}", self.0)))
    }

    fn state(&self) -> String {
        self.derive("state")
    }

    fn nonce(&self) -> String {
        self.derive("nonce")
    }

    fn verifier(&self) -> String {
        self.derive("verifier")
    }
}

impl Accounts {
    pub async fn begin_flow(&self, from: Address, caller: Option<Caller>, form: FlowRequest) -> Result<Flow> {
        let purpose = form.purpose.unwrap_or(FlowPurpose::SignIn);
        let mut token = None;
        if purpose != FlowPurpose::SignIn {
            let caller = caller.ok_or(Refusal::BadToken)?;
            caller.check_is_owner_of_account()?;
            if purpose == FlowPurpose::Link {
                self.confirm(&caller, from, form.password).await?;
            }
            token = Some(caller.token);
        }
        let provider = self.providers.get(&form.provider)?;
        self.rates.sign_ins.check(from)?;
        let secret = FlowSecret(random_token());
        let url = provider.authorization_url(&secret, purpose != FlowPurpose::SignIn).await?;
        let flow = StoredFlow { provider: form.provider, purpose, token, subject: None };
        self.store.write().await?.add_flow(&secret.hash(), &flow, self.clock.now() + FLOW_LASTS_MS).await?;
        Ok(Flow::new(secret.0, url))
    }

    pub async fn answer_flow(&self, caller: Option<Caller>, form: Callback) -> Result<CallbackResult> {
        let secret = FlowSecret(form.flow);
        let flow = self.store.write().await?.answer_flow(&secret.hash(), self.clock.now()).await?;
        let flow = flow.filter(|_| form.state == secret.state()).ok_or(Refusal::NoSuchFlow)?;
        let caller = match flow.token {
            Some(token) => Some(caller.filter(|caller| caller.token == token).ok_or(Refusal::NoSuchFlow)?),
            None => None,
        };
        let provider = self.providers.get(&flow.provider)?;
        // One provider may have sent the browser on to another, to be given that one's code (RFC 9207).
        if form.iss.is_some_and(|issuer| issuer != provider.settings.issuer) {
            return Err(Refusal::NoSuchFlow.into());
        }
        let person = provider.identify(&secret, form.code).await?;
        let is_present = provider.has_seen_since(&person, self.clock.ago(CONFIRMED_FOR_MS));
        let owner = self.store.read().await?.owner_of_identity(&provider.settings.issuer, &person.subject).await?;

        match (caller, owner) {
            (None, Some(owner)) => {
                self.sign_in_as(owner, if is_present { Proof::Provider } else { Proof::Other }).await
            }
            (None, None) => self.await_name(&secret, provider, person).await,
            (Some(caller), owner) if flow.purpose == FlowPurpose::Link => {
                if owner != Some(caller.id()) {
                    let mut transaction = self.lock_if_unchanged(&caller.account).await?;
                    self.link(&mut transaction, caller.id(), provider, &person.subject, false).await?;
                    transaction.commit().await?;
                }
                Ok(CallbackResult::new(FlowOutcome::Linked))
            }
            (Some(caller), owner) if owner != Some(caller.id()) => Err(Refusal::WrongIdentity.into()),
            (Some(_), _) if !is_present => {
                tracing::warn!(
                    provider = flow.provider,
                    "a confirmation had no recent `auth_time`: see `reauthenticates`"
                );
                Err(Refusal::ProviderRefused.into())
            }
            (Some(caller), _) => {
                self.store.write().await?.confirm_token(&caller.token, self.clock.now()).await?;
                Ok(CallbackResult::new(FlowOutcome::Confirmed))
            }
        }
    }

    /// Makes an account for one whom a provider has vouched for, or makes one of the guest who calls.
    pub async fn register_from_flow(
        &self,
        from: Address,
        guest: Option<Caller>,
        form: ProviderRegistration,
    ) -> Result<Session> {
        let name = check_name(&form.name)?;
        let hash = FlowSecret(form.flow).hash();
        let Some(StoredFlow { provider, subject: Some(subject), .. }) =
            self.store.read().await?.flow(&hash, self.clock.now()).await?
        else {
            return Err(Refusal::NoSuchFlow.into());
        };
        let provider = self.providers.get(&provider)?;
        let application =
            Application { name, bot: false, guest, invite: form.invite, is_admitted: provider.settings.admits };
        let applicant = self.vet(from, application).await?;
        let mut transaction = self.enrol(&applicant, None).await?;
        if !transaction.remove_flow(&hash).await? {
            return Err(Refusal::NoSuchFlow.into());
        }
        self.link(&mut transaction, applicant.player.id, provider, &subject, true).await?;
        self.issue_token(transaction, applicant.player, Proof::Provider).await
    }

    async fn sign_in_as(&self, player: PlayerId, proof: Proof) -> Result<CallbackResult> {
        let mut transaction = self.store.begin().await?;
        let account = transaction.lock_account(player).await?.ok_or(Refusal::NoSuchFlow)?;
        check_not_banned(&account)?;
        let mut result = CallbackResult::new(FlowOutcome::SignedIn);
        result.session = Some(self.issue_token(transaction, account.player, proof).await?);
        Ok(result)
    }

    async fn await_name(&self, secret: &FlowSecret, provider: &Provider, person: Person) -> Result<CallbackResult> {
        if self.sign_up.mode == SignUp::Closed && !provider.settings.admits {
            return Err(Refusal::SignUpClosed.into());
        }
        let expires = self.clock.now() + FLOW_LASTS_MS;
        self.store.write().await?.set_subject_of_flow(&secret.hash(), &person.subject, expires).await?;
        let mut result = CallbackResult::new(FlowOutcome::New);
        result.suggested_name = person.suggested_name;
        Ok(result)
    }

    async fn link(
        &self,
        connection: &mut Connection,
        player: PlayerId,
        provider: &Provider,
        subject: &str,
        is_founding: bool,
    ) -> Result<()> {
        match connection.add_identity(player, &provider.settings.issuer, subject, is_founding, self.clock.now()).await {
            Err(Error::Taken) => Err(Refusal::IdentityTaken.into()),
            outcome => Ok(outcome?),
        }
    }
}
