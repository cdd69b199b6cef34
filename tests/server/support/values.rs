//! Picking JSON apart.

use serde_json::Value;

/// That field of each row. It may lie deeper, as in `player/name`.
pub fn each(rows: &Value, field: &str) -> Value {
    items(rows).iter().map(|row| row.pointer(&format!("/{field}")).cloned().unwrap_or_default()).collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
