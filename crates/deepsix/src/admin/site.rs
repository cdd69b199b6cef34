use deepsix_protocol::http::Invite;
use deepsix_server::{
    Clock,
    moderation::{Attribution, Moderation},
    settings::{Period, Settings},
};
use deepsix_store::SiteStatus;

use super::{
    output::{Field, record},
    overview::list,
    tasks::Rows,
};

pub async fn invite(
    moderation: &Moderation,
    by: &Attribution,
    settings: &Settings,
    uses: u32,
    lasts: Option<Period>,
) -> anyhow::Result<Field> {
    let expires = lasts.map(|period| Clock::system().now().saturating_add(period.milliseconds()));
    Ok(with_link(&moderation.invite(by, uses, expires).await?, settings))
}

pub async fn invites(moderation: &Moderation, settings: &Settings, rows: &Rows) -> anyhow::Result<Field> {
    let fetch = async |page| Ok(moderation.invites(page).await.map(|page| (page.invites, page.next))?);
    list(rows, fetch, |invite| with_link(invite, settings)).await
}

fn with_link(invite: &Invite, settings: &Settings) -> Field {
    let listen = settings.listen;
    let local = if listen.ip().is_unspecified() { format!("localhost:{}", listen.port()) } else { listen.to_string() };
    let page = settings.site.page_url().map_or_else(|| format!("http://{local}/"), String::from);
    record! {
        "code": invite.code,
        "link": format!("{page}#/register/{}", invite.code),
        "uses": invite.uses,
        "used": invite.used,
        "expires": Field::time_if_any(invite.expires),
    }
}

pub fn status(status: SiteStatus) -> Field {
    record! { "announcement": status.announcement.map(|announcement| announcement.text), "paused": status.paused }
}
