//! One shape of answer, shown as tables for people or as JSON for scripts.

use std::fmt;

use chrono::DateTime;
use comfy_table::{Table, presets::NOTHING};
use deepsix_protocol::UnixMs;
use serde::{Serialize, Serializer};
use serde_json::Value;

#[derive(Clone)]
pub enum Field {
    Plain(Value),
    Time(UnixMs),
    Record(Vec<(String, Field)>),
    /// Records with the same names.
    List(Vec<Field>),
}

pub trait IntoField {
    fn into_field(self) -> Field;
}

impl<T: Serialize> IntoField for &T {
    fn into_field(self) -> Field {
        Field::Plain(serde_json::json!(self))
    }
}

impl IntoField for Field {
    fn into_field(self) -> Field {
        self
    }
}

/// A [`Field::Record`] of fields, or of anything serialisable.
macro_rules! record {
    ($($name:literal: $value:expr),* $(,)?) => {{
        use $crate::admin::output::{Field, IntoField};
        Field::Record(vec![$(($name.into(), $value.into_field())),*])
    }};
}
pub(super) use record;

impl Field {
    pub fn time_if_any(time: Option<UnixMs>) -> Field {
        time.map_or(Field::Plain(Value::Null), Field::Time)
    }

    /// Joins two records.
    pub fn and(self, other: Field) -> Field {
        Field::Record([self.members(), other.members()].concat())
    }

    fn members(&self) -> &[(String, Field)] {
        match self {
            Field::Record(members) => members,
            _ => &[],
        }
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Field::Plain(value) => value.serialize(serializer),
            Field::Time(time) => time.serialize(serializer),
            Field::Record(members) => serializer.collect_map(members.iter().map(|(name, field)| (name, field))),
            Field::List(records) => serializer.collect_seq(records),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = |name: &str| name.replace('_', " ");
        match self {
            Field::Plain(Value::Null) => f.write_str("-"),
            Field::Plain(Value::Bool(flag)) => f.write_str(if *flag { "yes" } else { "no" }),
            Field::Plain(Value::String(text)) => f.write_str(text),
            Field::Plain(Value::Array(items)) => f.write_str(
                &items.iter().map(|item| Field::Plain(item.clone()).to_string()).collect::<Vec<_>>().join(", "),
            ),
            Field::Plain(value) => value.fmt(f),
            Field::Time(time) => {
                DateTime::from_timestamp_millis(*time).unwrap_or_default().format("%Y-%m-%d %H:%M UTC").fmt(f)
            }
            Field::Record(members) => {
                table(members.iter().map(|(name, field)| vec![label(name), field.to_string()]), f)
            }
            Field::List(records) => {
                let Some(first) = records.first() else { return f.write_str("none") };
                let header = first.members().iter().map(|(name, _)| label(name).to_uppercase()).collect();
                let cells = |record: &Field| record.members().iter().map(|(_, field)| field.to_string()).collect();
                table(std::iter::once(header).chain(records.iter().map(cells)), f)
            }
        }
    }
}

fn table(rows: impl Iterator<Item = Vec<String>>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut table = Table::new();
    table.load_preset(NOTHING).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    f.write_str(&table.trim_fmt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_answer_is_both_a_table_and_json() {
        let row = |name: &str, time| record! { "name": name.to_owned(), "last_seen": Field::Time(time), "bot": false };
        let answer = Field::List(vec![row("李明", 0), row("nelson", 60_000)]);
        let lines = [
            "NAME    LAST SEEN             BOT",
            "李明    1970-01-01 00:00 UTC  no",
            "nelson  1970-01-01 00:01 UTC  no",
        ];
        assert_eq!(answer.to_string(), lines.join("\n"));
        let json = r#"[{"name":"李明","last_seen":0,"bot":false},{"name":"nelson","last_seen":60000,"bot":false}]"#;
        assert_eq!(serde_json::to_string(&answer).unwrap(), json);
    }
}
