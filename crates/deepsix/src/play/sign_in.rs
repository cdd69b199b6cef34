use std::io::{IsTerminal, stdin};

use anyhow::ensure;
use console::Term;
use deepsix_client::Api;
use deepsix_protocol::http::{Credentials, Registration};

/// Gets a token: an account's if there is a name, and otherwise a new guest's.
pub async fn sign_in(api: &Api, name: Option<&str>, register: bool) -> anyhow::Result<Api> {
    let signed_in = match name {
        None => api.create_guest().await?,
        Some(name) if register => api.register(&Registration::new(name, password(true)?)).await?,
        Some(name) => api.sign_in(&Credentials::new(name, password(false)?)).await?,
    };
    Ok(api.with_token(signed_in.token))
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
