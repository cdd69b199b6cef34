//! Settings from the environment: `limits.sockets` is `DEEPSIX_LIMITS_SOCKETS`. An empty variable is unset.

use std::{ffi::OsString, path::PathBuf};

use super::{Entry, keys};

const PREFIX: &str = "DEEPSIX_";
const CONFIG: &str = "DEEPSIX_CONFIG";
/// Read by other subcommands and by scripts.
const NOT_SETTINGS: [&str; 6] =
    [CONFIG, "DEEPSIX_BIN", "DEEPSIX_KEY", "DEEPSIX_PASSWORD", "DEEPSIX_RELEASED_BIN", "DEEPSIX_SERVER"];

type Environment = [(OsString, OsString)];

fn set_variables(environment: &Environment) -> impl Iterator<Item = (&str, &OsString)> {
    environment.iter().filter(|(_, value)| !value.is_empty()).filter_map(|(name, value)| Some((name.to_str()?, value)))
}

pub fn config_file(environment: &Environment) -> Option<PathBuf> {
    set_variables(environment).find(|(name, _)| *name == CONFIG).map(|(_, path)| path.into())
}

/// `DATABASE_URL`, which hosting platforms set for any program.
pub fn shared_entries(environment: &Environment) -> Result<Vec<Entry>, String> {
    let urls = set_variables(environment).filter(|(name, _)| *name == "DATABASE_URL");
    urls.map(|(name, value)| entry("database.url", name, value)).collect()
}

pub fn own_entries(environment: &Environment) -> Result<Vec<Entry>, String> {
    let own = set_variables(environment).filter(|(name, value)| is_setting(name, value));
    own.map(|(name, value)| entry(&key_of(name)?, name, value)).collect()
}

fn is_setting(name: &str, value: &OsString) -> bool {
    // Kubernetes describes each service, such as one named deepsix, in variables that start with its name.
    let describes_a_service = ["_SERVICE_HOST", "_SERVICE_PORT", "_PORT_"].iter().any(|part| name.contains(part))
        || (name.ends_with("_PORT") && value.to_string_lossy().contains("://"));
    name.starts_with(PREFIX)
        && !(NOT_SETTINGS.contains(&name) || name.starts_with("DEEPSIX_TEST_") || describes_a_service)
}

fn name_of(key: &str) -> String {
    format!("{PREFIX}{}", key.to_uppercase().replace('.', "_"))
}

fn key_of(name: &str) -> Result<String, String> {
    keys::DEFAULTS.keys().find(|key| name_of(key) == name).cloned().or_else(|| key_of_provider(name)).ok_or_else(|| {
        let hint = keys::nearest(&name[PREFIX.len()..]).map(|key| format!(". Did you mean {}?", name_of(&key)));
        format!("the variable {name} names no setting{}", hint.unwrap_or_default())
    })
}

/// `DEEPSIX_OIDC_SCHOOL_CLIENT_ID` is `oidc.school.client_id`.
fn key_of_provider(name: &str) -> Option<String> {
    let rest = name.strip_prefix(PREFIX)?.strip_prefix("OIDC_")?.to_lowercase();
    keys::PROVIDER_DEFAULTS
        .keys()
        .find_map(|key| Some(format!("oidc.{}.{key}", rest.strip_suffix(key)?.strip_suffix('_')?)))
}

fn entry(key: &str, name: &str, value: &OsString) -> Result<Entry, String> {
    let source = format!("the variable {name}");
    let text = value.to_str().ok_or_else(|| format!("`{key}`, set by {source}: it is not UTF-8"))?;
    Ok(Entry { key: key.into(), value: text.trim().into(), source })
}
