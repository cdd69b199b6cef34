//! A player's own tokens: keys, which they make for programs, and sessions, which signing in gives.

use std::cmp::Reverse;

use deepsix_protocol::{
    CredentialId, PlayerId,
    http::{Key, KeyRequest, Keys, NewKey, OwnSession, OwnSessions},
};
use deepsix_store::{NewToken, StoredToken, TokenHash};
use sha2::{Digest, Sha256};
use uuid::Builder;

use super::{Accounts, Caller, hash_token, tokens::random_token};
use crate::base::{Refusal, Result, limits::Address, text::check_text};

const LONGEST_NAME: usize = 40;

/// Derived, so that tokens from before ids have one. It gives nothing of the hash away.
fn id_of(token: &TokenHash) -> CredentialId {
    let digest = Sha256::digest(token);
    CredentialId(Builder::from_random_bytes(std::array::from_fn(|index| digest[index])).into_uuid())
}

fn as_key(token: StoredToken) -> Option<Key> {
    Some(Key::new(id_of(&token.hash), token.key_name?, token.created?, token.last_used))
}

impl Accounts {
    pub async fn add_key(&self, caller: &Caller, from: Address, form: KeyRequest) -> Result<NewKey> {
        let name = check_text("name", &form.name, LONGEST_NAME)?;
        self.confirm(caller, from, form.password).await?;
        let mut transaction = self.lock_if_unchanged(&caller.account).await?;
        let most = self.settings.keys_per_player.get();
        if transaction.tokens_of(caller.id()).await?.into_iter().filter_map(as_key).count() >= most as usize {
            return Err(Refusal::TooManyKeys(most).into());
        }
        let token = random_token();
        let new =
            NewToken { hash: hash_token(&token), player: caller.id(), key_name: Some(&name), is_confirmed: false };
        transaction.add_token(&new, self.clock.now()).await?;
        transaction.commit().await?;
        Ok(NewKey::new(id_of(&new.hash), token))
    }

    pub async fn keys(&self, player: PlayerId) -> Result<Keys> {
        let mut keys: Vec<_> = self.tokens_of(player).await?.filter_map(as_key).collect();
        keys.sort_by_key(|key| Reverse((key.created, key.id)));
        Ok(Keys::new(keys))
    }

    pub async fn key(&self, player: PlayerId, id: CredentialId) -> Result<Key> {
        Ok(self.token_of(player, id).await?.and_then(as_key).ok_or(Refusal::NoSuchKey)?)
    }

    pub async fn revoke_key(&self, player: PlayerId, id: CredentialId) -> Result<()> {
        let key = self.token_of(player, id).await?.filter(|token| token.key_name.is_some());
        self.revoke(player, key.ok_or(Refusal::NoSuchKey)?.hash).await
    }

    pub async fn sessions(&self, caller: &Caller) -> Result<OwnSessions> {
        let sessions = self.tokens_of(caller.id()).await?.filter(|token| token.key_name.is_none());
        let shown = |token: StoredToken| {
            OwnSession::new(id_of(&token.hash), token.created, token.last_used, token.hash == caller.token)
        };
        Ok(OwnSessions::new(sessions.map(shown).collect()))
    }

    pub async fn end_session(&self, player: PlayerId, id: CredentialId) -> Result<()> {
        let session = self.token_of(player, id).await?.filter(|token| token.key_name.is_none());
        self.revoke(player, session.ok_or(Refusal::NoSuchSession)?.hash).await
    }

    async fn tokens_of(&self, player: PlayerId) -> Result<impl Iterator<Item = StoredToken>> {
        Ok(self.store.read().await?.tokens_of(player).await?.into_iter().filter(|token| !self.has_expired(token)))
    }

    async fn token_of(&self, player: PlayerId, id: CredentialId) -> Result<Option<StoredToken>> {
        Ok(self.tokens_of(player).await?.find(|token| id_of(&token.hash) == id))
    }
}
