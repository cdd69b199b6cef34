//! What a later schema breaks of a released one.

use super::variants::{entries, list, variants};
use crate::support::Value;

const LOWER_BOUNDS: [&str; 4] = ["minimum", "exclusiveMinimum", "minItems", "minLength"];
const UPPER_BOUNDS: [&str; 4] = ["maximum", "exclusiveMaximum", "maxItems", "maxLength"];

/// A server may come to accept more, but must not promise less.
#[derive(Clone, Copy, PartialEq)]
pub enum Sender {
    Client,
    Server,
}

/// The two documents, into which their schemas' references point.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub released: &'a Value,
    pub now: &'a Value,
    pub sender: Sender,
}

impl Comparison<'_> {
    pub fn breaks(&self, at: &str, old: &Value, new: &Value) -> Vec<String> {
        let olds = variants(self.released, old);
        let news = variants(self.now, new);
        let has_type_of = |all: &[Value], one: &Value| all.iter().any(|other| other["type"] == one["type"]);
        let lost_a_type = olds.iter().any(|old| !has_type_of(&news, old));
        let gained_a_type = news.iter().any(|new| !has_type_of(&olds, new));
        if lost_a_type || (gained_a_type && self.sender == Sender::Server) {
            return vec![format!("{at} is retyped")];
        }
        olds.iter().flat_map(|old| self.breaks_of_closest(at, old, &news)).collect()
    }

    fn breaks_of_closest(&self, at: &str, old: &Value, news: &[Value]) -> Vec<String> {
        let tag = self.tag(old);
        let at = match (&tag, old.get("const")) {
            (Some((_, value)), _) | (None, Some(value)) => format!("{at}({})", value.to_string().trim_matches('"')),
            (None, None) => at.to_owned(),
        };
        let allows_its_value = |new: &&Value| new.get("const").is_none_or(|value| Some(value) == old.get("const"));
        let has_its_tag = |new: &&Value| {
            tag.as_ref().is_none_or(|(name, value)| {
                variants(self.now, &new["properties"][name]).iter().any(|variant| variant["const"] == *value)
            })
        };
        let heirs = news.iter().filter(|new| new["type"] == old["type"]).filter(allows_its_value).filter(has_its_tag);
        let closest = heirs.map(|new| self.variant_breaks(&at, old, new)).min_by_key(Vec::len);
        closest.unwrap_or_else(|| vec![format!("{at} is removed")])
    }

    /// A required field with only one possible value, and that value.
    fn tag(&self, old: &Value) -> Option<(String, Value)> {
        list(&old["required"]).iter().filter_map(Value::as_str).find_map(|name| {
            match &variants(self.released, &old["properties"][name])[..] {
                [only] => Some((name.to_owned(), only.get("const")?.clone())),
                _ => None,
            }
        })
    }

    fn variant_breaks(&self, at: &str, old: &Value, new: &Value) -> Vec<String> {
        let mut breaks = self.field_breaks(at, old, new);
        if old.get("format").is_some_and(|format| *format != new["format"]) {
            breaks.push(format!("{at} is retyped"));
        }
        let changed_limits = match self.sender {
            Sender::Client => tightened(old, new),
            Sender::Server => tightened(new, old),
        };
        breaks.extend(changed_limits.iter().map(|keyword| format!("{at} has another {keyword}")));
        if self.sender == Sender::Client && new["additionalProperties"] == false && old["additionalProperties"] != false
        {
            breaks.push(format!("{at} refuses unknown fields"));
        }
        if old["type"] == "array" {
            breaks.extend(self.breaks(&format!("{at}[]"), &old["items"], &new["items"]));
        }
        if let Some(values) = old.get("additionalProperties").filter(|values| values.is_object()) {
            breaks.extend(self.breaks(&format!("{at}.*"), values, &new["additionalProperties"]));
        }
        breaks
    }

    fn field_breaks(&self, at: &str, old: &Value, new: &Value) -> Vec<String> {
        let requires = |variant: &Value, name: &str| list(&variant["required"]).iter().any(|field| field == name);
        let mut breaks = Vec::new();
        for (name, schema) in entries(&old["properties"]) {
            let at = format!("{at}.{name}");
            match new["properties"].get(name) {
                None => breaks.push(format!("{at} is removed")),
                Some(_) if self.sender == Sender::Server && requires(old, name) && !requires(new, name) => {
                    breaks.push(format!("{at} may be missing"));
                }
                Some(heir) => breaks.extend(self.breaks(&at, schema, heir)),
            }
        }
        let newly_required =
            list(&new["required"]).iter().filter_map(Value::as_str).filter(|name| !requires(old, name));
        breaks.extend(newly_required.map(|name| format!("{at}.{name} is newly required")));
        breaks
    }
}

/// The limits by which `to` refuses something that `from` allows.
fn tightened(from: &Value, to: &Value) -> Vec<&'static str> {
    let bound = |variant: &Value, keyword: &str, absent: f64| variant[keyword].as_f64().unwrap_or(absent);
    let raised = LOWER_BOUNDS.into_iter().filter(|key| bound(to, key, f64::MIN) > bound(from, key, f64::MIN));
    let lowered = UPPER_BOUNDS.into_iter().filter(|key| bound(to, key, f64::MAX) < bound(from, key, f64::MAX));
    let pattern = to.get("pattern").filter(|&pattern| *pattern != from["pattern"]).map(|_| "pattern");
    raised.chain(lowered).chain(pattern).collect()
}
