//! Guests and accounts: their names, credentials, blocks, follows and profiles.

mod blocks;
mod follows;
mod names;
mod notices;
mod passwords;
mod places;
mod preferences;
mod profiles;
mod taken_names;
mod tokens;

use std::num::NonZeroU32;

pub use blocks::check_other_player;
use deepsix_protocol::{
    Player, PlayerId,
    http::{Credentials, Me, PasswordChange, Registration, Session},
};
use deepsix_store::{Account, Error, Store, Transaction};
use derive_new::new;
pub use names::name_key;
pub use passwords::Passwords;
pub use places::{cutoffs, place_on};
pub use preferences::check_challenger;
pub use profiles::{Profiles, RATING_POINTS, rating_pool};
pub use tokens::{Caller, TOUCH_EVERY_MS, hash_token};

use crate::{
    base::{
        Clock, Refusal, Result,
        limits::{AccountLimits, Address, Share},
        settings::Period,
    },
    bus::{Bus, Notice, Topic},
    matches::{
        LockedPlayers, check_free,
        notices::{announce_cancelled_by, announce_lapsed},
    },
};

#[derive(Clone, new)]
pub struct Accounts {
    store: Store,
    bus: Bus,
    clock: Clock,
    passwords: Passwords,
    rates: AccountLimits,
    settings: AccountSettings,
}

#[derive(Clone, Copy)]
pub struct AccountSettings {
    /// Since its last use.
    pub token_lifetime: Period,
    pub tokens_per_player: NonZeroU32,
    pub blocks_per_player: NonZeroU32,
    pub follows_per_player: NonZeroU32,
}

impl Accounts {
    pub async fn add_guest(&self, from: Address) -> Result<Session> {
        self.rates.sign_ups.check(from)?;
        loop {
            let player = Player::new(PlayerId::random(), names::guest_name(), true, false);
            let mut transaction = self.store.begin().await?;
            match transaction.add_player(&player, &name_key(&player.name), None, self.clock.now()).await {
                Err(Error::Taken) => continue,
                outcome => outcome?,
            }
            return self.issue_token(transaction, player).await;
        }
    }

    /// Makes a new account, or makes one of the guest who calls.
    pub async fn register(&self, from: Address, guest: Option<Caller>, form: Registration) -> Result<Session> {
        let name = names::check_name(&form.name)?;
        Passwords::check(&form.password)?;
        let guest = guest.map(|caller| caller.account.player);
        if guest.as_ref().is_some_and(|player| !player.guest) {
            return Err(Refusal::AlreadyRegistered.into());
        }
        self.rates.sign_ups.check(from)?;
        let hash = self.passwords.hash(Share::of(from), form.password).await?;
        let key = name_key(&name);
        let id = guest.as_ref().map_or_else(PlayerId::random, |guest| guest.id);
        let player = Player::new(id, name, false, form.bot == Some(true));
        self.check_skeletons_are_stored().await?;
        let mut transaction = self.store.begin().await?;
        let outcome = match guest {
            Some(_) => transaction.register_guest(&player, &key, &hash, self.clock.now()).await,
            None => transaction.add_player(&player, &key, Some(&hash), self.clock.now()).await.map(|()| true),
        };
        match outcome {
            Ok(true) => {
                self.take_name(&mut transaction, &player).await?;
                self.rates.note_owner(&key, from);
                self.issue_token(transaction, player).await
            }
            Ok(false) => Err(Refusal::AlreadyRegistered.into()),
            Err(Error::Taken) => Err(Refusal::NameTaken(player.name).into()),
            Err(error) => Err(error.into()),
        }
    }

    pub async fn sign_in(&self, from: Address, form: Credentials) -> Result<Session> {
        self.rates.sign_ins.check(from)?;
        let key = name_key(&form.name);
        self.rates.check_guess(&key, from)?;
        let account = self.store.read().await?.account_named(&key).await?;
        self.passwords.verify(Share::of(from), form.password, account.as_ref()).await?;
        let account = account.ok_or(Refusal::BadCredentials)?;
        self.rates.note_owner(&key, from);
        if account.banned {
            return Err(Refusal::Banned.into());
        }
        self.issue_token(self.lock_if_unchanged(&account).await?, account.player).await
    }

    pub async fn sign_out(&self, caller: &Caller) -> Result<()> {
        self.store.write().await?.revoke_token(&caller.token).await?;
        self.bus.publish(Topic::Player(caller.id()), Notice::Revoked(Some(vec![caller.token])));
        Ok(())
    }

    pub async fn me(&self, caller: &Caller) -> Result<Me> {
        let state = self.store.read().await?.player_state(caller.id()).await?.ok_or(Refusal::BadToken)?;
        Ok(Me::new(state.player.clone(), state.shown_activity(), state.latest_ended_match()))
    }

    pub async fn change_password(&self, caller: &Caller, from: Address, form: PasswordChange) -> Result<()> {
        Passwords::check(&form.new_password)?;
        self.confirm(caller, from, form.password).await?;
        let hash = self.passwords.hash(Share::of(from), form.new_password).await?;
        let mut transaction = self.lock_if_unchanged(&caller.account).await?;
        transaction.set_password(caller.id(), &hash).await?;
        let revoked = transaction.revoke_tokens(caller.id(), Some(&caller.token)).await?;
        transaction.commit().await?;
        self.bus.publish(Topic::Player(caller.id()), Notice::Revoked(Some(revoked)));
        Ok(())
    }

    pub async fn delete(&self, caller: &Caller, from: Address, password: Option<String>) -> Result<()> {
        if !caller.account.player.guest {
            self.confirm(caller, from, password.unwrap_or_default()).await?;
        }
        let (mut transaction, state) = LockedPlayers::caller(&self.store, caller.id()).await?;
        check_free(&state)?;
        if state.parked > 0 {
            return Err(Refusal::InMatch(state.player).into());
        }
        let lapsed = transaction.take_offers_of(caller.id()).await?;
        let cancelled = transaction.take_challenges_of(caller.id(), |_| true).await?;
        // It may have been registered or banned since its token was checked.
        let account = transaction.lock_account(caller.id()).await?.ok_or(Refusal::CallerDeleted)?;
        self.give_up_name(&mut transaction, &account).await?;
        transaction.keep_for_ended_season(caller.id(), self.clock.now()).await?;
        transaction.delete_player(caller.id()).await?;
        transaction.commit().await?;
        announce_lapsed(&self.bus, &lapsed);
        announce_cancelled_by(&self.bus, caller.id(), &cancelled);
        self.bus.publish(Topic::Player(caller.id()), Notice::Revoked(None));
        Ok(())
    }

    /// Checks the password of one who holds a token already.
    async fn confirm(&self, caller: &Caller, from: Address, password: String) -> Result<()> {
        self.rates.token_guesses.check(caller.token)?;
        self.passwords.verify(Share::of(from), password, Some(&caller.account)).await
    }

    /// Locks the account, unless its password has changed while the old one was being checked.
    async fn lock_if_unchanged(&self, account: &Account) -> Result<Transaction> {
        let mut transaction = self.store.begin().await?;
        match transaction.lock_account(account.player.id).await? {
            Some(locked) if locked.password_hash == account.password_hash => Ok(transaction),
            _ => Err(Refusal::BadCredentials.into()),
        }
    }
}
