//! Walks the two kinds of document, down to their schemas.

use super::{
    comparison::{Comparison, Sender},
    variants::{entries, list, target},
};
use crate::support::{Value, json};

const METHODS: [&str; 5] = ["get", "put", "post", "patch", "delete"];

pub fn socket_breaks(released: &Value, now: &Value) -> Vec<String> {
    let mut breaks = removed_names(&released["$defs"], &now["$defs"]);
    for (name, sender) in [("ClientMessage", Sender::Client), ("ServerMessage", Sender::Server)] {
        breaks.extend(Comparison { released, now, sender }.breaks(name, &released["$defs"][name], &now["$defs"][name]));
    }
    breaks
}

pub fn openapi_breaks(released: &Value, now: &Value) -> Vec<String> {
    let mut breaks = removed_names(&released["components"]["schemas"], &now["components"]["schemas"]);
    let requests = Comparison { released, now, sender: Sender::Client };
    let answers = Comparison { released, now, sender: Sender::Server };
    for (path, operations) in entries(&released["paths"]) {
        for (method, old) in entries(operations).filter(|(method, _)| METHODS.contains(&method.as_str())) {
            let at = format!("{} {path}", method.to_uppercase());
            let Some(new) = now["paths"][path].get(method) else {
                breaks.push(format!("{at} is removed"));
                continue;
            };
            // Generated clients name their functions by it.
            if old["operationId"] != new["operationId"] {
                breaks.push(format!("{at} has another operationId"));
            }
            if !ways_in(released, old).iter().all(|way| ways_in(now, new).contains(way)) {
                breaks.push(format!("{at} needs other credentials"));
            }
            breaks.extend(requests.breaks(&at, &parameters(released, path, old), &parameters(now, path, new)));
            breaks.extend(body_breaks(requests, &format!("{at} body"), &old["requestBody"], &new["requestBody"]));
            for (status, answer) in entries(&old["responses"]) {
                breaks.extend(body_breaks(answers, &format!("{at} {status}"), answer, &new["responses"][status]));
            }
        }
    }
    breaks
}

/// Generated code and other schemas refer to these names.
fn removed_names(old: &Value, new: &Value) -> Vec<String> {
    entries(old).filter(|(name, _)| new.get(name).is_none()).map(|(name, _)| format!("{name} is removed")).collect()
}

fn resolved<'a>(document: &'a Value, object: &'a Value) -> &'a Value {
    object.get("$ref").map_or(object, |reference| target(document, reference))
}

/// Each set of schemes that lets a caller in. An empty one needs no credentials.
fn ways_in(document: &Value, operation: &Value) -> Vec<Vec<Value>> {
    let ways = list(operation.get("security").unwrap_or(&document["security"]));
    let scheme = |name: &String| {
        let scheme = &document["components"]["securitySchemes"][name];
        json!([scheme["type"], scheme["scheme"]])
    };
    if ways.is_empty() {
        return vec![Vec::new()];
    }
    ways.iter().map(|way| entries(way).map(|(name, _)| scheme(name)).collect()).collect()
}

/// An operation's parameters, as the fields of one object.
fn parameters(document: &Value, path: &str, operation: &Value) -> Value {
    let mut object = json!({"type": "object", "properties": {}});
    let mut required = Vec::new();
    for parameter in list(&document["paths"][path]["parameters"]).iter().chain(list(&operation["parameters"])) {
        let parameter = resolved(document, parameter);
        let name = format!("{}.{}", parameter["in"].as_str().unwrap(), parameter["name"].as_str().unwrap());
        object["properties"][&name] = parameter["schema"].clone();
        if parameter["required"] == true {
            required.push(name);
        }
    }
    object["required"] = json!(required);
    object
}

fn body_breaks(comparison: Comparison, at: &str, old: &Value, new: &Value) -> Vec<String> {
    let old = resolved(comparison.released, old);
    let new = resolved(comparison.now, new);
    if new.is_null() && !old.is_null() {
        return vec![format!("{at} is removed")];
    }
    let mut breaks = Vec::new();
    if new["required"] == true && old["required"] != true {
        breaks.push(format!("{at} is newly required"));
    }
    for (media_type, content) in entries(&old["content"]) {
        match new["content"].get(media_type) {
            Some(heir) => breaks.extend(comparison.breaks(at, &content["schema"], &heir["schema"])),
            None => breaks.push(format!("{at} as {media_type} is removed")),
        }
    }
    breaks
}
