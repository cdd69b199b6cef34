//! Guests, accounts and their tokens.

mod names;
mod passwords;
pub(crate) mod tokens;

use deepsix_protocol::{
    ErrorCode, Fault, Player, PlayerId,
    http::{Credentials, PasswordChange, Registration, Session},
};
use deepsix_store::{Account, Error, Transaction};
pub use names::name_key;
pub use passwords::{check_password, hash_password};
use tokens::Caller;

use crate::{
    Result,
    bus::{Notice, Topic},
    limits::Address,
    lobby,
    node::Node,
};

fn bad_credentials() -> Fault {
    Fault::new(ErrorCode::BadCredentials, "the name or the password is wrong")
}

fn already_registered() -> Fault {
    Fault::new(ErrorCode::AlreadyRegistered, "this token is an account's already")
}

pub(crate) async fn add_guest(node: &Node, from: Address) -> Result<Session> {
    node.app.guards.sign_ups.check(from)?;
    loop {
        let player = Player::new(PlayerId::random(), names::guest_name(), true, false);
        let mut transaction = node.store.begin().await?;
        match transaction.add_player(&player, &name_key(&player.name), None, node.now()).await {
            Err(Error::Taken) => continue,
            outcome => outcome?,
        }
        return tokens::issue(node, transaction, player).await;
    }
}

/// Makes a new account, or makes one of the guest who calls.
pub(crate) async fn register(node: &Node, from: Address, guest: Option<Caller>, form: Registration) -> Result<Session> {
    let name = names::check_name(&form.name)?;
    check_password(&form.password)?;
    let guest = guest.map(|caller| caller.account.player);
    if guest.as_ref().is_some_and(|player| !player.guest) {
        return Err(already_registered());
    }
    node.app.guards.sign_ups.check(from)?;
    let hash = node.app.password_workers.run(move || hash_password(&form.password)).await??;
    let key = name_key(&name);
    let player = Player::new(
        guest.as_ref().map_or_else(PlayerId::random, |guest| guest.id),
        name,
        false,
        form.bot == Some(true),
    );
    let mut transaction = node.store.begin().await?;
    let outcome = match guest {
        Some(_) => transaction.register_guest(&player, &key, &hash).await,
        None => transaction.add_player(&player, &key, Some(&hash), node.now()).await.map(|()| true),
    };
    match outcome {
        Ok(true) => {
            node.app.guards.note_owner(&key, from);
            tokens::issue(node, transaction, player).await
        }
        Ok(false) => Err(already_registered()),
        Err(Error::Taken) => Err(Fault::new(ErrorCode::NameTaken, format!("the name {} is taken", player.name))),
        Err(error) => Err(error.into()),
    }
}

pub(crate) async fn sign_in(node: &Node, from: Address, form: Credentials) -> Result<Session> {
    node.app.guards.sign_ins.check(from)?;
    let key = name_key(&form.name);
    node.app.guards.check_guess(&key, from)?;
    let account = node.store.read().await?.account_named(&key).await?;
    prove(node, form.password, account.as_ref()).await?;
    let account = account.ok_or_else(bad_credentials)?;
    node.app.guards.note_owner(&key, from);
    if account.banned {
        return Err(tokens::banned());
    }
    tokens::issue(node, while_unchanged(node, &account).await?, account.player).await
}

pub(crate) async fn sign_out(node: &Node, caller: &Caller) -> Result<()> {
    node.store.write().await?.revoke_token(&caller.token).await?;
    node.bus.publish(Topic::Player(caller.account.player.id), Notice::Revoked(Some(vec![caller.token])));
    Ok(())
}

pub(crate) async fn change_password(node: &Node, caller: &Caller, form: PasswordChange) -> Result<()> {
    let (account, player) = (&caller.account, caller.account.player.id);
    check_password(&form.new_password)?;
    node.app.guards.token_guesses.check(caller.token)?;
    prove(node, form.password, Some(account)).await?;
    let hash = node.app.password_workers.run(move || hash_password(&form.new_password)).await??;
    let mut transaction = while_unchanged(node, account).await?;
    transaction.set_password(player, &hash).await?;
    let revoked = transaction.revoke_tokens(player, Some(&caller.token)).await?;
    transaction.commit().await?;
    node.bus.publish(Topic::Player(player), Notice::Revoked(Some(revoked)));
    Ok(())
}

pub(crate) async fn delete(node: &Node, caller: &Caller, password: Option<String>) -> Result<()> {
    let player = &caller.account.player;
    if !player.guest {
        node.app.guards.token_guesses.check(caller.token)?;
        prove(node, password.unwrap_or_default(), Some(&caller.account)).await?;
    }
    let (mut transaction, standing) = lobby::lock_player(node, player.id).await?;
    lobby::check_free(&standing)?;
    let lapsed = transaction.take_offers_of(&[player.id]).await?;
    transaction.delete_player(player.id).await?;
    transaction.commit().await?;
    lobby::announce(node, &[], &lapsed);
    node.bus.publish(Topic::Player(player.id), Notice::Revoked(None));
    Ok(())
}

/// Checks a password, in the same way whether or not there is such an account.
async fn prove(node: &Node, password: String, account: Option<&Account>) -> Result<()> {
    let hash = account.and_then(|account| account.password_hash.clone());
    let holds = node.app.password_workers.run(move || passwords::verify_password(&password, hash.as_deref())).await?;
    if holds { Ok(()) } else { Err(bad_credentials()) }
}

/// Locks the account, unless its password has changed while the old one was being checked.
async fn while_unchanged(node: &Node, account: &Account) -> Result<Transaction> {
    let mut transaction = node.store.begin().await?;
    let locked = transaction.lock_account(account.player.id).await?;
    locked
        .filter(|locked| locked.password_hash == account.password_hash)
        .map(|_| transaction)
        .ok_or_else(bad_credentials)
}
