//! The leaderboards, their seasons, and what keeps them honest.

mod boards;
mod boosting;
mod population;
mod refunds;
mod seasons;

use crate::support::*;

const DAY: i64 = 86_400;

async fn accounts<const COUNT: usize>(world: &World, names: [&str; COUNT]) -> [User; COUNT] {
    let mut users = Vec::new();
    for name in names {
        users.push(world.http().account(name).await);
    }
    users.try_into().ok().unwrap()
}

/// Gives a player an established classic rating, as if they had just played.
async fn establish(world: &World, id: &str, rating: f64) {
    let database = &world.database;
    let [now, settled_until] = [0, 255 * DAY * 1000].map(|ahead| database.time(world.now() + ahead));
    let sql = format!(
        "INSERT INTO ratings (player, ruleset, rating, deviation, volatility, games, updated, settled_until, bot, listed, board)
        VALUES ({}, 'classic', {rating}, 60, 0.06, 30, {now}, {settled_until}, FALSE, TRUE, 'established')",
        database.id(id)
    );
    database.run(&sql).await;
}

/// The same for a new account that nobody signs in to, which spares the hashing of a password.
async fn add_established(world: &World, name: &str, rating: f64) {
    let id = add_account(&world.database, name, world.now()).await;
    establish(world, &id, rating).await;
}

async fn add_account(database: &Database, name: &str, now: i64) -> String {
    let id = uuid::Uuid::new_v4().to_string();
    let (row, key, now) = (database.id(&id), name.to_lowercase(), database.time(now));
    let sql = format!(
        "INSERT INTO players (id, name, name_key, registered, created, seen) VALUES ({row}, '{name}', '{key}', {now}, {now}, {now});
        INSERT INTO player_states (player) VALUES ({row})"
    );
    database.run(&sql).await;
    id
}

/// Each entry's rank and name, from every page. `path` has a query.
async fn board(world: &World, path: &str) -> Vec<String> {
    let row = |entry: &Value| format!("{} {}", entry["rank"], text(&entry["player"]["name"]));
    world.http().all_pages(path, "entries").await.iter().map(row).collect()
}

async fn rating_of(world: &World, user: &User) -> f64 {
    world.http().get(&format!("/players/{}", user.name)).await["ratings"]["classic"]["rating"].as_f64().unwrap()
}
