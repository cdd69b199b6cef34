//! Reads the settings file.

use std::path::Path;

use deepsix_server::settings::read_text;

use super::{Entry, keys};

pub fn entries(path: &Path) -> Result<Vec<Entry>, String> {
    let source = format!("the file {}", path.display());
    let text = read_text(path).map_err(|cause| format!("{source} can't be read: {cause}"))?;
    let table = text.parse().map_err(|error| format!("{source} is not TOML at {}", explain(&error, &text)))?;
    let mut entries = Vec::new();
    flatten("", table, &source, &mut entries);
    Ok(entries)
}

/// The error's own display would quote the line, which may hold a secret.
fn explain(error: &toml::de::Error, text: &str) -> String {
    let (before, after) = error.span().and_then(|span| text.split_at_checked(span.start)).unwrap_or_default();
    let (line, column) = (before.split('\n').count(), before.chars().rev().take_while(|c| *c != '\n').count() + 1);
    let cause = error.message().trim().replace('\n', ": ");
    let hint = match after.chars().next() {
        _ if cause.contains("escape sequence") => ". Put a path with backslashes in single quotes".into(),
        Some('`') => ". Remove the backticks".into(),
        Some(found) if !found.is_ascii() => {
            format!(". It has U+{:04X} there: use plain spaces and straight quotes", u32::from(found))
        }
        _ => String::new(),
    };
    format!("line {line}, column {column}: {cause}{hint}")
}

fn flatten(prefix: &str, table: toml::Table, source: &str, entries: &mut Vec<Entry>) {
    for (name, value) in table {
        let key = keys::join(prefix, &name);
        match value {
            toml::Value::Table(table) if keys::is_table(&key) => flatten(&key, table, source, entries),
            value => entries.push(Entry { key, value, source: source.into() }),
        }
    }
}
