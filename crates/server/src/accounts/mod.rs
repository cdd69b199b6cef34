//! Guests and accounts: how they get in, and their names, credentials, blocks, follows and profiles.

mod archive;
mod blocks;
mod codes;
mod credentials;
mod deletion;
mod export;
mod follows;
mod keys;
mod names;
mod notices;
mod oidc;
mod passwords;
mod places;
mod preferences;
mod profiles;
mod sign_up;
mod taken_names;
mod tokens;

use std::{num::NonZeroU32, sync::Arc};

pub use archive::Archive;
pub use blocks::check_other_player;
pub use codes::{canonical_code, invite_code};
pub use credentials::take_back;
use deepsix_protocol::{Role, http::Me};
use deepsix_store::Store;
pub use deletion::erase;
use derive_new::new;
pub use export::write_export;
pub use names::{check_name, made_up_name, name_key};
pub use oidc::Providers;
pub use passwords::Passwords;
pub use places::{cutoffs, place_on};
pub use preferences::check_challenger;
pub use profiles::{CHART_POINTS, Profiles, history_of, rating_pool};
pub use sign_up::SignUpPolicy;
pub use taken_names::{check_skeletons_are_stored, give_up_name, take_name};
pub use tokens::{Caller, TOUCH_EVERY_MS, hash_token};

use crate::{
    base::{Clock, Refusal, Result, limits::AccountLimits, settings::Period},
    bus::Bus,
};

#[derive(Clone, new)]
#[allow(clippy::too_many_arguments)]
pub struct Accounts {
    store: Store,
    bus: Bus,
    clock: Clock,
    passwords: Passwords,
    rates: AccountLimits,
    sign_up: Arc<SignUpPolicy>,
    providers: Arc<Providers>,
    settings: AccountSettings,
}

#[derive(Clone, Copy)]
pub struct AccountSettings {
    /// Since its last use.
    pub token_lifetime: Period,
    pub tokens_per_player: NonZeroU32,
    pub keys_per_player: NonZeroU32,
    pub blocks_per_player: NonZeroU32,
    pub follows_per_player: NonZeroU32,
}

impl Accounts {
    pub async fn me(&self, caller: &Caller) -> Result<Me> {
        let state = self.store.read().await?.player_state(caller.id()).await?.ok_or(Refusal::BadToken)?;
        let mut me = Me::new(state.player.clone(), state.shown_activity(), state.latest_ended_match());
        me.role = Some(caller.account.role).filter(|&role| role != Role::None && !caller.is_key);
        Ok(me)
    }
}
