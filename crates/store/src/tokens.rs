use deepsix_protocol::{PlayerId, UnixMs};

use crate::{
    Account, Connection, Result,
    players::{ACCOUNT, PLAYER},
    sql::{FromRow, Row, Time, Value, args},
};

/// A token's SHA-256. The token itself is never stored.
pub type TokenHash = [u8; 32];

pub struct NewToken<'a> {
    pub hash: TokenHash,
    pub player: PlayerId,
    /// Set for a key.
    pub key_name: Option<&'a str>,
    /// Its holder has just signed in through a provider.
    pub is_confirmed: bool,
}

pub struct StoredToken {
    pub hash: TokenHash,
    pub key_name: Option<String>,
    /// Unknown for those from before it was stored.
    pub created: Option<UnixMs>,
    pub last_used: UnixMs,
    /// When its holder last signed in through a provider.
    pub confirmed: Option<UnixMs>,
}

pub struct TokenUse {
    pub account: Account,
    pub token: StoredToken,
}

const TOKEN: &str = "t.hash, t.key_name, t.created, t.last_used, t.confirmed";

impl FromRow for StoredToken {
    fn from_row(row: &Row) -> Result<StoredToken> {
        Ok(StoredToken {
            hash: row.get("hash")?,
            key_name: row.get("key_name")?,
            created: row.optional_time("created")?,
            last_used: row.time("last_used")?,
            confirmed: row.optional_time("confirmed")?,
        })
    }
}

impl FromRow for TokenUse {
    fn from_row(row: &Row) -> Result<TokenUse> {
        Ok(TokenUse { account: Account::from_row(row)?, token: StoredToken::from_row(row)? })
    }
}

impl Connection {
    pub async fn add_token(&mut self, token: &NewToken<'_>, now: UnixMs) -> Result<()> {
        let sql = "INSERT INTO tokens (hash, player, key_name, created, last_used, confirmed) VALUES ($1, $2, $3, $4, $4, $5)";
        let confirmed = token.is_confirmed.then_some(Time(now));
        self.run(sql, args![&token.hash[..], token.player, token.key_name, Time(now), confirmed]).await.map(drop)
    }

    /// Latest used first.
    pub async fn tokens_of(&mut self, player: PlayerId) -> Result<Vec<StoredToken>> {
        let sql = format!("SELECT {TOKEN} FROM tokens t WHERE t.player = $1 ORDER BY t.last_used DESC, t.hash");
        self.rows(&sql, args![player]).await
    }

    pub async fn confirm_token(&mut self, hash: &TokenHash, now: UnixMs) -> Result<()> {
        self.run("UPDATE tokens SET confirmed = $2 WHERE hash = $1", args![&hash[..], Time(now)]).await.map(drop)
    }

    pub async fn token(&mut self, hash: &TokenHash) -> Result<Option<TokenUse>> {
        let sql = format!(
            "SELECT {PLAYER}, {ACCOUNT}, {TOKEN} FROM tokens t JOIN players p ON p.id = t.player WHERE t.hash = $1"
        );
        self.row(&sql, args![&hash[..]]).await
    }

    /// Those of these tokens that still exist, for players who are not banned.
    pub async fn valid_tokens(&mut self, hashes: &[TokenHash]) -> Result<Vec<TokenHash>> {
        let sql = format!(
            "SELECT t.hash FROM tokens t JOIN players p ON p.id = t.player WHERE t.hash {} AND NOT p.banned",
            self.dialect().in_list()
        );
        self.column("hash", &sql, &[Value::hashes(hashes)]).await
    }

    /// Notes that the token and its player are in use, which keeps both from being swept.
    pub async fn touch_token(&mut self, hash: &TokenHash, player: PlayerId, now: UnixMs) -> Result<()> {
        self.run("UPDATE players SET seen = $2 WHERE id = $1", args![player, Time(now)]).await?;
        self.run("UPDATE tokens SET last_used = $2 WHERE hash = $1", args![&hash[..], Time(now)]).await.map(drop)
    }

    pub async fn revoke_token(&mut self, hash: &TokenHash) -> Result<()> {
        self.run("DELETE FROM tokens WHERE hash = $1", args![&hash[..]]).await.map(drop)
    }

    /// Revokes a player's tokens, and returns them.
    pub async fn revoke_tokens(&mut self, player: PlayerId, except: Option<&TokenHash>) -> Result<Vec<TokenHash>> {
        let kept = except.map_or(&[][..], |hash| &hash[..]);
        self.column("hash", "DELETE FROM tokens WHERE player = $1 AND hash <> $2 RETURNING hash", args![player, kept])
            .await
    }

    /// Revokes the least recently used of a player's tokens beyond `most`, and returns them. Keys don't count.
    pub async fn trim_tokens(&mut self, player: PlayerId, most: u32) -> Result<Vec<TokenHash>> {
        let sql = "DELETE FROM tokens WHERE player = $1 AND key_name IS NULL AND hash NOT IN
            (SELECT hash FROM tokens WHERE player = $1 AND key_name IS NULL ORDER BY last_used DESC LIMIT $2) RETURNING hash";
        self.column("hash", sql, args![player, most]).await
    }
}
