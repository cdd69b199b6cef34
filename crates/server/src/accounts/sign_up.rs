//! Who may become a guest or an account, and making them one.

use deepsix_protocol::{
    Player, PlayerId, SignUp,
    http::{Registration, Session},
};
use deepsix_store::{Error, Transaction};

use super::{
    Accounts, Caller, Passwords, canonical_code,
    names::{BlockedWords, check_name, guest_name, name_key},
    taken_names::{check_name_is_free, check_skeletons_are_stored, take_name},
    tokens::Proof,
};
use crate::base::{
    Refusal, Result,
    limits::{Address, Share},
    settings,
};

pub struct SignUpPolicy {
    pub(super) mode: SignUp,
    guests: bool,
    blocked_words: BlockedWords,
}

/// What someone asks to be registered as.
pub(super) struct Application {
    pub name: String,
    pub bot: bool,
    /// The guest who is to become the account.
    pub guest: Option<Caller>,
    pub invite: Option<String>,
    /// Their provider lets them in whatever the policy is.
    pub is_admitted: bool,
}

/// An application that has passed the checks that need no lock.
pub(super) struct Applicant {
    pub player: Player,
    was_guest: bool,
    /// The one to spend.
    invite: Option<String>,
}

impl SignUpPolicy {
    pub fn new(settings: &settings::Accounts) -> SignUpPolicy {
        let blocked_words = BlockedWords::new(&settings.blocked_words);
        SignUpPolicy { mode: settings.sign_up, guests: settings.guests, blocked_words }
    }

    /// Refuses a name, of a player or of anything else, that holds a word that the operator has listed.
    pub fn check_words(&self, name: &str) -> Result<()> {
        if self.blocked_words.are_in(name) { Err(Refusal::NameWord.into()) } else { Ok(()) }
    }
}

impl Accounts {
    pub async fn add_guest(&self, from: Address) -> Result<Session> {
        if !self.sign_up.guests {
            return Err(Refusal::GuestsClosed.into());
        }
        self.rates.sign_ups.check(from)?;
        loop {
            let player = Player::new(PlayerId::random(), guest_name(), true, false);
            let mut transaction = self.store.begin().await?;
            match transaction.add_player(&player, &name_key(&player.name), None, self.clock.now()).await {
                Err(Error::Taken) => continue,
                outcome => outcome?,
            }
            return self.issue_token(transaction, player, Proof::Other).await;
        }
    }

    /// Makes a new account, or makes one of the guest who calls.
    pub async fn register(&self, from: Address, guest: Option<Caller>, form: Registration) -> Result<Session> {
        let name = check_name(&form.name)?;
        Passwords::check(&form.password)?;
        let application =
            Application { name, bot: form.bot == Some(true), guest, invite: form.invite, is_admitted: false };
        let applicant = self.vet(from, application).await?;
        let hash = self.passwords.hash(Share::of(from), form.password).await?;
        let transaction = self.enrol(&applicant, Some(&hash)).await?;
        self.rates.note_owner(&name_key(&applicant.player.name), from);
        self.issue_token(transaction, applicant.player, Proof::Other).await
    }

    pub(super) async fn vet(&self, from: Address, application: Application) -> Result<Applicant> {
        let guest = application.guest.map(|caller| caller.account.player);
        if guest.as_ref().is_some_and(|player| !player.guest) {
            return Err(Refusal::AlreadyRegistered.into());
        }
        self.rates.sign_ups.check(from)?;
        let id = guest.as_ref().map_or_else(PlayerId::random, |guest| guest.id);
        let player = Player::new(id, application.name, false, application.bot);

        // The name comes first, since programs register before they sign in, and go on after `name_taken`.
        check_skeletons_are_stored(&self.store).await?;
        let mut connection = self.store.read().await?;
        check_name_is_free(&mut connection, &player, self.clock.now()).await?;
        let invite = match self.sign_up.mode {
            _ if application.is_admitted => None,
            SignUp::Open => None,
            SignUp::Invite => {
                let typed = application.invite.filter(|typed| !typed.trim().is_empty()).ok_or(Refusal::InviteNeeded)?;
                let code = canonical_code(&typed).ok_or(Refusal::BadInvite)?;
                let is_usable = connection.is_invite_usable(&code, self.clock.now()).await?;
                Some(is_usable.then_some(code).ok_or(Refusal::BadInvite)?)
            }
            _ => return Err(Refusal::SignUpClosed.into()),
        };
        self.sign_up.check_words(&player.name)?;
        Ok(Applicant { player, was_guest: guest.is_some(), invite })
    }

    /// Stores the account, in a transaction that is left to commit.
    pub(super) async fn enrol(&self, applicant: &Applicant, password_hash: Option<&str>) -> Result<Transaction> {
        let Applicant { player, was_guest, invite } = applicant;
        let (key, now) = (name_key(&player.name), self.clock.now());
        let mut transaction = self.store.begin().await?;
        let outcome = if *was_guest {
            transaction.register_guest(player, &key, password_hash, now).await
        } else {
            transaction.add_player(player, &key, password_hash, now).await.map(|()| true)
        };
        match outcome {
            Ok(true) => take_name(&mut transaction, player, now).await?,
            Ok(false) => return Err(Refusal::AlreadyRegistered.into()),
            Err(Error::Taken) => return Err(Refusal::NameTaken(player.name.clone()).into()),
            Err(error) => return Err(error.into()),
        }
        match invite {
            Some(code) if !transaction.spend_invite(code, now).await? => Err(Refusal::BadInvite.into()),
            _ => Ok(transaction),
        }
    }
}
