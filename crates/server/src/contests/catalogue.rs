use std::path::Path;

use deepsix_protocol::{Level, http::Twist};
use deepsix_rules::{Rules, RulesSpec};
use serde::{Deserialize, Deserializer, de};

use super::{
    built_in::{self, FILE as BUILT_IN, twist_id},
    schedule::ScheduledArena,
};

/// The stages, twists and arenas on offer. Only the last can be empty.
pub struct Modes {
    pub(super) stages: Vec<Stage>,
    twists: Vec<Twist>,
    daily_levels: Vec<Level>,
    pub(super) arenas: Vec<ScheduledArena>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    daily_levels: Vec<Level>,
    #[serde(default = "built_in::arenas")]
    arenas: Vec<toml::Table>,
    stages: Vec<toml::Table>,
    twists: Vec<toml::Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stage {
    pub name: String,
    pub lesson: String,
    pub level: Level,
    #[serde(deserialize_with = "playable")]
    pub rules: Rules,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TwistEntry {
    name: String,
    description: String,
    #[serde(deserialize_with = "playable")]
    rules: Rules,
}

fn playable<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
    let mut fields = serde_json::Map::deserialize(deserializer)?;
    fields.get_mut("timer").filter(|timer| **timer == false).map(serde_json::Value::take);
    let spec: RulesSpec =
        serde_path_to_error::deserialize(serde_json::Value::Object(fields)).map_err(de::Error::custom)?;
    spec.resolve().map_err(de::Error::custom)
}

/// Reads each entry apart, so that an error can name it.
fn entries<T: de::DeserializeOwned>(kind: &str, tables: Vec<toml::Table>) -> Result<Vec<T>, String> {
    let mut names = Vec::new();
    let mut read = |(place, table): (usize, toml::Table)| {
        let name = table.get("name").and_then(toml::Value::as_str).unwrap_or_default().trim().to_owned();
        if name.is_empty() || names.contains(&name) {
            return Err(format!("{kind} {} ({name:?}) needs a `name` of its own", place + 1));
        }
        names.push(name.clone());
        table.try_into().map_err(|error: toml::de::Error| format!("{kind} {name:?}: {}", one_line(&error)))
    };
    tables.into_iter().enumerate().map(&mut read).collect()
}

fn at_least_one<T: de::DeserializeOwned>(kind: &str, tables: Vec<toml::Table>) -> Result<Vec<T>, String> {
    if tables.is_empty() { Err(format!("there must be at least one {kind}")) } else { entries(kind, tables) }
}

fn one_line(error: &toml::de::Error) -> String {
    error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The twist with the id that its words have now, whatever it was stored with.
pub(super) fn identified(mut twist: Twist) -> Twist {
    twist.id = twist_id(&twist.name, &twist.description);
    twist
}

impl Modes {
    /// Reads an operator's file, or the built-in one. The error names the stage, twist or arena at fault.
    pub fn load(path: Option<&Path>) -> Result<Modes, String> {
        let Some(path) = path else {
            return Modes::parse(BUILT_IN);
        };
        let text = std::fs::read_to_string(path).map_err(|error| error.to_string());
        text.and_then(|text| Modes::parse(&text)).map_err(|cause| format!("`modes_file` {}: {cause}", path.display()))
    }

    fn parse(text: &str) -> Result<Modes, String> {
        let file: File = toml::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| one_line(&error))?;
        if file.daily_levels.is_empty() {
            return Err("`daily_levels` must name at least one level".into());
        }
        let twists = at_least_one("twist", file.twists)?
            .into_iter()
            .map(|entry: TwistEntry| identified(Twist::new(entry.name, entry.description, entry.rules)));
        Ok(Modes {
            stages: at_least_one("stage", file.stages)?,
            twists: twists.collect(),
            daily_levels: file.daily_levels,
            arenas: entries("arena", file.arenas)?,
        })
    }

    pub(super) fn twist(&self, number: i64) -> Twist {
        self.twists[number.rem_euclid(self.twists.len() as i64) as usize].clone()
    }

    pub(super) fn daily_level(&self, number: i64) -> Level {
        self.daily_levels[number.rem_euclid(self.daily_levels.len() as i64) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_modes_load_as_saved_on_windows_too() {
        let modes = Modes::parse(&format!("\u{feff}{}", BUILT_IN.replace('\n', "\r\n"))).unwrap();
        assert_eq!((modes.stages.len(), modes.twists.len(), &*modes.twist(0).name), (5, 12, "Fog"));
    }

    #[test]
    fn a_bad_entry_is_refused_by_name() {
        let cases = [
            ("timer = 10", "timer = 11", ["Blitz", "timer"]),
            ("shots = \"volley\"", "shot = \"volley\"", ["Paper Salvo", "shot"]),
            (
                "grid = 12, fleet = [6, 6, 5, 5, 4]",
                "grid = 7, touching = false, fleet = [6, 6, 6, 6, 6]",
                ["Leviathans", "fit"],
            ),
            ("level = \"hard\"", "level = \"brutal\"", ["Fog over the Arctic", "brutal"]),
            ("name = \"Blitz\"", "name = \"Fog\"", ["Fog", "name"]),
            ("19:00", "7 pm", ["Daily Arena", "starts"]),
            ("minutes = 60", "minutes = 0", ["Daily Arena", "minutes"]),
            ("minutes = 60", "minutes = 60, weekdays = [\"frieday\"]", ["Daily Arena", "frieday"]),
            ("ruleset = \"classic\"", "ruleset = \"boxed\"", ["Daily Arena", "ranked"]),
        ];
        for (good, bad, named) in cases {
            let error = Modes::parse(&BUILT_IN.replace(good, bad)).err().unwrap();
            assert!(named.iter().all(|word| error.contains(word)) && !error.contains('\n'), "{error}");
        }
    }

    #[test]
    fn the_schedule_can_be_emptied_and_a_file_without_one_keeps_the_built_in() {
        let schedule = BUILT_IN.find("arenas = [\n").unwrap()..BUILT_IN.find("\n]\n").unwrap() + 2;
        let arenas_with =
            |text| Modes::parse(&BUILT_IN.replace(&BUILT_IN[schedule.clone()], text)).unwrap().arenas.len();
        assert_eq!((arenas_with("arenas = []"), arenas_with("")), (0, 1));
    }

    #[test]
    fn false_turns_a_presets_timer_off() {
        let modes =
            Modes::parse(&BUILT_IN.replace("preset = \"quick_7\" }", "preset = \"classic\", timer = false }")).unwrap();
        assert_eq!((modes.stages[0].rules.grid, modes.stages[0].rules.timer), (10, None));
    }
}
