//! Reads the settings file, however its editor saved it.

use std::{fs::File, io::Read, path::Path};

use super::{Entry, keys};

const LARGEST_FILE_BYTES: u64 = 1 << 20;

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

/// UTF-8 or UTF-16, with or without a byte-order mark, and with any system's line ends.
pub fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > LARGEST_FILE_BYTES {
        return Err("it is larger than 1 MiB".into());
    }
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] | [_, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, _, ..] => from_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    let text = text.filter(|text| !text.contains('\0')).ok_or("it is neither UTF-8 nor UTF-16: save it as UTF-8")?;
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}
