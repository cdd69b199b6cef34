use deepsix_protocol::{MatchId, Player, PlayerId, Replay, UnixMs, http};
use deepsix_rules::{Layout, RulesSpec};
use reqwest::Method;
use serde::Serialize;
use serde_json::Value;

use super::{Api, fetch, perform, succeed};
use crate::Error;

/// Which part of a list to get. The default is the first page, of the server's size.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Page {
    /// The most entries to get.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

impl Page {
    /// The first page of that size.
    pub fn of(limit: u32) -> Page {
        Page { limit: Some(limit), cursor: None }
    }

    /// The page that a list's `next` names.
    #[must_use]
    pub fn at(self, cursor: impl Into<String>) -> Page {
        Page { cursor: Some(cursor.into()), ..self }
    }
}

/// Whom a leaderboard lists. The default is people with established ratings.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[non_exhaustive]
pub struct Ladder {
    /// Includes provisional ratings.
    pub provisional: bool,
    /// Lists bot accounts instead of people.
    pub bots: bool,
    /// Lists only the provisional ratings, of those who have played lately.
    pub only_provisional: bool,
}

impl Api {
    /// Makes a guest.
    pub async fn create_guest(&self) -> Result<http::Session, Error> {
        fetch(self.request(Method::POST, &["guests"])).await
    }

    /// Makes an account. With a guest's token, that guest becomes the account.
    ///
    /// Where the [site](Self::site)'s sign-up is by invite, set the registration's `invite`.
    pub async fn register(&self, account: &http::Registration) -> Result<http::Session, Error> {
        fetch(self.request(Method::POST, &["accounts"]).json(account)).await
    }

    /// Gets a new token for an account.
    pub async fn sign_in(&self, credentials: &http::Credentials) -> Result<http::Session, Error> {
        fetch(self.request(Method::POST, &["tokens"]).json(credentials)).await
    }

    /// Revokes the token, which closes its sockets.
    pub async fn sign_out(&self) -> Result<(), Error> {
        perform(self.request(Method::DELETE, &["tokens", "current"])).await
    }

    /// The caller, and where they left off.
    pub async fn me(&self) -> Result<http::Me, Error> {
        fetch(self.get(&["me"])).await
    }

    /// Changes the password, and revokes the caller's other tokens.
    pub async fn change_password(&self, change: &http::PasswordChange) -> Result<(), Error> {
        perform(self.request(Method::PUT, &["me", "password"]).json(change)).await
    }

    /// Deletes the caller. A guest has no password.
    pub async fn delete_me(&self, password: Option<&str>) -> Result<(), Error> {
        perform(self.request(Method::DELETE, &["me"]).json(&http::Deletion::new(password.map(Into::into)))).await
    }

    /// Says that the caller has seen their `refunded`, `warned` and `renamed` pushes up to the one of that `time`.
    /// Those stop coming.
    pub async fn dismiss_notices(&self, until: UnixMs) -> Result<(), Error> {
        perform(self.request(Method::DELETE, &["me", "notices"]).query(&[("until", until)])).await
    }

    /// The players whom the caller has blocked.
    pub async fn blocks(&self) -> Result<Vec<Player>, Error> {
        Ok(fetch::<http::Blocks>(self.get(&["me", "blocks"])).await?.players)
    }

    /// Blocks a player.
    pub async fn block(&self, player: PlayerId) -> Result<(), Error> {
        perform(self.request(Method::PUT, &["me", "blocks", &player.to_string()])).await
    }

    /// Lifts a block.
    pub async fn unblock(&self, player: PlayerId) -> Result<(), Error> {
        perform(self.request(Method::DELETE, &["me", "blocks", &player.to_string()])).await
    }

    /// Reports a player to the moderators.
    pub async fn report(&self, report: &http::Report) -> Result<(), Error> {
        perform(self.request(Method::POST, &["reports"]).json(report)).await
    }

    /// Every preset.
    pub async fn rulesets(&self) -> Result<Vec<http::NamedRules>, Error> {
        Ok(fetch::<http::Rulesets>(self.get(&["rulesets"])).await?.rulesets)
    }

    /// A random legal layout.
    pub async fn draw_layout(&self, rules: impl Into<RulesSpec>) -> Result<Layout, Error> {
        let request = self.request(Method::POST, &["layouts"]).json(&http::LayoutRequest::new(Some(rules.into())));
        Ok(fetch::<http::DrawnLayout>(request).await?.layout)
    }

    /// An open room, to look at before joining.
    pub async fn room(&self, code: &str) -> Result<http::Room, Error> {
        fetch(self.get(&["rooms", code])).await
    }

    /// A player and their ratings.
    pub async fn profile(&self, name: &str) -> Result<http::Profile, Error> {
        fetch(self.get(&["players", name])).await
    }

    /// A player's ended matches, newest first.
    pub async fn history(&self, name: &str, page: &Page) -> Result<http::History, Error> {
        fetch(self.get(&["players", name, "matches"]).query(page)).await
    }

    /// A player's rating after each of their latest rated matches, oldest first.
    pub async fn rating_history(&self, name: &str, ruleset: &str) -> Result<Vec<http::RatingPoint>, Error> {
        Ok(fetch::<http::RatingHistory>(self.get(&["players", name, "ratings", ruleset])).await?.points)
    }

    /// A player's accuracy in each of their latest reviewed battles, oldest first.
    pub async fn accuracy_history(&self, name: &str) -> Result<Vec<http::AccuracyPoint>, Error> {
        Ok(fetch::<http::AccuracyHistory>(self.get(&["players", name, "accuracy"])).await?.points)
    }

    /// The best players in a ranked rule set.
    pub async fn leaderboard(&self, ruleset: &str, ladder: Ladder, page: &Page) -> Result<http::Leaderboard, Error> {
        fetch(self.get(&["leaderboards", ruleset]).query(&ladder).query(page)).await
    }

    /// The season under way, then the past ones.
    pub async fn seasons(&self, page: &Page) -> Result<http::Seasons, Error> {
        fetch(self.get(&["seasons"]).query(page)).await
    }

    /// A season's frozen board, of people or of bot accounts.
    pub async fn season_board(
        &self,
        season: u32,
        ruleset: &str,
        bots: bool,
        page: &Page,
    ) -> Result<http::SeasonBoard, Error> {
        fetch(self.get(&["seasons", &season.to_string(), ruleset]).query(&[("bots", bots)]).query(page)).await
    }

    /// A match as a spectator sees it.
    pub async fn replay(&self, match_id: MatchId) -> Result<Replay, Error> {
        fetch(self.get(&["matches", &match_id.to_string()])).await
    }

    /// An ended match's review.
    pub async fn analysis(&self, match_id: MatchId) -> Result<http::Analysis, Error> {
        fetch(self.get(&["matches", &match_id.to_string(), "analysis"])).await
    }

    /// Each open square's chance, as the shooter of the move with that `seq` saw it. The match must have ended.
    pub async fn position(&self, match_id: MatchId, seq: u32) -> Result<http::Position, Error> {
        fetch(self.get(&["matches", &match_id.to_string(), "analysis", &seq.to_string()])).await
    }

    /// The campaign's stages, with the caller's progress.
    pub async fn campaign(&self) -> Result<Vec<http::Stage>, Error> {
        Ok(fetch::<http::Campaign>(self.get(&["campaign"])).await?.stages)
    }

    /// Today's Daily Challenge, with a page of its standings.
    pub async fn daily(&self, page: &Page) -> Result<http::Daily, Error> {
        fetch(self.get(&["daily"]).query(page)).await
    }

    /// The same, with the standings of the accounts that were made before today.
    pub async fn daily_of_accounts(&self, page: &Page) -> Result<http::Daily, Error> {
        fetch(self.get(&["daily"]).query(&[("accounts", true)]).query(page)).await
    }

    /// This week's event, then the past ones.
    pub async fn weekly_events(&self, page: &Page) -> Result<http::WeeklyEvents, Error> {
        fetch(self.get(&["events"]).query(page)).await
    }

    /// The standings of a week, like `2026-W52`.
    pub async fn weekly_standings(&self, week: &str, page: &Page) -> Result<http::WeeklyStandings, Error> {
        fetch(self.get(&["events", week]).query(page)).await
    }

    /// The routes, in OpenAPI 3.1.
    pub async fn openapi(&self) -> Result<Value, Error> {
        fetch(self.get(&["openapi.json"])).await
    }

    /// The socket's messages, in JSON Schema.
    pub async fn socket_schema(&self) -> Result<Value, Error> {
        fetch(self.get(&["protocol.schema.json"])).await
    }

    /// The types of the routes and the socket, in TypeScript.
    pub async fn typescript_types(&self) -> Result<String, Error> {
        succeed(self.get(&["protocol.d.ts"])).await?.text().await.map_err(Error::network)
    }

    /// Succeeds if the server's process runs.
    pub async fn check_health(&self) -> Result<(), Error> {
        perform(self.http.get(self.url(["healthz"]))).await
    }

    /// Succeeds if the server can serve play.
    pub async fn check_ready(&self) -> Result<(), Error> {
        perform(self.http.get(self.url(["readyz"]))).await
    }
}
