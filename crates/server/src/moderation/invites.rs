use deepsix_protocol::{
    LogAction, UnixMs,
    http::{Invite, Invites},
};
use serde_json::json;

use super::{Attribution, Moderation, Page, Result};
use crate::{
    accounts::{canonical_code, invite_code},
    base::Refusal,
};

const MOST_USES: u32 = 10_000;
const MOST_INVITES: u32 = 1000;

impl Moderation {
    pub async fn invite(&self, by: &Attribution, uses: u32, expires: Option<UnixMs>) -> Result<Invite> {
        if !(1..=MOST_USES).contains(&uses) {
            return Err(Refusal::InviteUses(MOST_USES).into());
        }
        self.check_end("expires", expires)?;
        let mut action = self.begin(by, LogAction::Invite).await?;
        let invite = Invite::new(invite_code(), uses, 0, action.now, expires);
        if !action.transaction.add_invite(&invite, MOST_INVITES).await? {
            return Err(Refusal::TooManyInvites(MOST_INVITES).into());
        }
        action.details = json!({"code": invite.code, "uses": uses, "expires": expires});
        action.commit().await?;
        Ok(invite)
    }

    pub async fn revoke_invite(&self, by: &Attribution, typed: &str) -> Result<()> {
        let code = canonical_code(typed).ok_or(Refusal::NoSuchInvite)?;
        let mut action = self.begin(by, LogAction::RevokeInvite).await?;
        if !action.transaction.remove_invite(&code).await? {
            return Err(Refusal::NoSuchInvite.into());
        }
        action.details = json!({"code": code});
        action.commit().await
    }

    /// Those that can still be used.
    pub async fn invites(&self, page: Page<(UnixMs, String)>) -> Result<Invites> {
        let after = page.after.as_ref().map(|(created, code)| (*created, &**code));
        let invites = self.read().await?.usable_invites(self.clock.now(), after, page.fetch()).await?;
        let (invites, next) = page.cut(invites, |invite| (invite.created, invite.code.clone()));
        Ok(Invites::new(invites, next))
    }
}
