//! Writes traffic down with all that is random masked, so that any change on the wire shows in review.

use deepsix_protocol::TournamentState;

use super::traffic::{Request, Traffic};
use crate::support::*;

pub fn check(traffic: &Traffic) {
    let is_for_a_file = |request: &Request| request.path.ends_with(".json") || request.answer.is_string();
    let requests = traffic.requests.iter().filter(|request| !is_for_a_file(request)).map(request);
    let commands = traffic.commands.iter().map(|(command, reply)| format!("→ {}\n← {}\n", line(command), line(reply)));
    let event_logs = traffic.event_logs.iter().map(|(title, events)| format!("# {title}\n{}", lines(events)));
    let parts: [(_, Vec<String>); 4] = [
        ("routes", requests.collect()),
        ("commands", commands.collect()),
        ("pushes", vec![lines(&traffic.pushes)]),
        ("events", event_logs.collect()),
    ];
    for (name, entries) in parts {
        let text = traffic.aliases.iter().fold(entries.join("\n"), |text, (real, alias)| text.replace(real, alias));
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, text);
        });
    }
}

fn request(Request { method, path, body, status, answer }: &Request) -> String {
    let mut answer = answer.clone();
    if path == "/layouts" {
        for drawn in ["ships/0/at", "ships/0/dir", "mine", "aa"] {
            *answer.pointer_mut(&format!("/layout/{drawn}")).unwrap() = json!("<random>");
        }
    }
    // One entry of a catalogue shows the shape of all.
    for catalogue in ["rulesets", "stages", "days"] {
        answer.get_mut(catalogue).and_then(Value::as_array_mut).into_iter().for_each(|list| list.truncate(1));
    }
    let path: Vec<_> = path.split('/').map(|part| if is_id(part) { "<id>" } else { part }).collect();
    let shown = |body: &Value| if body.is_null() { String::new() } else { format!(" {}", line(body)) };
    format!("{method} {}{}\n{status}{}\n", path.join("/"), shown(body), shown(&answer))
}

fn lines(values: &[Value]) -> String {
    values.iter().map(|value| line(value) + "\n").collect()
}

fn line(value: &Value) -> String {
    masked("", value).to_string()
}

fn is_id(text: &str) -> bool {
    text.parse::<uuid::Uuid>().is_ok_and(|id| id.to_string() == text)
}

/// Prose is masked too: it is for people, and no client may rely on it.
fn masked(key: &str, value: &Value) -> Value {
    match value {
        // The tour is never told this one's code, so it has no alias.
        Value::Object(fields) if value["name_id"] == "daily_arena" => fields
            .iter()
            .map(|(key, field)| (key, if key == "code" { json!("<code>") } else { masked(key, field) }))
            .collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key, masked(key, field))).collect(),
        Value::Array(elements) => elements.iter().map(|element| masked(key, element)).collect(),
        Value::String(text) if is_id(text) => json!("<id>"),
        // A tournament's `state` is a word, and a sign-in's is a secret.
        Value::String(text) if key == "state" && TournamentState::from_name(text).is_some() => value.clone(),
        Value::String(text) if ["token", "salt", "commitment", "flow", "state"].contains(&key) => {
            json!(format!("<{} characters>", text.len()))
        }
        Value::String(_) if ["message", "detail", "lesson", "description"].contains(&key) => json!("<prose>"),
        other => other.clone(),
    }
}
