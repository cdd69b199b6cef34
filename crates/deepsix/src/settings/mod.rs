//! Gathers the settings: defaults, then a TOML file, then variables, then flags.

mod file;
mod flags;
mod keys;
mod layers;
#[cfg(test)]
mod tests;
mod variables;

use std::{ffi::OsString, io::Write, path::PathBuf};

use deepsix_server::settings::Settings;
pub use flags::{ServerFlags, StoreFlags};
use layers::Layers;

/// A fault in the settings, which ends the program with exit code 2. It holds no secret.
#[derive(Debug)]
pub struct BadSettings(String);

impl std::fmt::Display for BadSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadSettings {}

/// One source's value for one key. No `Debug`: it may be a secret.
struct Entry {
    key: String,
    value: toml::Value,
    /// Completes "set by …".
    source: String,
}

pub fn load(flags: impl Into<ServerFlags>) -> Result<Settings, BadSettings> {
    load_from(flags.into(), std::env::vars_os().collect()).map_err(BadSettings)
}

fn load_from(flags: ServerFlags, environment: Vec<(OsString, OsString)>) -> Result<Settings, String> {
    let mut layers = Layers::default();
    if let Some(path) = flags.store.config.clone().or_else(|| variables::config_file(&environment)) {
        layers.add(file::entries(&path)?)?;
    }
    layers.add(variables::shared_entries(&environment)?)?;
    layers.add(variables::own_entries(&environment)?)?;
    layers.add(flags.entries())?;
    layers.finish()
}

#[derive(clap::Args)]
pub struct CheckConfig {
    /// The settings file [default: DEEPSIX_CONFIG, or none]
    file: Option<PathBuf>,
}

impl CheckConfig {
    pub fn run(self) -> anyhow::Result<()> {
        let settings = load(StoreFlags { config: self.file, database_url: None })?;
        Ok(write!(std::io::stdout(), "{}", toml::to_string(&settings)?)?)
    }
}
