//! Whom a player takes challenges from.

use deepsix_protocol::{
    Challengers, Player, PlayerId,
    http::{PreferenceChange, Preferences},
};
use deepsix_store::Connection;

use super::Accounts;
use crate::{
    base::{Refusal, Result},
    matches::{LockedPlayers, notices::announce_cancelled_by},
};

/// Refuses a challenger whom the player doesn't want to hear from.
pub async fn check_challenger(connection: &mut Connection, challenger: &Player, player: PlayerId) -> Result<()> {
    let wanted = connection.challengers(player).await?.ok_or(Refusal::NoSuchPlayer)?;
    if wanted == Challengers::Accounts && challenger.guest {
        return Err(Refusal::ChallengerNeedsAccount.into());
    }
    let is_welcome = admits(connection, player, wanted, challenger).await?
        && !connection.are_blocked([challenger.id, player]).await?
        && !connection.is_banned(player).await?;
    if is_welcome { Ok(()) } else { Err(Refusal::Blocked.into()) }
}

async fn admits(connection: &mut Connection, player: PlayerId, wanted: Challengers, other: &Player) -> Result<bool> {
    Ok(match wanted {
        Challengers::Anyone => true,
        Challengers::Accounts => !other.guest,
        Challengers::Following => connection.follows(player, other.id).await?,
        _ => false,
    })
}

impl Accounts {
    pub async fn preferences(&self, player: PlayerId) -> Result<Preferences> {
        Ok(Preferences::new(self.store.read().await?.challengers(player).await?.ok_or(Refusal::CallerDeleted)?))
    }

    /// Declines the standing challenges that the change rules out.
    pub async fn change_preferences(&self, player: PlayerId, change: PreferenceChange) -> Result<Preferences> {
        let Some(wanted) = change.challenges else {
            return self.preferences(player).await;
        };
        let (mut transaction, _) = LockedPlayers::caller(&self.store, player).await?;
        transaction.set_challengers(player, wanted).await?;
        let standing = transaction.challenges_of(&[player]).await?;
        let challengers: Vec<_> = standing.iter().filter(|each| each.to == player).map(|each| each.from).collect();
        let mut unwanted = Vec::new();
        for challenger in transaction.players(challengers).await? {
            if !admits(&mut transaction, player, wanted, &challenger).await? {
                unwanted.push(challenger.id);
            }
        }
        let declined = transaction.take_challenges_of(player, |challenge| unwanted.contains(&challenge.from)).await?;
        transaction.commit().await?;
        announce_cancelled_by(&self.bus, player, &declined);
        Ok(Preferences::new(wanted))
    }
}
