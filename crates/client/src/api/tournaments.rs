//! The routes of tournaments. Joining and leaving are socket commands.

use std::fmt::Display;

use deepsix_protocol::{PlayerId, Tournament, http};
use reqwest::Method;

use super::{Api, Page, fetch, perform};
use crate::Error;

impl Api {
    /// Makes a tournament, which the caller organises and need not play in. It needs an account.
    pub async fn create_tournament(&self, form: &http::NewTournament) -> Result<Tournament, Error> {
        Ok(fetch::<http::TournamentAnswer>(self.request(Method::POST, &["tournaments"]).json(form)).await?.tournament)
    }

    /// The listed tournaments, and with a token those that the caller organises or has joined. Those that have not
    /// ended come first, soonest first.
    pub async fn tournaments(&self, page: &Page) -> Result<http::Tournaments, Error> {
        fetch(self.get(&["tournaments"]).query(page)).await
    }

    /// A tournament, with a page of its standings, its latest matches and any bracket.
    pub async fn tournament(&self, id_or_code: impl Display, page: &Page) -> Result<http::TournamentDetails, Error> {
        fetch(self.get(&["tournaments", &id_or_code.to_string()]).query(page)).await
    }

    /// A tournament's matches, live or ended, newest first.
    pub async fn tournament_matches(
        &self,
        id_or_code: impl Display,
        page: &Page,
    ) -> Result<http::TournamentMatches, Error> {
        fetch(self.get(&["tournaments", &id_or_code.to_string(), "matches"]).query(page)).await
    }

    /// Starts a tournament now. It is for its organiser or a moderator.
    pub async fn start_tournament(&self, id_or_code: impl Display) -> Result<Tournament, Error> {
        let request = self.request(Method::POST, &["tournaments", &id_or_code.to_string(), "start"]);
        Ok(fetch::<http::TournamentAnswer>(request).await?.tournament)
    }

    /// Puts a player out of a tournament for good. It is for its organiser or a moderator.
    pub async fn remove_entrant(&self, id_or_code: impl Display, player: PlayerId) -> Result<(), Error> {
        let path = ["tournaments", &id_or_code.to_string(), "players", &player.to_string()];
        perform(self.request(Method::DELETE, &path)).await
    }

    /// Cancels a tournament, and stops no battle under way. It is for its organiser or a moderator.
    pub async fn cancel_tournament(&self, id_or_code: impl Display) -> Result<(), Error> {
        perform(self.request(Method::DELETE, &["tournaments", &id_or_code.to_string()])).await
    }
}
