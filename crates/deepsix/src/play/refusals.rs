//! Tells a player whom the server keeps out why, and what they can do.

use anyhow::anyhow;
use chrono::DateTime;
use deepsix_client::Error;
use deepsix_protocol::{
    FaultReason, SignUp,
    http::{Ban, Site},
};

use super::terminal::{one_line, printable};

pub fn ban_in(error: &anyhow::Error) -> Option<Ban> {
    error.downcast_ref::<Error>()?.ban()
}

/// The error as it is safe to print.
pub fn explain(error: &anyhow::Error) -> anyhow::Error {
    anyhow!(ban_in(error).map_or_else(|| printable(&format!("{error:#}")), |ban| terms_of(&ban)))
}

fn terms_of(ban: &Ban) -> String {
    let end = match ban.until.and_then(DateTime::from_timestamp_millis) {
        Some(time) => time.format("until %Y-%m-%d %H:%M UTC").to_string(),
        None => "until a moderator lifts the ban".into(),
    };
    let reason = ban.reason.as_ref().map(|reason| format!(": {}", one_line(reason))).unwrap_or_default();
    format!("you are banned {end}{reason}")
}

/// For a refusal with the code `sign_up_closed`.
pub fn way_in(reason: Option<FaultReason>, site: &Site) -> String {
    let advice = match (reason, site.sign_up) {
        (Some(FaultReason::GuestsClosed), SignUp::Open) => {
            "it takes no guests. Sign in with --name NAME, and add --register for a new account."
        }
        (Some(FaultReason::GuestsClosed), SignUp::Invite) => {
            "it takes no guests. Sign in with --name NAME, and add --register --invite CODE for a new account."
        }
        (Some(FaultReason::GuestsClosed), _) => "it takes no guests or new accounts. Sign in with --name NAME.",
        (Some(FaultReason::InviteNeeded), _) => "it takes new accounts only by invite. Add --invite CODE.",
        (Some(FaultReason::BadInvite), _) => "that invite is mistyped, used up, expired or revoked.",
        _ => "it takes no new accounts. To sign in to one that you have, leave out --register.",
    };
    let provider = site.providers.iter().find(|provider| provider.admits);
    let provider =
        provider.map(|provider| format!(" Or join on its page through {}, and set a password there.", provider.name));
    let contact = site.contact.as_ref().map(|contact| format!(" Its contact is {contact}"));
    [advice.into()].into_iter().chain(provider).chain(contact).collect()
}
