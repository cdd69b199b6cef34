use deepsix_protocol::{Player, PlayerId, http::Session};
use deepsix_referee::time::HOUR;
use deepsix_store::{Account, PlayerState, TokenHash, Transaction};
use sha2::{Digest, Sha256};

use super::Accounts;
use crate::{
    base::{Refusal, Result},
    bus::{Notice, Topic},
};

/// A use is stored at most this often, so that reading isn't writing.
pub const TOUCH_EVERY_MS: i64 = HOUR;

/// A player who has shown a good token.
pub struct Caller {
    pub account: Account,
    pub token: TokenHash,
}

impl Caller {
    pub fn id(&self) -> PlayerId {
        self.account.player.id
    }
}

pub fn hash_token(token: &str) -> TokenHash {
    Sha256::digest(token).into()
}

impl Accounts {
    pub async fn authenticate(&self, token: TokenHash) -> Result<Caller> {
        let now = self.clock.now();
        let found = self.store.read().await?.token(&token).await?.ok_or(Refusal::BadToken)?;
        if found.last_used <= self.clock.ago(self.settings.token_lifetime.milliseconds()) {
            return Err(Refusal::BadToken.into());
        }
        if found.account.banned {
            return Err(Refusal::Banned.into());
        }
        if now - found.last_used >= TOUCH_EVERY_MS {
            let touch = async { self.store.write().await?.touch_token(&token, found.account.player.id, now).await };
            // A full disk shouldn't keep a player from reading.
            touch.await.unwrap_or_else(|error| tracing::debug!(%error, "a token's use was not stored"));
        }
        Ok(Caller { account: found.account, token })
    }

    /// The state of a player who has been authenticated. `None` if their token has been revoked since.
    pub async fn state_unless_revoked(&self, player: PlayerId, token: TokenHash) -> Result<Option<PlayerState>> {
        let mut connection = self.store.read().await?;
        if connection.valid_tokens(&[token]).await?.is_empty() {
            return Ok(None);
        }
        Ok(connection.player_state(player).await?)
    }

    /// Adds a token for the player, and commits.
    pub(super) async fn issue_token(&self, mut transaction: Transaction, player: Player) -> Result<Session> {
        let token = hex::encode(rand::random::<[u8; 32]>());
        let trimmed = transaction.trim_tokens(player.id, self.settings.tokens_per_player.get() - 1).await?;
        transaction.add_token(&hash_token(&token), player.id, self.clock.now()).await?;
        transaction.commit().await?;
        if !trimmed.is_empty() {
            self.bus.publish(Topic::Player(player.id), Notice::Revoked(Some(trimmed)));
        }
        Ok(Session::new(token, player))
    }
}
