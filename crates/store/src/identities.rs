//! Who accounts are to OpenID Connect providers, and the sign-ins through them that are under way.

use deepsix_protocol::{CredentialId, FlowPurpose, PlayerId, UnixMs};

use crate::{
    Connection, Result, TokenHash,
    sql::{FromRow, Row, Time, args},
};

pub struct StoredIdentity {
    pub id: CredentialId,
    pub issuer: String,
    pub created: UnixMs,
}

pub struct StoredFlow {
    pub provider: String,
    pub purpose: FlowPurpose,
    /// The one that began it, unless it is a plain sign-in.
    pub token: Option<TokenHash>,
    /// Set while one whom the provider vouched for chooses a name.
    pub subject: Option<String>,
}

const FLOW: &str = "provider, purpose, token, subject";

impl FromRow for StoredIdentity {
    fn from_row(row: &Row) -> Result<StoredIdentity> {
        Ok(StoredIdentity { id: row.get("id")?, issuer: row.get("issuer")?, created: row.time("created")? })
    }
}

impl FromRow for StoredFlow {
    fn from_row(row: &Row) -> Result<StoredFlow> {
        Ok(StoredFlow {
            provider: row.get("provider")?,
            purpose: row.get("purpose")?,
            token: row.get("token")?,
            subject: row.get("subject")?,
        })
    }
}

impl Connection {
    /// Fails with `Taken` if the identity is linked, or the player has another from that issuer.
    pub async fn add_identity(
        &mut self,
        player: PlayerId,
        issuer: &str,
        subject: &str,
        is_founding: bool,
        now: UnixMs,
    ) -> Result<()> {
        let sql = "INSERT INTO identities (issuer, subject, player, id, created, is_founding) VALUES ($1, $2, $3, $4, $5, $6)";
        self.run(sql, args![issuer, subject, player, CredentialId::random().0, Time(now), is_founding]).await.map(drop)
    }

    pub async fn owner_of_identity(&mut self, issuer: &str, subject: &str) -> Result<Option<PlayerId>> {
        let sql = "SELECT player FROM identities WHERE issuer = $1 AND subject = $2";
        Ok(self.column("player", sql, args![issuer, subject]).await?.pop())
    }

    /// Oldest first.
    pub async fn identities_of(&mut self, player: PlayerId) -> Result<Vec<StoredIdentity>> {
        self.rows(
            "SELECT id, issuer, created FROM identities WHERE player = $1 ORDER BY created, issuer",
            args![player],
        )
        .await
    }

    /// False if the player has no such identity.
    pub async fn remove_identity(&mut self, player: PlayerId, id: CredentialId) -> Result<bool> {
        Ok(self.run("DELETE FROM identities WHERE player = $1 AND id = $2", args![player, id.0]).await? == 1)
    }

    /// Keeps only the one that the account was made with, if any.
    pub async fn remove_linked_identities(&mut self, player: PlayerId) -> Result<()> {
        let sql = "DELETE FROM identities WHERE player = $1 AND NOT is_founding";
        self.run(sql, args![player]).await.map(drop)
    }

    pub async fn add_flow(&mut self, hash: &TokenHash, flow: &StoredFlow, expires: UnixMs) -> Result<()> {
        let sql = "INSERT INTO flows (hash, provider, purpose, token, expires) VALUES ($1, $2, $3, $4, $5)";
        let token = flow.token.as_ref().map(|hash| &hash[..]);
        self.run(sql, args![&hash[..], &*flow.provider, flow.purpose.name(), token, Time(expires)]).await.map(drop)
    }

    /// Gives each flow to one caller only.
    pub async fn answer_flow(&mut self, hash: &TokenHash, now: UnixMs) -> Result<Option<StoredFlow>> {
        let sql = format!(
            "UPDATE flows SET answered = TRUE WHERE hash = $1 AND NOT answered AND expires > $2 RETURNING {FLOW}"
        );
        self.row(&sql, args![&hash[..], Time(now)]).await
    }

    pub async fn set_subject_of_flow(&mut self, hash: &TokenHash, subject: &str, expires: UnixMs) -> Result<()> {
        let sql = "UPDATE flows SET subject = $2, expires = $3 WHERE hash = $1";
        self.run(sql, args![&hash[..], subject, Time(expires)]).await.map(drop)
    }

    pub async fn flow(&mut self, hash: &TokenHash, now: UnixMs) -> Result<Option<StoredFlow>> {
        self.row(&format!("SELECT {FLOW} FROM flows WHERE hash = $1 AND expires > $2"), args![&hash[..], Time(now)])
            .await
    }

    /// False if it had gone already.
    pub async fn remove_flow(&mut self, hash: &TokenHash) -> Result<bool> {
        Ok(self.run("DELETE FROM flows WHERE hash = $1", args![&hash[..]]).await? == 1)
    }
}
