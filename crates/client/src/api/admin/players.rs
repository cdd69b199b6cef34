//! Finding a player, and acting on them.

use deepsix_protocol::{Player, PlayerId, Role, http};
use reqwest::Method;

use super::Admin;
use crate::{
    Error, Page,
    api::{fetch, perform},
};

impl Admin {
    /// The accounts whose names start so, banned ones too, or else anyone by a whole name or an id.
    pub async fn find_players(&self, prefix: &str, page: &Page) -> Result<http::ModeratedPlayers, Error> {
        fetch(self.get(&["players"]).query(&[("prefix", prefix)]).query(page)).await
    }

    /// The moderators and admins, by name.
    pub async fn staff(&self, page: &Page) -> Result<http::ModeratedPlayers, Error> {
        fetch(self.get(&["staff"]).query(page)).await
    }

    /// A player's role, ban, ratings and live matches.
    pub async fn record(&self, player: PlayerId) -> Result<http::PlayerRecord, Error> {
        fetch(self.get(&["players", &player.to_string()])).await
    }

    /// A player's ended matches, private ones too, newest first.
    pub async fn history(&self, player: PlayerId, page: &Page) -> Result<http::History, Error> {
        fetch(self.get(&["players", &player.to_string(), "matches"]).query(page)).await
    }

    /// Shows a player a warning, until they dismiss it.
    pub async fn warn(&self, player: PlayerId, warning: &http::Warning) -> Result<(), Error> {
        perform(self.request(Method::POST, &["players", &player.to_string(), "warnings"]).json(warning)).await
    }

    /// Gives an account another name.
    pub async fn rename(&self, player: PlayerId, change: &http::NameChange) -> Result<Player, Error> {
        let request = self.request(Method::PUT, &["players", &player.to_string(), "name"]).json(change);
        Ok(fetch::<http::RenamedPlayer>(request).await?.player)
    }

    /// Bans a player, or changes the terms of their ban.
    pub async fn ban(&self, player: PlayerId, ban: &http::BanRequest) -> Result<http::BannedPlayer, Error> {
        fetch(self.request(Method::PUT, &["players", &player.to_string(), "ban"]).json(ban)).await
    }

    /// Lifts a ban. A refund stays.
    pub async fn unban(&self, player: PlayerId, reason: Option<&str>) -> Result<(), Error> {
        perform(self.action(Method::DELETE, &["players", &player.to_string(), "ban"], reason)).await
    }

    /// Aborts a player's live matches, and deletes them.
    pub async fn delete_player(&self, player: PlayerId, reason: Option<&str>) -> Result<(), Error> {
        perform(self.action(Method::DELETE, &["players", &player.to_string()], reason)).await
    }

    /// For admins: appoints a moderator, or takes the role away.
    pub async fn set_role(&self, player: PlayerId, role: Role, reason: Option<&str>) -> Result<(), Error> {
        let mut appointment = http::Appointment::new(role);
        appointment.reason = reason.map(Into::into);
        perform(self.request(Method::PUT, &["players", &player.to_string(), "role"]).json(&appointment)).await
    }

    /// For admins: signs an account out everywhere, and gives its new, random password.
    pub async fn reset_password(&self, player: PlayerId, reason: Option<&str>) -> Result<String, Error> {
        let request = self.action(Method::POST, &["players", &player.to_string(), "password"], reason);
        Ok(fetch::<http::NewPassword>(request).await?.password)
    }
}
