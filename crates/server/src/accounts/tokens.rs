use deepsix_protocol::{Player, PlayerId, UnixMs, http::Session};
use deepsix_referee::time::{HOUR, MINUTE};
use deepsix_store::{Account, NewToken, PlayerState, StoredToken, TokenHash, TokenUse, Transaction};
use sha2::{Digest, Sha256};

use super::Accounts;
use crate::{
    base::{Refusal, Result},
    bus::{Notice, Topic},
};

/// A use is stored at most this often, so that reading isn't writing.
pub const TOUCH_EVERY_MS: i64 = HOUR;
pub const CONFIRMED_FOR_MS: i64 = 5 * MINUTE;

/// A player who has shown a good token.
pub struct Caller {
    pub account: Account,
    pub token: TokenHash,
    pub is_key: bool,
    /// Set while a sign-in through a provider stands in for their password.
    pub confirmed_until: Option<UnixMs>,
}

/// How the one who is given a token showed who they are.
pub enum Proof {
    Provider,
    Other,
}

impl Caller {
    pub fn id(&self) -> PlayerId {
        self.account.player.id
    }

    pub fn check_is_no_key(&self) -> Result<()> {
        if self.is_key { Err(Refusal::KeyNotAllowed.into()) } else { Ok(()) }
    }

    /// Refuses a key, and a guest.
    pub fn check_is_owner_of_account(&self) -> Result<()> {
        if self.account.player.guest { Err(Refusal::NeedsAccount.into()) } else { self.check_is_no_key() }
    }
}

pub fn hash_token(token: &str) -> TokenHash {
    Sha256::digest(token).into()
}

pub fn random_token() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}

pub fn check_not_banned(account: &Account) -> Result<()> {
    account.ban.clone().map_or(Ok(()), |ban| Err(Refusal::Banned(ban).into()))
}

impl Accounts {
    pub async fn authenticate(&self, token: TokenHash) -> Result<Caller> {
        let now = self.clock.now();
        let found = self.store.read().await?.token(&token).await?;
        let TokenUse { account, token: stored } =
            found.filter(|found| !self.has_expired(&found.token)).ok_or(Refusal::BadToken)?;
        check_not_banned(&account)?;
        if now - stored.last_used >= TOUCH_EVERY_MS {
            let touch = async { self.store.write().await?.touch_token(&token, account.player.id, now).await };
            // A full disk shouldn't keep a player from reading.
            touch.await.unwrap_or_else(|error| tracing::debug!(%error, "a token's use was not stored"));
        }
        let confirmed_until = stored.confirmed.map(|time| time + CONFIRMED_FOR_MS).filter(|&until| now < until);
        Ok(Caller { account, token, is_key: stored.key_name.is_some(), confirmed_until })
    }

    /// The state of a player who has been authenticated. `None` if their token has been revoked since.
    pub async fn state_unless_revoked(&self, player: PlayerId, token: TokenHash) -> Result<Option<PlayerState>> {
        let mut connection = self.store.read().await?;
        if connection.valid_tokens(&[token]).await?.is_empty() {
            return Ok(None);
        }
        Ok(connection.player_state(player).await?)
    }

    pub async fn sign_out(&self, caller: &Caller) -> Result<()> {
        self.revoke(caller.id(), caller.token).await
    }

    pub(super) async fn revoke(&self, player: PlayerId, token: TokenHash) -> Result<()> {
        self.store.write().await?.revoke_token(&token).await?;
        self.close_sockets_of(player, vec![token]);
        Ok(())
    }

    /// Adds a token for the player, and commits.
    pub(super) async fn issue_token(
        &self,
        mut transaction: Transaction,
        player: Player,
        proof: Proof,
    ) -> Result<Session> {
        let token = random_token();
        let trimmed = transaction.trim_tokens(player.id, self.settings.tokens_per_player.get() - 1).await?;
        let is_confirmed = matches!(proof, Proof::Provider);
        let new = NewToken { hash: hash_token(&token), player: player.id, key_name: None, is_confirmed };
        transaction.add_token(&new, self.clock.now()).await?;
        transaction.commit().await?;
        self.close_sockets_of(player.id, trimmed);
        Ok(Session::new(token, player))
    }

    pub(super) fn close_sockets_of(&self, player: PlayerId, revoked: Vec<TokenHash>) {
        if !revoked.is_empty() {
            self.bus.publish(Topic::Player(player), Notice::Revoked(Some(revoked)));
        }
    }

    pub(super) fn has_expired(&self, token: &StoredToken) -> bool {
        token.key_name.is_none() && token.last_used <= self.clock.ago(self.settings.token_lifetime.milliseconds())
    }
}
