use deepsix_protocol::{ErrorCode, Fault, Player, UnixMs, http::Session};
use deepsix_store::{Account, TokenHash, Transaction};
use sha2::{Digest, Sha256};

use crate::{
    Result,
    bus::{Notice, Topic},
    clock::MINUTE,
    node::Node,
};

/// A use is stored at most this often, so that reading isn't writing.
pub const TOUCH_EVERY: UnixMs = 60 * MINUTE;

/// A player who has shown a good token.
pub struct Caller {
    pub account: Account,
    pub token: TokenHash,
}

pub fn hash_token(token: &str) -> TokenHash {
    Sha256::digest(token).into()
}

pub fn banned() -> Fault {
    Fault::new(ErrorCode::Banned, "this player is banned")
}

pub fn unauthorized() -> Fault {
    Fault::new(ErrorCode::Unauthorized, "the token is missing, wrong, revoked or expired")
}

pub async fn authenticate(node: &Node, token: TokenHash) -> Result<Caller> {
    let (now, lifetime) = (node.now(), node.app.settings.retention.tokens.milliseconds());
    let found = node.store.read().await?.token(&token).await?;
    let found = found.filter(|found| now - found.last_used < lifetime).ok_or_else(unauthorized)?;
    if found.account.banned {
        return Err(banned());
    }
    if now - found.last_used >= TOUCH_EVERY {
        let touch = async { node.store.write().await?.touch_token(&token, found.account.player.id, now).await };
        // A full disk shouldn't keep a player from reading.
        touch.await.unwrap_or_else(|error| tracing::debug!(%error, "a token's use was not stored"));
    }
    Ok(Caller { account: found.account, token })
}

/// Adds a token for the player, and commits.
pub async fn issue(node: &Node, mut transaction: Transaction, player: Player) -> Result<Session> {
    let token = hex::encode(rand::random::<[u8; 32]>());
    let trimmed = transaction.trim_tokens(player.id, node.app.settings.limits.tokens_per_player.get() - 1).await?;
    transaction.add_token(&hash_token(&token), player.id, node.now()).await?;
    transaction.commit().await?;
    if !trimmed.is_empty() {
        node.bus.publish(Topic::Player(player.id), Notice::Revoked(Some(trimmed)));
    }
    Ok(Session::new(token, player))
}
