//! The site as a whole: who and what is live, invites, the announcement and the pause.

use deepsix_protocol::{MatchId, http};
use reqwest::Method;

use super::Admin;
use crate::{
    Error, Page,
    api::{fetch, perform},
};

impl Admin {
    /// How many are online, and up to 200 of them from each node.
    pub async fn online(&self) -> Result<http::OnlinePlayers, Error> {
        fetch(self.get(&["online"])).await
    }

    /// The live matches, private ones too.
    pub async fn live_matches(&self, page: &Page) -> Result<http::LiveMatches, Error> {
        fetch(self.get(&["matches"]).query(page)).await
    }

    /// Ends a live match with no winner and no change of rating.
    pub async fn abort(&self, match_id: MatchId, reason: Option<&str>) -> Result<(), Error> {
        perform(self.action(Method::POST, &["matches", &match_id.to_string(), "abort"], reason)).await
    }

    /// Players and battles on each of the last 30 days, oldest first.
    pub async fn days(&self) -> Result<Vec<http::DayOfPlay>, Error> {
        Ok(fetch::<http::DaysOfPlay>(self.get(&["days"])).await?.days)
    }

    /// The invites that can still be used, newest first.
    pub async fn invites(&self, page: &Page) -> Result<http::Invites, Error> {
        fetch(self.get(&["invites"]).query(page)).await
    }

    /// Makes a code that lets people register.
    pub async fn create_invite(&self, invite: &http::InviteRequest) -> Result<http::Invite, Error> {
        fetch(self.request(Method::POST, &["invites"]).json(invite)).await
    }

    /// Revokes an invite.
    pub async fn revoke_invite(&self, code: &str, reason: Option<&str>) -> Result<(), Error> {
        perform(self.action(Method::DELETE, &["invites", code], reason)).await
    }

    /// For admins: shows everyone a message, until it is withdrawn.
    pub async fn announce(&self, announcement: &http::AnnouncementRequest) -> Result<(), Error> {
        perform(self.request(Method::PUT, &["announcement"]).json(announcement)).await
    }

    /// For admins: takes the announcement down.
    pub async fn withdraw_announcement(&self, reason: Option<&str>) -> Result<(), Error> {
        perform(self.action(Method::DELETE, &["announcement"], reason)).await
    }

    /// For admins: starts no new match, while live ones finish.
    pub async fn pause(&self, reason: Option<&str>) -> Result<(), Error> {
        perform(self.action(Method::PUT, &["pause"], reason)).await
    }

    /// For admins: lets matches start again.
    pub async fn resume(&self, reason: Option<&str>) -> Result<(), Error> {
        perform(self.action(Method::DELETE, &["pause"], reason)).await
    }
}
