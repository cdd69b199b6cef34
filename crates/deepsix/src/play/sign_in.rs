use std::io::{IsTerminal, stdin};

use anyhow::{bail, ensure};
use console::Term;
use deepsix_client::Api;
use deepsix_protocol::{
    ErrorCode,
    http::{Credentials, Registration},
};

use super::{Args, refusals};

/// Without a key it gets a token: an account's if there is a name, and otherwise a new guest's.
pub async fn sign_in(api: &Api, args: &Args) -> anyhow::Result<Api> {
    if let Some(key) = args.key() {
        let api = api.with_token(key);
        return match api.me().await {
            Err(refusal) if refusal.code() == Some(ErrorCode::Unauthorized) => {
                bail!("the key is wrong, or was revoked")
            }
            me => Ok(me.map(|_| api)?),
        };
    }
    let signed_in = match &args.name {
        None => api.create_guest().await,
        Some(name) if args.register => {
            let mut account = Registration::new(name, password(true)?);
            account.invite.clone_from(&args.invite);
            api.register(&account).await
        }
        Some(name) => api.sign_in(&Credentials::new(name, password(false)?)).await,
    };
    if let Err(refusal) = &signed_in
        && refusal.code() == Some(ErrorCode::SignUpClosed)
        && let Ok(site) = api.site().await
    {
        bail!(refusals::way_in(refusal.reason(), &site));
    }
    Ok(api.with_token(signed_in?.token))
}

fn password(is_new: bool) -> anyhow::Result<String> {
    if let Ok(password) = std::env::var("DEEPSIX_PASSWORD") {
        return Ok(password);
    }
    let terminal = Term::stderr();
    ensure!(stdin().is_terminal() && terminal.is_term(), "there is no terminal to ask on: set DEEPSIX_PASSWORD");
    let ask = |prompt| terminal.write_str(prompt).and_then(|()| terminal.read_secure_line());
    let password = ask("Password: ")?;
    ensure!(!is_new || ask("Once more: ")? == password, "the passwords differ");
    Ok(password)
}
