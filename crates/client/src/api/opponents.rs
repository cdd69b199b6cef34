//! The routes for finding an opponent.

use deepsix_protocol::{PlayerId, http};
use reqwest::Method;

use super::{Api, Page, fetch, perform};
use crate::Error;

impl Api {
    /// Who is there, at most 3 seconds ago. It needs no token.
    pub async fn lobby(&self) -> Result<http::Lobby, Error> {
        fetch(self.get(&["lobby"])).await
    }

    /// The caller's live matches, those that wait for them first, and their open rooms.
    pub async fn own_matches(&self) -> Result<http::OwnMatches, Error> {
        fetch(self.get(&["me", "matches"])).await
    }

    /// The accounts whose names start so, in any case, by name.
    pub async fn find_players(&self, prefix: &str, page: &Page) -> Result<http::FoundPlayers, Error> {
        fetch(self.get(&["players"]).query(&[("prefix", prefix)]).query(page)).await
    }

    /// The players whom the caller follows, by name, and whether each is online.
    pub async fn follows(&self) -> Result<Vec<http::Followed>, Error> {
        Ok(fetch::<http::Follows>(self.get(&["me", "follows"])).await?.players)
    }

    /// Follows a player, who is not told.
    pub async fn follow(&self, player: PlayerId) -> Result<(), Error> {
        perform(self.request(Method::PUT, &["me", "follows", &player.to_string()])).await
    }

    /// Stops following a player.
    pub async fn unfollow(&self, player: PlayerId) -> Result<(), Error> {
        perform(self.request(Method::DELETE, &["me", "follows", &player.to_string()])).await
    }

    /// What the caller has chosen, such as who may challenge them.
    pub async fn preferences(&self) -> Result<http::Preferences, Error> {
        fetch(self.get(&["me", "preferences"])).await
    }

    /// Changes the preferences that `change` names, and gives them all.
    pub async fn change_preferences(&self, change: &http::PreferenceChange) -> Result<http::Preferences, Error> {
        fetch(self.request(Method::PUT, &["me", "preferences"]).json(change)).await
    }
}
