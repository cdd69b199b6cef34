//! The comparison itself, tried on edits of the released documents.

use super::documents::{openapi_breaks, socket_breaks};
use crate::{
    release::released_json,
    support::{Value, json},
};

/// Sets what a pointer names, or with null removes it. A last step of `-` appends.
fn edit(document: &mut Value, pointer: &str, value: Value) {
    let (parent, last) = pointer.rsplit_once('/').unwrap();
    let last = last.replace("~1", "/");
    match (document.pointer_mut(parent).unwrap(), value) {
        (Value::Array(items), Value::Null) => drop(items.remove(last.parse().unwrap())),
        (Value::Array(items), value) if last == "-" => items.push(value),
        (Value::Object(fields), Value::Null) => drop(fields.remove(&last).unwrap()),
        (parent, value) => parent[last] = value,
    }
}

fn socket_after(change: impl FnOnce(&mut Value)) -> Vec<String> {
    let released = released_json("schemas/protocol.schema.json");
    let mut now = released.clone();
    change(&mut now["$defs"]);
    socket_breaks(&released, &now)
}

fn openapi_after(pointer: &str, value: Value) -> Vec<String> {
    let released = released_json("schemas/openapi.json");
    let mut now = released.clone();
    edit(&mut now, &pointer.replace("/paths/", "/paths/~1api~1v1~1"), value);
    openapi_breaks(&released, &now)
}

#[track_caller]
fn assert_reports(breaks: &[String], expected: &str) {
    assert!(breaks.iter().any(|found| found.ends_with(expected)), "{expected:?} is not in {breaks:?}");
}

#[test]
fn each_break_of_a_message_is_caught() {
    for (pointer, value, expected) in [
        ("/Fire/properties/seat", Value::Null, "ClientMessage(fire).seat is removed"),
        (
            "/Impact/properties/ship",
            Value::Null,
            "(events).events[](fired).strikes[].shots[].impacts[].ship is removed",
        ),
        ("/Command/oneOf/1", Value::Null, "ClientMessage(queue_join) is removed"),
        ("/EventKind/oneOf/3/properties/kind/enum", json!(["loaded"]), "events[](locked) is removed"),
        ("/Level/enum/2", Value::Null, "(bot_start).level(hard) is removed"),
        ("/Seat/enum/1", Value::Null, "(said).seat(1) is removed"),
        ("/QueueJoin/properties/ruleset/enum", json!(["classic"]), "(queue_join).ruleset is removed"),
        ("/Hello/properties/token/type", json!("integer"), "(hello).token is retyped"),
        ("/Fire/properties/shots/items", json!({"type": "string"}), "(fire).shots[] is retyped"),
        ("/QueueJoin/properties/rated/type", json!("boolean"), "(queue_join).rated is retyped"),
        ("/Player/properties/name/type", json!(["string", "null"]), "(welcome).player.name is retyped"),
        ("/Welcome/properties/now/format", json!("int32"), "(welcome).now is retyped"),
        ("/Fire/required/-", json!("seat"), "(fire).seat is newly required"),
        ("/Ping/required", json!(["nonce"]), "(ping).nonce is newly required"),
        ("/Welcome/required/-", json!("seq"), "(welcome).seq is newly required"),
        ("/Player/required/0", Value::Null, "(welcome).player.id may be missing"),
        ("/RulesSpec/properties/grid/maximum", json!(10), "(room_create).rules.grid has another maximum"),
        ("/RulesSpec/properties/timer/minimum", json!(20), "(room_create).rules.timer has another minimum"),
        ("/Next/properties/seats/maxItems", json!(4), "next.seats has another maxItems"),
        ("/Hello/properties/token/pattern", json!("^x"), "(hello).token has another pattern"),
        ("/Layout/additionalProperties", json!(false), "(ready).layout refuses unknown fields"),
    ] {
        assert_reports(&socket_after(|definitions| edit(definitions, pointer, value)), expected);
    }
}

#[test]
fn a_renamed_definition_is_caught() {
    let breaks = socket_after(|definitions| {
        definitions["Saying"] = definitions["Phrase"].clone();
        edit(definitions, "/Phrase", Value::Null);
        *definitions = definitions.to_string().replace("$defs/Phrase", "$defs/Saying").parse().unwrap();
    });
    assert_eq!(breaks, ["Phrase is removed"]);
}

#[test]
fn additions_to_messages_are_allowed() {
    let new_kind = json!({"type": "object", "required": ["kind", "why"], "properties": {"kind": {"const": "paused"}}});
    for (pointer, value) in [
        ("/Fire/properties/note", json!({"type": "string"})),
        ("/Player/properties/title", json!({"type": "string"})),
        ("/EventKind/oneOf/-", new_kind),
        ("/Mode/enum/-", json!("tournament")),
        ("/Fire/required/1", Value::Null),
        ("/Hello/properties/token/type", json!(["string", "null"])),
        ("/RulesSpec/properties/grid/maximum", json!(16)),
        ("/Fire/description", json!("Reworded.")),
    ] {
        assert_eq!(socket_after(|definitions| edit(definitions, pointer, value)), [""; 0], "{pointer}");
    }
}

/// Gives each event a name and a `const` tag, in the opposite order, under a discriminator.
fn name_the_events(definitions: &mut Value) {
    let mut references = Vec::new();
    for mut variant in definitions["EventKind"]["oneOf"].as_array().unwrap().clone().into_iter().rev() {
        let kind = variant["properties"]["kind"]["enum"][0].as_str().unwrap().to_owned();
        variant["properties"]["kind"] = json!({"const": kind});
        references.push(json!({"$ref": format!("#/$defs/{kind}")}));
        definitions[kind] = variant;
    }
    definitions["EventKind"] = json!({"oneOf": references, "discriminator": {"propertyName": "kind"}});
}

#[test]
fn variants_are_matched_by_their_tags() {
    assert_eq!(socket_after(name_the_events), [""; 0]);
    let breaks = socket_after(|definitions| {
        name_the_events(definitions);
        edit(definitions, "/scanned/properties/count", Value::Null);
    });
    assert_eq!(breaks, ["ServerMessage(events).events[](scanned).count is removed"]);
}

#[test]
fn each_break_of_a_route_is_caught() {
    let needed = json!({"in": "query", "name": "day", "required": true, "schema": {"type": "string"}});
    for (pointer, value, expected) in [
        ("/paths/daily", Value::Null, "GET /api/v1/daily is removed"),
        ("/paths/me/delete", Value::Null, "DELETE /api/v1/me is removed"),
        ("/paths/me/get/operationId", json!("whoami"), "GET /api/v1/me has another operationId"),
        ("/paths/accounts/post/security/0", Value::Null, "accounts needs other credentials"),
        ("/paths/rulesets/get/security", json!([{"token": []}]), "rulesets needs other credentials"),
        ("/components/securitySchemes/token/scheme", json!("basic"), "me needs other credentials"),
        ("/paths/leaderboards~1{ruleset}/get/parameters/2", Value::Null, "query.bots is removed"),
        ("/paths/leaderboards~1{ruleset}/get/parameters/2/schema/type", json!("string"), "query.bots is retyped"),
        ("/paths/leaderboards~1{ruleset}/get/parameters/2/required", json!(true), "query.bots is newly required"),
        ("/paths/daily/get/parameters/-", needed, "query.day is newly required"),
        ("/paths/accounts/post/requestBody", Value::Null, "accounts body is removed"),
        ("/paths/me/delete/requestBody/required", json!(true), "me body is newly required"),
        ("/paths/guests/post/responses/201", Value::Null, "guests 201 is removed"),
        ("/paths/me/get/responses/200/content/application~1json", Value::Null, "as application/json is removed"),
        ("/components/schemas/Registration/required/-", json!("bot"), "accounts body.bot is newly required"),
        ("/components/schemas/Rating/properties/games/type", json!("string"), "200.ratings.*.games is retyped"),
        ("/components/schemas/Problem/properties/code", Value::Null, "me 4XX.code is removed"),
    ] {
        assert_reports(&openapi_after(pointer, value), expected);
    }
}

#[test]
fn additions_to_routes_are_allowed() {
    for (pointer, value) in [
        ("/paths/tournaments", json!({"get": {"responses": {}}})),
        ("/paths/daily/get/parameters/-", json!({"in": "query", "name": "day", "schema": {"type": "string"}})),
        ("/paths/daily/get/responses/304", json!({"description": "Unchanged."})),
        ("/paths/me/get/security/-", json!({})),
        ("/paths/guests/post/requestBody", json!({"content": {"application/json": {"schema": {"type": "object"}}}})),
        ("/components/schemas/Me/properties/seeks", json!({"type": "array"})),
    ] {
        assert_eq!(openapi_after(pointer, value), [""; 0], "{pointer}");
    }
}
