//! Lays each source over the ones before it, checking every value while its source is still known.

use std::{collections::BTreeMap, path::Path};

use deepsix_server::{
    Modes, describe_site,
    settings::{Secret, Settings, read_text},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Entry, keys};

#[derive(Default)]
pub struct Layers {
    values: Value,
    sources: BTreeMap<String, String>,
}

impl Layers {
    pub fn add(&mut self, layer: Vec<Entry>) -> Result<(), String> {
        let is_given = |key: &str| layer.iter().any(|entry| entry.key == key);
        for Entry { key, value, source } in &layer {
            let fault = |cause: String| format!("`{key}`, set by {source}: {cause}");
            let (key, value) = read(key, value).map_err(fault)?;
            if is_given(key) && is_given(&format!("{key}_file")) {
                return Err(fault(format!("set only one of `{key}` and `{key}_file`")));
            }
            *key.split('.').fold(&mut self.values, |table, name| &mut table[name]) = value.clone();
            Settings::deserialize(&self.values).map_err(|error| fault(without_secrets(error.to_string(), &value)))?;
            self.sources.insert(key.into(), source.clone());
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Settings, String> {
        let settings = Option::<Settings>::deserialize(&self.values).map_err(|error| error.to_string())?;
        let settings = settings.unwrap_or_default();
        let checked = settings.check().and_then(|()| crate::observe::log_filter(&settings.log));
        let checked = checked.and_then(|_| Modes::load(settings.modes_file.as_deref()));
        let checked = checked.and_then(|_| describe_site(&settings));
        checked.map_err(|fault| self.with_sources(fault))?;
        Ok(settings)
    }

    /// Says where each key that the fault names was set.
    fn with_sources(&self, fault: String) -> String {
        let named = self.sources.iter().filter(|(key, _)| fault.contains(&format!("`{key}`")));
        let sources: Vec<_> = named.map(|(key, source)| format!("`{key}` is set by {source}")).collect();
        if sources.is_empty() { fault } else { format!("{fault} ({})", sources.join("; ")) }
    }
}

/// The key that an entry sets, and its value in the type of that key's default.
fn read<'a>(key: &'a str, value: &toml::Value) -> Result<(&'a str, Value), String> {
    let default = keys::default_of(key).ok_or_else(|| match keys::nearest(key) {
        _ if key.starts_with("oidc") && keys::is_table(key) => {
            "each provider is a table of its own, like [oidc.school]".into()
        }
        _ if keys::is_table(key) => format!("it is a table: write [{key}], with its keys below"),
        Some(near) => format!("there is no such setting. Did you mean `{near}`?"),
        None => "there is no such setting".into(),
    })?;
    if let Some(secret) = key.strip_suffix("_file").filter(|key| keys::is_secret(key)) {
        let path = text_of(value)?;
        let fault = |cause| without_secrets(format!("{path} can't be read: {cause}"), &json!(path));
        return Ok((secret, read_text(Path::new(&path)).map_err(fault)?.trim().into()));
    }
    let value = match (default, value) {
        (Value::Array(_), toml::Value::Array(items)) => items.iter().map(text_of).collect::<Result<_, _>>()?,
        _ => typed(&text_of(value)?, default)?,
    };
    Ok((key, value))
}

fn text_of(value: &toml::Value) -> Result<String, String> {
    match value {
        toml::Value::String(text) => Ok(text.clone()),
        toml::Value::Array(_) | toml::Value::Table(_) => {
            Err(format!("it takes one value, not this {}", value.type_str()))
        }
        other => Ok(other.to_string()),
    }
}

fn typed(text: &str, default: &Value) -> Result<Value, String> {
    match default {
        Value::Bool(_) => match &*text.to_lowercase() {
            "true" | "yes" | "on" | "1" => Ok(true.into()),
            "false" | "no" | "off" | "0" => Ok(false.into()),
            _ => Err("it must be true or false".into()),
        },
        Value::Number(_) => match text.replace('_', "").parse::<std::num::NonZeroU32>() {
            Ok(number) => Ok(number.get().into()),
            Err(_) => Err(format!("it must be a whole number from 1 to {}", u32::MAX)),
        },
        Value::Array(_) => Ok(text.split([',', ' ']).filter(|item| !item.is_empty()).collect()),
        _ => Ok(text.into()),
    }
}

/// An error may quote its value, and that may be a URL given to the wrong key.
fn without_secrets(error: String, value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().fold(error, without_secrets),
        Value::String(url) if url.contains("://") => {
            let hidden = Secret::new(url).to_string();
            error.replace(&format!("{url:?}"), &format!("{hidden:?}")).replace(url, &hidden)
        }
        _ => error,
    }
}
