//! Who gets in, their credentials and data, and what moderators do.

mod credentials;
mod export;
mod permissions;
mod providers;
mod reports;
mod sanctions;
mod shell;
mod sign_up;
mod site;

use deepsix_protocol::{Role, SignUp};

use crate::support::*;

const NONE: Value = Value::Null;
const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

fn credentials(name: &str) -> Value {
    json!({"name": name, "password": PASSWORD})
}

/// The same player, with a new key for a token.
async fn key_of(world: &World, user: &User) -> User {
    let key = world.http().by(user).ok("POST", "/me/keys", credentials("a key")).await;
    User { token: text(&key["token"]).into(), ..user.clone() }
}

/// The console's route for that player.
fn player_route(user: &User, rest: &str) -> String {
    format!("/admin/players/{}{rest}", user.id)
}
