use std::fmt::Display;

use deepsix_protocol::{Tournament, http};
use reqwest::Method;

use super::Admin;
use crate::{Error, api::fetch};

impl Admin {
    /// Lists, rates or renames a tournament. What `change` leaves out stays as it is.
    pub async fn change_tournament(
        &self,
        id_or_code: impl Display,
        change: &http::TournamentChange,
    ) -> Result<Tournament, Error> {
        let request = self.request(Method::PUT, &["tournaments", &id_or_code.to_string()]).json(change);
        Ok(fetch::<http::TournamentAnswer>(request).await?.tournament)
    }
}
