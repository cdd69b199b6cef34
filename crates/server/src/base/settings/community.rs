//! What a site calls itself, and who gets in.

use std::path::PathBuf;

use deepsix_protocol::SignUp;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::{Secret, Settings, table};

table!(Site {
    name: String = "Deepsix".into(),
    /// The page's public address.
    url: Option<String> = None,
    contact: Option<String> = None,
    /// Markdown.
    about_file: Option<PathBuf> = None,
});

table!(Accounts {
    sign_up: SignUp = SignUp::Open,
    guests: bool = true,
    /// No new name may hold one of these, or what looks like one.
    blocked_words: Vec<String> = Vec::new(),
});

table!(Provider {
    /// For its button. The default is its id.
    name: Option<String> = None,
    issuer: String = String::new(),
    client_id: String = String::new(),
    client_secret: Option<Secret> = None,
    /// Asked for besides `openid`.
    scopes: Vec<String> = vec!["profile".into()],
    /// Only people for whom this claim has one of `claim_values` are let in.
    claim: Option<String> = None,
    claim_values: Vec<String> = Vec::new(),
    /// Its people may make an account whatever `accounts.sign_up` is.
    admits: bool = false,
    /// It has a person sign in again when asked to, and says when they did.
    reauthenticates: bool = true,
});

impl Site {
    /// With the closing slash that the page's relative links need. `None` if it is unset or no web address.
    pub fn page_url(&self) -> Option<Url> {
        plain_web_address(&format!("{}/", self.url.as_ref()?.trim().trim_end_matches('/')))
    }
}

fn plain_web_address(text: &str) -> Option<Url> {
    let is_plain = |url: &Url| url.query().is_none() && url.fragment().is_none() && url.username().is_empty();
    Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()) && is_plain(url))
}

fn is_private_in_transit(url: &Url) -> bool {
    url.scheme() == "https"
        || match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
}

impl Settings {
    pub(super) fn check_community(&self) -> Result<(), String> {
        if self.accounts.sign_up == SignUp::Unknown {
            return Err("`accounts.sign_up`: it must be open, invite or closed".into());
        }
        if self.site.name.trim().is_empty() {
            return Err("`site.name`: it can't be empty".into());
        }
        if self.site.page_url().is_none() && (self.site.url.is_some() || !self.oidc.is_empty()) {
            return Err("`site.url`: it must be the page's public address, like https://play.example.org/. \
                Providers send people back to it"
                .into());
        }
        self.oidc.iter().try_for_each(|(id, provider)| provider.check(id))
    }
}

impl Provider {
    fn check(&self, id: &str) -> Result<(), String> {
        if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_') {
            return Err(format!("`oidc.{id}`: a provider's id has only small letters, digits and `_`"));
        }
        let faults = [
            (
                !plain_web_address(&self.issuer).is_some_and(|url| is_private_in_transit(&url)),
                "issuer",
                "it must be the provider's https:// address, or an http:// one on loopback",
            ),
            (self.client_id.is_empty(), "client_id", "it is needed"),
            (self.claim.is_some() && self.claim_values.is_empty(), "claim_values", "`claim` needs at least one"),
            (self.claim.is_none() && !self.claim_values.is_empty(), "claim", "`claim_values` needs it"),
        ];
        match faults.into_iter().find(|(fails, ..)| *fails) {
            Some((_, key, cause)) => Err(format!("`oidc.{id}.{key}`: {cause}")),
            None => Ok(()),
        }
    }
}
