//! The built-in stages, twists and arenas, and the ids by which clients translate their words.

use std::sync::LazyLock;

use serde::Deserialize;

pub const FILE: &str = include_str!("../../modes.toml");

static WORDING: LazyLock<Wording> = LazyLock::new(|| toml::from_str(FILE).unwrap_or_default());

#[derive(Default, Deserialize)]
struct Wording {
    stages: Vec<Words>,
    twists: Vec<Words>,
    arenas: Vec<toml::Table>,
}

#[derive(Deserialize)]
struct Words {
    name: String,
    #[serde(alias = "lesson")]
    description: String,
}

pub fn stage_id(name: &str, lesson: &str) -> Option<String> {
    id_among(&WORDING.stages, name, lesson)
}

pub fn twist_id(name: &str, description: &str) -> Option<String> {
    id_among(&WORDING.twists, name, description)
}

pub fn arenas() -> Vec<toml::Table> {
    WORDING.arenas.clone()
}

pub fn arena_id(name: &str) -> Option<String> {
    let is_built_in = WORDING.arenas.iter().any(|arena| arena.get("name").and_then(toml::Value::as_str) == Some(name));
    is_built_in.then(|| id_of(name))
}

/// An operator's own words get no id, or a client would show its translation of ours in their place.
fn id_among(built_in: &[Words], name: &str, description: &str) -> Option<String> {
    let is_built_in = built_in.iter().any(|words| words.name == name && words.description == description);
    is_built_in.then(|| id_of(name))
}

fn id_of(name: &str) -> String {
    name.to_lowercase().replace(' ', "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Clients' translations are filed under these.
    #[test]
    fn the_ids_never_change() {
        let ids = |list: &[Words]| -> Vec<String> {
            list.iter().filter_map(|words| id_among(list, &words.name, &words.description)).collect()
        };
        assert_eq!(
            ids(&WORDING.stages),
            ["harbour_patrol", "the_baltic_fleet", "broadside", "air_cover", "fog_over_the_arctic"]
        );
        assert_eq!(
            ids(&WORDING.twists),
            [
                "fog",
                "knife_fight",
                "triple_salvo",
                "leviathans",
                "arms_race",
                "silent_wrecks",
                "chain_fire",
                "mosquito_fleet",
                "paper_salvo",
                "blitz",
                "total_war",
                "crowded_harbour",
            ]
        );
    }
}
