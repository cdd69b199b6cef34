//! Finding and following players, and choosing who may challenge.

use anyhow::{Context, anyhow};
use deepsix_client::Page;
use deepsix_protocol::{Challengers, ErrorCode, Player, http::PreferenceChange};

use super::Game;
use crate::play::listings;

const NAMES_SHOWN: u32 = 20;

impl Game {
    pub(super) async fn look_up(&mut self, name: &str) -> anyhow::Result<Player> {
        match self.api.profile(name).await {
            Ok(profile) => Ok(profile.player),
            Err(error) if error.code() == Some(ErrorCode::NotFound) => Err(anyhow!("no player is named {name}")),
            Err(error) => Err(error.into()),
        }
    }

    pub(super) async fn find(&mut self, prefix: &str) -> anyhow::Result<()> {
        let found = self.api.find_players(prefix, &Page::of(NAMES_SHOWN)).await?;
        self.say(&listings::found(&found))
    }

    pub(super) async fn follow(&mut self, name: &str) -> anyhow::Result<()> {
        let player = self.look_up(name).await?;
        self.api.follow(player.id).await?;
        self.say(&format!("You follow {}. `following` shows who is online.", listings::name(&player)))
    }

    pub(super) async fn unfollow(&mut self, name: &str) -> anyhow::Result<()> {
        let mut followed = self.api.follows().await?.into_iter().map(|followed| followed.player);
        let player = followed.find(|player| player.name.to_lowercase() == name.to_lowercase());
        let player = player.with_context(|| format!("you don't follow {name}"))?;
        self.api.unfollow(player.id).await?;
        self.say(&format!("You no longer follow {}.", listings::name(&player)))
    }

    pub(super) async fn list_followed(&mut self) -> anyhow::Result<()> {
        let followed = self.api.follows().await?;
        self.say(&listings::following(followed))
    }

    /// With `None`, it only says who may.
    pub(super) async fn allow(&mut self, who: Option<Challengers>) -> anyhow::Result<()> {
        let preferences = if who.is_some() {
            let mut change = PreferenceChange::new();
            change.challenges = who;
            self.api.change_preferences(&change).await?
        } else {
            self.api.preferences().await?
        };
        self.say(listings::challengers(preferences.challenges))
    }
}
