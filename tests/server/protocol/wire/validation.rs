//! Checks traffic against the schemas, and that it leaves no part of them untried.

use std::collections::BTreeSet;

use deepsix_protocol::{API_PREFIX, socket_schema};
use jsonschema::Validator;

use super::traffic::{Request, Traffic};
use crate::support::*;

/// A validator for a schema whose references point into `document`.
fn validator(document: &Value, schema: &Value) -> Validator {
    let root = json!({"allOf": [schema], "$defs": document["$defs"].as_object().cloned().unwrap_or_default(), "components": document["components"]});
    jsonschema::draft202012::options().should_validate_formats(true).build(&root).unwrap()
}

fn assert_fits(validator: &Validator, value: &Value) {
    if let Err(error) = validator.validate(value) {
        panic!("{value} doesn't fit at {}: {error}", error.instance_path());
    }
}

/// The words that tell a union's variants apart.
fn variants(union: &Value) -> BTreeSet<String> {
    union["discriminator"]["mapping"].as_object().unwrap().keys().cloned().collect()
}

fn seen<'a>(values: impl IntoIterator<Item = &'a Value>, tag: &str) -> BTreeSet<String> {
    values.into_iter().map(|value| value[tag].as_str().unwrap().into()).collect()
}

pub fn check_socket(traffic: &Traffic) {
    let document = socket_schema();
    let [client, server] = ["ClientMessage", "ServerMessage"]
        .map(|name| validator(&document, &json!({"$ref": format!("#/$defs/{name}")})));
    let commands = || traffic.commands.iter().map(|(command, _)| command);
    commands().for_each(|command| assert_fits(&client, command));
    traffic.frames.iter().for_each(|frame| assert_fits(&server, frame));

    let events = traffic.frames.iter().filter_map(|frame| frame["events"].as_array()).flatten();
    assert_eq!(seen(commands(), "type"), variants(&document["$defs"]["ClientMessage"]));
    assert_eq!(seen(&traffic.frames, "type"), variants(&document["$defs"]["ServerMessage"]));
    assert_eq!(seen(events, "kind"), variants(&document["$defs"]["Event"]));

    // A schema that allowed anything would pass all of the above.
    assert!(!client.is_valid(&json!({"type": "bot_start", "level": "expert"})));
    let mut frame = traffic.frames.iter().find(|frame| frame["events"][0]["kind"] == "created").unwrap().clone();
    frame["events"][0]["players"][1]["id"] = json!("not an id");
    assert!(!server.is_valid(&frame));
}

pub fn check_routes(traffic: &Traffic) {
    let document = deepsix_server::openapi();
    let mut untried = BTreeSet::new();
    for (template, item) in document["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            let is_for_it =
                |request: &&Request| request.method.eq_ignore_ascii_case(method) && fills(template, &request.path);
            let requests: Vec<_> = traffic.requests.iter().filter(is_for_it).collect();
            requests.iter().for_each(|request| check_request(&document, operation, request));
            if requests.iter().all(|request| request.status >= 300) {
                untried.insert(format!("{method} {template}"));
            }
        }
    }
    assert!(untried.is_empty(), "the tour lacks {untried:?}");
}

fn fills(template: &str, path: &str) -> bool {
    let path = format!("{API_PREFIX}{}", path.split('?').next().unwrap());
    template.split('/').count() == path.split('/').count()
        && template.split('/').zip(path.split('/')).all(|(wanted, given)| wanted.starts_with('{') || wanted == given)
}

fn check_request(document: &Value, operation: &Value, request: &Request) {
    let status = if (400..500).contains(&request.status) { "4XX".into() } else { request.status.to_string() };
    let response = &operation["responses"][&status];
    assert!(response.is_object(), "{} {} has no {status}", request.method, request.path);
    let content = response["content"].as_object().and_then(|by_type| by_type.values().next()).unwrap_or(&Value::Null);
    for (schema, body) in [
        (&operation["requestBody"]["content"]["application/json"]["schema"], &request.body),
        (&content["schema"], &request.answer),
    ] {
        assert_eq!(schema.is_null(), body.is_null(), "{} {}", request.method, request.path);
        if !body.is_null() {
            assert_fits(&validator(document, schema), body);
        }
    }
}
