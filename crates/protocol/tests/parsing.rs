//! Commands and invite codes, well and badly formed.
#![allow(clippy::unwrap_used)]

use deepsix_protocol::{ClientMessage, Command, ErrorCode, RoomCode, ServerMessage, socket_schema};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

const MATCH: &str = "3f2b8c1e-5a47-4d09-9e61-7c0a2b4d6f88";

fn well_formed() -> Vec<Value> {
    vec![
        json!({"type": "fire", "id": 1, "match": MATCH, "step": 0, "shots": [{"at": "B7", "weapon": "bomber"}]}),
        json!({"type": "ready", "id": "a", "match": MATCH, "layout": {"ships": [{"at": "A1", "len": 2, "dir": "down"}], "mine": "C3", "aa": 2}}),
        json!({"type": "room_create", "first": 1, "rules": {"preset": "salvo", "timer": null, "fleet": [3, 2]}}),
        json!({"type": "radar", "match": MATCH, "step": 3, "at": "C3", "seat": 1}),
        json!({"type": "queue_join", "ruleset": "classic", "rated": false}),
        json!({"type": "say", "match": MATCH, "phrase": "oops"}),
    ]
}

#[test]
fn well_formed_commands_read_and_write_back_the_same() {
    for command in well_formed() {
        assert_eq!(json!(ClientMessage::parse(&command.to_string()).unwrap()), command);
    }
}

#[test]
fn faults_get_their_code_and_name_their_cause() {
    use ErrorCode::*;
    let fire = |shots: Value| json!({"type": "fire", "match": MATCH, "step": 0, "shots": shots});
    let cases = [
        (json!(["ping"]), BadRequest, "object"),
        (json!({"type": "dance"}), BadRequest, "dance"),
        (json!({"type": "ping", "id": 1.5}), BadRequest, "`id`"),
        (json!({"type": "fire", "match": MATCH, "shots": []}), BadRequest, "`step`"),
        (json!({"type": "fire", "match": MATCH, "step": -1, "shots": [{"at": "A0"}]}), BadRequest, "`step`"),
        (fire(json!([{"at": "A0"}, {"at": "A1", "weapon": "laser"}])), BadRequest, "laser"),
        (fire(json!([{"at": "A1", "weapon": "mine"}])), BadRequest, "mine"),
        (fire(json!([{"at": "A1", "weapon": {"mine": null}}])), BadRequest, "`weapon`"),
        (json!({"type": "bot_start", "level": {"easy": null}}), BadRequest, "`level`"),
        (json!({"type": "room_create", "rules": {"preset": {"salvo": null}}}), BadRules, "`preset`"),
        (fire(json!([["cannon", "A1"]])), BadRequest, "`shots`"),
        (fire(json!([{"at": 7}])), BadRequest, "shots[0].at"),
        (fire(json!([{"at": "Й1"}])), BadSquare, "Й1"),
        (json!({"type": "ready", "match": "x", "layout": {"ships": [], "mine": "?"}}), BadSquare, "?"),
        (json!({"type": "room_create", "rules": {"gird": 8}}), BadRules, "gird"),
        (json!({"type": "room_create", "rules": {"grid": "big"}}), BadRules, "grid"),
        (json!({"type": "room_create", "rules": []}), BadRequest, "`rules`"),
        (json!({"type": "room_create", "first": 2, "rules": {"gird": 8}}), BadRequest, "`first`"),
        (json!({"type": "say", "match": MATCH, "phrase": "hi"}), BadRequest, "good_luck"),
    ];
    for (command, code, cause) in cases {
        let fault = ClientMessage::parse(&command.to_string()).unwrap_err().fault;
        assert_eq!(fault.code, code, "{command}");
        assert!(fault.message.contains(cause), "{command}: {}", fault.message);
    }
}

#[test]
fn a_refusal_keeps_its_id_and_null_means_left_out() {
    assert_eq!(ClientMessage::parse(r#"{"id":7}"#).unwrap_err().id, Some(7.into()));
    let nulls = r#"{"type":"fire","id":null,"match":"junk","step":0,"seat":null,"shots":[{"at":"a 1","weapon":null}]}"#;
    let Command::Fire(fire) = ClientMessage::parse(nulls).unwrap().command else { panic!("not a fire") };
    assert!(fire.match_id.0.is_nil());
    assert_eq!(json!(fire.shots), json!([{"weapon": "cannon", "at": "A1"}]));
}

#[test]
fn what_a_newer_server_adds_is_ignored() {
    let read = |message: Value| serde_json::from_value::<ServerMessage>(message).unwrap();
    assert_eq!(read(json!({"type": "weather", "wind": 3})), ServerMessage::Unknown);
    let events =
        read(json!({"type": "events", "match": MATCH, "new": 1, "events": [{"seq": 9, "time": 1, "kind": "storm"}]}));
    assert!(matches!(events, ServerMessage::Events { events, .. } if events[0].seq == 9));
}

#[test]
fn every_reference_in_the_schema_resolves() {
    let schema = socket_schema();
    let text = schema.to_string();
    let names: Vec<&str> = text.split("\"#/$defs/").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(names.len() > 50);
    for name in names {
        assert!(schema["$defs"].get(name).is_some(), "{name}");
    }
}

#[test]
fn codes_read_as_people_type_them() {
    assert_eq!(RoomCode::parse(" ab-oil z").unwrap().to_string(), "AB011Z");
    for text in ["", "ABCDE", "ABCDEFG", "ABCDEU", "ABCDEЖ"] {
        assert_eq!(RoomCode::parse(text), None, "{text}");
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (0..300).prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        "\\PC{0,8}".prop_map(Value::from)
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec(("at|len|dir|grid|[a-z]{1,4}", inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

/// Follows `path` down the tree for as long as there are children.
fn node<'a>(value: &'a mut Value, path: &[prop::sample::Index]) -> &'a mut Value {
    let size = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or(0);
    match (path.split_first().filter(|_| size > 0), value) {
        (Some((step, rest)), Value::Array(elements)) => node(&mut elements[step.index(size)], rest),
        (Some((step, rest)), Value::Object(fields)) => node(fields.values_mut().nth(step.index(size)).unwrap(), rest),
        (_, value) => value,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_command_is_refused_with_a_shape_code_or_reads_stably(
        mut command in prop::sample::select(well_formed()),
        path in prop::collection::vec(any::<prop::sample::Index>(), 1..5),
        damage in any_json(),
    ) {
        *node(&mut command, &path) = damage;
        match ClientMessage::parse(&command.to_string()) {
            Ok(message) => prop_assert_eq!(ClientMessage::parse(&json!(message).to_string()), Ok(message)),
            Err(refusal) => prop_assert!([ErrorCode::BadRequest, ErrorCode::BadSquare, ErrorCode::BadRules].contains(&refusal.fault.code)),
        }
    }

    /// A plain `fire` has a quicker reader, which an unknown field rules out.
    #[test]
    fn a_fire_reads_the_same_with_an_unknown_field(
        path in prop::collection::vec(any::<prop::sample::Index>(), 1..4),
        damage in prop::option::of(prop_oneof![any_json(), Just(json!(["cannon", "B2"])), Just(json!("airstrike"))]),
    ) {
        let shots = json!([{"at": "b 7"}, {"weapon": "cannon", "at": "A1"}]);
        let mut fire = json!({"type": "fire", "id": 3, "match": deepsix_protocol::MatchId::random(), "step": 2, "shots": shots});
        damage.into_iter().for_each(|damage| *node(&mut fire, &path) = damage);
        let plain = ClientMessage::parse(&fire.to_string());
        fire["unknown"] = json!(1);
        prop_assert_eq!(plain, ClientMessage::parse(&fire.to_string()));
    }

    #[test]
    fn any_code_is_refused_or_reads_back_the_same(text in "\\PC{0,8}|[0-9a-zA-Z -]{5,9}", bits: u32) {
        for code in RoomCode::parse(&text).into_iter().chain([RoomCode::from_bits(bits)]) {
            prop_assert_eq!(RoomCode::parse(&code.to_string().to_lowercase()), Some(code));
        }
    }
}
