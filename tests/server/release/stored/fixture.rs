//! A server on a database that the release wrote, and what the release said about it.

use std::fs;

use deepsix_server::settings::Settings;

use super::battle::Battle;
use crate::{
    release::{released_file, released_json},
    support::*,
};

pub struct Fixture {
    pub world: World,
    folder: &'static str,
    players: Value,
    /// Each match's replay or story so far, by its label.
    pub matches: serde_json::Map<String, Value>,
}

impl Fixture {
    pub async fn open(backend: Backend) -> Fixture {
        Fixture::with(backend, |_| {}).await
    }

    pub async fn with(backend: Backend, adjust: impl FnOnce(&mut Settings)) -> Fixture {
        let database = Database::new(backend).await;
        if backend == Backend::Sqlite {
            fs::copy(released_file("sqlite/store.sqlite"), database.url.strip_prefix("sqlite://").unwrap()).unwrap();
            return Fixture::on(database, backend, "sqlite", adjust).await;
        }
        database.run(&fs::read_to_string(released_file("postgres/store.sql")).unwrap()).await;
        // The dump holds the lease of the server that wrote it, and a world's term is too long to wait for.
        database.run("DELETE FROM nodes").await;
        Fixture::on(database, backend, "postgres", adjust).await
    }

    /// `database` already holds the data of the fixtures in `folder`.
    pub async fn on(
        database: Database,
        backend: Backend,
        folder: &'static str,
        adjust: impl FnOnce(&mut Settings),
    ) -> Fixture {
        let world = World::on(database, backend, |settings| {
            // Cooldowns and the cap on meetings are on, with rates that a clock which stands still can't exhaust.
            settings.no_rate_limits = false;
            settings.rates.commands = "100000/1s".parse().unwrap();
            settings.rates.requests = "100000/1s".parse().unwrap();
            settings.modes_file = Some(released_file("config/modes.toml"));
            adjust(settings);
        })
        .await;
        let players = released_json(&format!("{folder}/players.json"));
        let matches = serde_json::from_value(released_json(&format!("{folder}/matches.json"))).unwrap();
        Fixture { world, folder, players, matches }
    }

    /// One of the JSON files beside the database.
    pub fn recorded(&self, name: &str) -> Value {
        released_json(&format!("{}/{name}.json", self.folder))
    }

    pub fn user(&self, label: &str) -> User {
        User::of(&self.players[label])
    }

    pub fn http_as(&self, label: &str) -> Http {
        self.world.http().by(&self.user(label))
    }

    pub async fn connect(&self, label: &str) -> Socket {
        self.world.connect(&self.user(label)).await
    }

    pub fn match_id(&self, label: &str) -> &str {
        self.matches[label]["match"]["id"].as_str().unwrap()
    }

    pub fn match_path(&self, label: &str) -> String {
        format!("/matches/{}", self.match_id(label))
    }

    /// The people in a match, by seat.
    pub fn seated(&self, label: &str) -> Vec<User> {
        let sessions = self.players.as_object().unwrap();
        let session_of = |player: &Value| sessions.values().find(|session| session["player"]["id"] == player["id"]);
        self.matches[label]["match"]["players"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(session_of)
            .map(User::of)
            .collect()
    }

    pub fn live_matches(&self) -> impl Iterator<Item = &String> {
        self.matches.keys().filter(|&label| self.matches[label]["match"]["ended"].is_null())
    }

    pub async fn rejoin(&self, label: &str) -> Battle {
        let computers_fleet = serde_json::from_value(self.recorded("computer-fleets")[label].take()).unwrap();
        Battle::rejoin(&self.world, self.match_id(label), &self.seated(label), computers_fleet).await
    }

    /// Ends them as they were ended for `pages-after-play.json`.
    pub async fn finish_live_matches(&self) {
        for label in self.live_matches() {
            self.rejoin(label).await.win_for_seat_0().await;
        }
    }
}
