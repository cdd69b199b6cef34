//! Turns a schema into the plain alternatives that it allows, however it is spelled.

use serde_json::Map;

use crate::support::{Value, json};

const COMBINATORS: [&str; 7] = ["$ref", "allOf", "oneOf", "anyOf", "type", "enum", "const"];

/// Each has at most one `type` and one `const`, and no other combinator at its top.
pub fn variants(document: &Value, schema: &Value) -> Vec<Value> {
    let Some(keywords) = schema.as_object() else {
        // `true`, or no schema, allows anything.
        return if *schema == false { Vec::new() } else { vec![json!({})] };
    };
    let of_each = |schemas: &Value| list(schemas).iter().flat_map(|schema| variants(document, schema)).collect();
    // A value fits one alternative from each of these.
    let mut choices: Vec<Vec<Value>> = Vec::new();
    for (keyword, value) in keywords {
        match keyword.as_str() {
            "$ref" => choices.push(variants(document, target(document, value))),
            "allOf" => choices.extend(list(value).iter().map(|part| variants(document, part))),
            "oneOf" | "anyOf" => choices.push(of_each(value)),
            "type" => choices.push(list(value).iter().map(|name| json!({"type": name})).collect()),
            "enum" => choices.push(list(value).iter().map(constant).collect()),
            "const" => choices.push(vec![constant(value)]),
            _ => {}
        }
    }
    let mut plain: Map<_, _> = keywords.clone();
    plain.retain(|keyword, _| !COMBINATORS.contains(&keyword.as_str()));
    choices.iter().fold(vec![Value::Object(plain)], |so_far, choice| {
        so_far.iter().flat_map(|one| choice.iter().filter_map(|other| both(one, other))).collect()
    })
}

pub fn target<'a>(document: &'a Value, reference: &Value) -> &'a Value {
    let pointer = reference.as_str().unwrap().trim_start_matches('#');
    document.pointer(pointer).unwrap_or_else(|| panic!("{reference} leads nowhere"))
}

/// An array's items, a lone value as one item, and none for null.
pub fn list(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        _ => std::slice::from_ref(value),
    }
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn constant(value: &Value) -> Value {
    match value {
        Value::Null => json!({"type": "null"}),
        Value::String(_) => json!({"type": "string", "const": value}),
        _ => json!({"const": value}),
    }
}

/// What fits both variants, if anything can.
fn both(one: &Value, other: &Value) -> Option<Value> {
    let mut merged = one.clone();
    for (keyword, value) in entries(other) {
        let Some(earlier) = one.get(keyword) else {
            merged[keyword] = value.clone();
            continue;
        };
        match keyword.as_str() {
            "type" | "const" if earlier != value => return None,
            "required" => merged[keyword] = json!([list(earlier), list(value)].concat()),
            "items" => merged[keyword] = json!({"allOf": [earlier, value]}),
            "properties" => {
                for (name, schema) in entries(value) {
                    let joined = earlier.get(name).map_or(schema.clone(), |first| json!({"allOf": [first, schema]}));
                    merged[keyword][name] = joined;
                }
            }
            "minimum" | "minItems" | "minLength" if value.as_f64() > earlier.as_f64() => {
                merged[keyword] = value.clone()
            }
            "maximum" | "maxItems" | "maxLength" if value.as_f64() < earlier.as_f64() => {
                merged[keyword] = value.clone()
            }
            _ => {}
        }
    }
    Some(merged)
}
