//! Signing in by password, changing it, and recovering from its loss.

use deepsix_protocol::{
    CredentialId, PlayerId,
    http::{Credentials, Identity, OwnCredentials, PasswordChange, Recovery, RecoveryCode, Session},
};
use deepsix_store::{Account, TokenHash, Transaction};

use super::{
    Accounts, Caller, Passwords,
    codes::{canonical_code, recovery_code},
    hash_token, name_key,
    tokens::{Proof, check_not_banned},
};
use crate::base::{
    Refusal, Result,
    limits::{Address, Share},
};

impl Accounts {
    pub async fn sign_in(&self, from: Address, form: Credentials) -> Result<Session> {
        let key = self.admit_guess(from, &form.name)?;
        let account = self.store.read().await?.account_named(&key).await?;
        self.passwords.verify(Share::of(from), form.password, account.as_ref()).await?;
        let account = account.ok_or(Refusal::BadCredentials)?;
        self.rates.note_owner(&key, from);
        check_not_banned(&account)?;
        self.issue_token(self.lock_if_unchanged(&account).await?, account.player, Proof::Other).await
    }

    pub async fn credentials(&self, caller: &Caller) -> Result<OwnCredentials> {
        let mut connection = self.store.read().await?;
        let identities = connection.identities_of(caller.id()).await?.into_iter().map(|stored| {
            let provider = self.providers.id_of_issuer(&stored.issuer);
            Identity::new(stored.id, stored.issuer, provider, stored.created)
        });
        let has_code = connection.has_recovery_code(caller.id()).await?;
        Ok(OwnCredentials::new(
            caller.account.password_hash.is_some(),
            has_code,
            identities.collect(),
            caller.confirmed_until,
        ))
    }

    pub async fn change_password(&self, caller: &Caller, from: Address, form: PasswordChange) -> Result<()> {
        Passwords::check(&form.new_password)?;
        self.confirm(caller, from, Some(form.password)).await?;
        let hash = self.passwords.hash(Share::of(from), form.new_password).await?;
        let mut transaction = self.lock_if_unchanged(&caller.account).await?;
        transaction.set_password(caller.id(), &hash).await?;
        let revoked = transaction.revoke_tokens(caller.id(), Some(&caller.token)).await?;
        transaction.commit().await?;
        self.close_sockets_of(caller.id(), revoked);
        Ok(())
    }

    pub async fn make_recovery_code(
        &self,
        caller: &Caller,
        from: Address,
        password: Option<String>,
    ) -> Result<RecoveryCode> {
        self.confirm(caller, from, password).await?;
        let code = recovery_code();
        let mut transaction = self.lock_if_unchanged(&caller.account).await?;
        transaction.set_recovery_code(caller.id(), Some(&hash_token(&code))).await?;
        transaction.commit().await?;
        Ok(RecoveryCode::new(code))
    }

    pub async fn recover(&self, from: Address, form: Recovery) -> Result<Session> {
        Passwords::check(&form.new_password)?;
        let key = self.admit_guess(from, &form.name)?;
        let code = hash_token(&canonical_code(&form.code).ok_or(Refusal::BadRecoveryCode)?);
        let hash = self.passwords.hash(Share::of(from), form.new_password).await?;

        let mut transaction = self.store.begin().await?;
        let id = transaction.account_named(&key).await?.ok_or(Refusal::BadRecoveryCode)?.player.id;
        let account = transaction.lock_account(id).await?.ok_or(Refusal::BadRecoveryCode)?;
        if !transaction.is_recovery_code(id, &code).await? {
            return Err(Refusal::BadRecoveryCode.into());
        }
        self.rates.note_owner(&key, from);
        check_not_banned(&account)?;
        let revoked = take_back(&mut transaction, id, &hash).await?;
        let session = self.issue_token(transaction, account.player, Proof::Other).await?;
        self.close_sockets_of(id, revoked);
        Ok(session)
    }

    pub async fn unlink(
        &self,
        caller: &Caller,
        from: Address,
        id: CredentialId,
        password: Option<String>,
    ) -> Result<()> {
        self.confirm(caller, from, password).await?;
        let mut transaction = self.lock_if_unchanged(&caller.account).await?;
        if !transaction.remove_identity(caller.id(), id).await? {
            return Err(Refusal::NoSuchIdentity.into());
        }
        let others = transaction.identities_of(caller.id()).await?;
        let has_a_provider = others.iter().any(|other| self.providers.id_of_issuer(&other.issuer).is_some());
        if caller.account.password_hash.is_none() && !has_a_provider {
            return Err(Refusal::LastCredential.into());
        }
        Ok(transaction.commit().await?)
    }

    /// Charges a try at the secret of that name, and returns the name's key.
    fn admit_guess(&self, from: Address, name: &str) -> Result<String> {
        self.rates.sign_ins.check(from)?;
        let key = name_key(name);
        self.rates.check_guess(&key, from)?;
        Ok(key)
    }

    /// Checks that one who holds a token is its owner: by their password, or by a fresh sign-in through a provider.
    pub(super) async fn confirm(&self, caller: &Caller, from: Address, password: Option<String>) -> Result<()> {
        let password = password.unwrap_or_default();
        let has_password = caller.account.password_hash.is_some();
        if caller.confirmed_until.is_some() && (password.is_empty() || !has_password) {
            return Ok(());
        }
        if !has_password && !caller.account.player.guest {
            return Err(Refusal::ConfirmationNeeded.into());
        }
        self.rates.token_guesses.check(caller.token)?;
        self.passwords.verify(Share::of(from), password, Some(&caller.account)).await
    }

    /// Locks the account, unless its password has changed while the old one was being checked.
    pub(super) async fn lock_if_unchanged(&self, account: &Account) -> Result<Transaction> {
        let mut transaction = self.store.begin().await?;
        match transaction.lock_account(account.player.id).await? {
            Some(locked) if locked.password_hash == account.password_hash => Ok(transaction),
            _ => Err(Refusal::BadCredentials.into()),
        }
    }
}

/// Gives a locked account a password, and ends every way in that a thief may have made. Returns the revoked tokens.
pub async fn take_back(
    transaction: &mut Transaction,
    player: PlayerId,
    password_hash: &str,
) -> deepsix_store::Result<Vec<TokenHash>> {
    transaction.set_password(player, password_hash).await?;
    transaction.set_recovery_code(player, None).await?;
    transaction.remove_linked_identities(player).await?;
    transaction.revoke_tokens(player, None).await
}
