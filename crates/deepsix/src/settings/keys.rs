//! Which keys exist, learnt from the defaults so that there is no second list.

use std::{collections::BTreeMap, sync::LazyLock};

use deepsix_server::settings::{Provider, Settings};
use serde_json::{Value, json};

/// Each of these may instead be read from the file that `<key>_file` names.
const SECRETS: [&str; 2] = ["database.url", "nats.url"];
const PROVIDERS_SECRET: &str = "client_secret";

/// Every key, like `limits.sockets`, with its default, whose type says how to read a value.
pub static DEFAULTS: LazyLock<BTreeMap<String, Value>> = LazyLock::new(|| {
    let mut keys = BTreeMap::from(SECRETS.map(|key| (format!("{key}_file"), Value::Null)));
    flatten("", json!(Settings::default()), &mut keys);
    keys
});

/// Likewise, the keys of each `[oidc.ID]`.
pub static PROVIDER_DEFAULTS: LazyLock<BTreeMap<String, Value>> = LazyLock::new(|| {
    let mut keys = BTreeMap::from([(format!("{PROVIDERS_SECRET}_file"), Value::Null)]);
    flatten("", json!(Provider::default()), &mut keys);
    keys
});

/// The `issuer` of `oidc.school.issuer`.
fn within_provider(key: &str) -> Option<&str> {
    Some(key.strip_prefix("oidc.")?.split_once('.')?.1)
}

pub fn default_of(key: &str) -> Option<&'static Value> {
    within_provider(key).map_or_else(|| DEFAULTS.get(key), |key| PROVIDER_DEFAULTS.get(key))
}

pub fn is_secret(key: &str) -> bool {
    SECRETS.contains(&key) || within_provider(key) == Some(PROVIDERS_SECRET)
}

fn flatten(key: &str, value: Value, keys: &mut BTreeMap<String, Value>) {
    match value {
        Value::Object(table) => table.into_iter().for_each(|(name, value)| flatten(&join(key, &name), value, keys)),
        default => drop(keys.insert(key.into(), default)),
    }
}

pub fn join(table: &str, name: &str) -> String {
    if table.is_empty() { name.into() } else { format!("{table}.{name}") }
}

pub fn is_table(name: &str) -> bool {
    let is_of_providers = name == "oidc" || (name.starts_with("oidc.") && within_provider(name).is_none());
    is_of_providers || DEFAULTS.keys().any(|key| key.split_once('.').is_some_and(|(table, _)| table == name))
}

/// The key that an unknown one was probably meant to be: a misspelling, or a name under the wrong table.
pub fn nearest(unknown: &str) -> Option<String> {
    let plain = |key: &str| key.to_lowercase().replace(['.', '-'], "_");
    let last = |key: &str| key.rsplit('.').next().map(plain);
    let known: Vec<String> = match within_provider(unknown).and_then(|key| unknown.strip_suffix(key)) {
        Some(table) => PROVIDER_DEFAULTS.keys().map(|key| format!("{table}{key}")).collect(),
        None => DEFAULTS.keys().cloned().collect(),
    };
    let known = || known.iter();
    let spelt_alike = known().map(|key| (strsim::osa_distance(&plain(key), &plain(unknown)), key)).min();
    let misspelt = spelt_alike.filter(|(distance, _)| *distance <= 2).map(|(_, key)| key);
    misspelt.or_else(|| known().find(|key| last(key) == last(unknown))).cloned()
}
