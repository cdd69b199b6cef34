//! What can be done to a player, besides a ban.

use deepsix_protocol::{LogAction, Player, PlayerId, Role};
use deepsix_store::NoticeKind;
use rand::distr::{Alphanumeric, SampleString};
use serde_json::json;
use tokio::io::AsyncWrite;

use super::{Attribution, Error, Moderation, Result, bans::end_seeks};
use crate::{
    accounts::{
        Passwords, check_name, check_skeletons_are_stored, erase, give_up_name, made_up_name, name_key, take_back,
        take_name, write_export,
    },
    base::{Refusal, limits::Share},
};

const PASSWORD_LENGTH: usize = 20;

impl Moderation {
    /// The player is shown the reason.
    pub async fn warn(&self, by: &Attribution, player: PlayerId) -> Result<()> {
        let mut action = self.begin(by, LogAction::Warn).await?;
        action.lock_player(player).await?;
        action.transaction.add_notice(player, NoticeKind::Warned, by.reason.as_deref(), action.now).await?;
        action.commit().await
    }

    /// With no `name`, one is made up.
    pub async fn rename(&self, by: &Attribution, player: PlayerId, name: Option<&str>) -> Result<Player> {
        let name = name.map_or_else(|| Ok(made_up_name()), check_name)?;
        check_skeletons_are_stored(&self.store).await?;
        let mut action = self.begin(by, LogAction::Rename).await?;
        let old = action.lock_player(player).await?.1.player;
        if old.guest {
            return Err(Refusal::NeedsAccount.into());
        }
        let renamed = Player::new(player, name, false, old.bot);
        let transaction = &mut action.transaction;
        // In the order of a sign-up's locks: the name's key, and then all names.
        match transaction.rename(player, &renamed.name, &name_key(&renamed.name)).await {
            Err(deepsix_store::Error::Taken) => return Err(Refusal::NameTaken(renamed.name).into()),
            outcome => outcome?,
        }
        give_up_name(transaction, &old, true, action.now).await?;
        take_name(transaction, &renamed, action.now).await?;
        transaction.add_notice(player, NoticeKind::Renamed, by.reason.as_deref(), action.now).await?;
        action.commit().await?;
        Ok(renamed)
    }

    /// Aborts their live matches first.
    pub async fn delete(&self, by: &Attribution, player: PlayerId) -> Result<()> {
        self.abort_matches_of(by, player).await?;
        let mut action = self.begin(by, LogAction::Delete).await?;
        let (mut state, account) = action.lock_player(player).await?;
        if state.current_match().is_some() || state.parked > 0 {
            return Err(Refusal::InMatch(account.player).into());
        }
        end_seeks(&mut action.transaction, &mut state).await?;
        erase(&mut action.transaction, &account.player, true, action.now).await?;
        action.details = json!({"name": account.player.name});
        action.commit().await
    }

    pub async fn set_role(&self, by: &Attribution, player: PlayerId, role: Role) -> Result<()> {
        let mut action = self.begin(by, LogAction::SetRole).await?;
        let (_, account) = action.lock_player(player).await?;
        match role {
            Role::Unknown => return Err(Refusal::UnknownWord("role").into()),
            Role::Admin if action.staff.is_some() => return Err(Refusal::AdminByShell.into()),
            _ if account.player.guest => return Err(Refusal::NeedsAccount.into()),
            _ => action.transaction.set_role(player, role).await?,
        }
        action.details = json!({"role": role});
        action.commit().await
    }

    pub fn random_password() -> String {
        Alphanumeric.sample_string(&mut rand::rng(), PASSWORD_LENGTH)
    }

    /// Signs the account out everywhere, and returns how many tokens that revoked.
    pub async fn reset_password(&self, by: &Attribution, player: PlayerId, password: String) -> Result<usize> {
        Passwords::check(&password)?;
        let hash = self.passwords.hash(Share::SERVER, password).await?;
        let mut action = self.begin(by, LogAction::ResetPassword).await?;
        let (_, account) = action.lock_player(player).await?;
        if account.player.guest {
            return Err(Refusal::GuestHasNoPassword(account.player.name).into());
        }
        let revoked = take_back(&mut action.transaction, player, &hash).await?;
        action.commit().await?;
        Ok(revoked.len())
    }

    pub async fn log_export(&self, by: &Attribution, player: PlayerId) -> Result<()> {
        let mut action = self.begin(by, LogAction::Export).await?;
        action.lock_player(player).await?;
        action.log().await?.commit().await.map_err(Error::from)
    }

    /// Writes all that is stored about the player.
    pub async fn export(&self, player: &Player, out: &mut (impl AsyncWrite + Unpin)) -> std::io::Result<()> {
        write_export(&self.store.for_readers(), player, self.clock.now(), out).await
    }
}
