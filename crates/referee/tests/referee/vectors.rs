//! The worked examples of the rules.

use deepsix_referee::{Referee, record};
use deepsix_rules::{Commitment, Layout, seal_text};
use serde_json::{Value, from_value, json};

use crate::table::{MATCH, Table, vectors};

/// The examples leave out what depends on time, chance and the players.
fn as_in_the_examples(mut event: Value) -> Value {
    for field in ["seq", "time", "reveal", "ratings"] {
        event.as_object_mut().unwrap().remove(field);
    }
    event.get_mut("next").and_then(Value::as_object_mut).map(|next| next.remove("deadline"));
    event
}

#[test]
fn battles_give_the_worked_events_and_errors() {
    let battles = vectors("battles.jsonl");
    assert_eq!(battles.len(), 40);
    for (line, battle) in (1..).zip(battles) {
        let mut table = Table::started(&battle);
        assert_eq!(as_in_the_examples(json!(table.replay().events[3])), battle["started"], "line {line}");
        for step in battle["moves"].as_array().unwrap() {
            let outcome = match table.play(&step["move"]) {
                Ok(events) => events.into_iter().map(as_in_the_examples).collect(),
                Err(fault) => json!(fault.code),
            };
            assert_eq!(&outcome, step.get("events").unwrap_or(&step["error"]), "line {line}: {}", step["move"]);

            // A refusal adds no record, so this also shows that it changed nothing.
            let stored: Vec<_> = record::decode(&record::encode(&table.records).unwrap()).map(Result::unwrap).collect();
            assert!(Referee::fold(MATCH, &stored).as_ref() == Some(&table.referee), "line {line}: {}", step["move"]);
        }
        assert!(table.referee.has_ended(), "line {line}");
    }
}

#[test]
fn a_battle_that_never_ends_is_aborted_at_2000_events() {
    let mut battle = vectors("battles.jsonl").remove(0);
    battle["rules"]["shots"] = json!("one_shot");
    battle["rules"]["repeats"] = json!("waste");
    let mut table = Table::started(&battle);
    let mut fire =
        |turn: u32| table.play(&json!({"type": "fire", "seat": turn % 2, "step": turn / 2, "shots": [{"at": "A1"}]}));
    let events: Vec<Value> = (0..).map_while(|turn| fire(turn).ok()).flatten().collect();
    let ended = events.last().unwrap();
    assert_eq!((&ended["seq"], &ended["cause"]), (&json!(2_001), &json!("too_long")));
    assert!(table.replay().verify().is_ok());
}

#[test]
fn layouts_get_their_canonical_form_or_their_fault() {
    let cases = vectors("layouts.jsonl");
    assert_eq!(cases.len(), 44);
    for case in cases {
        let mut table = Table::new(Table::setup(&case["rules"]));
        let outcome = match table.play(&json!({"type": "ready", "seat": 0, "layout": case["layout"]})) {
            Ok(events) => events[0]["layout"].clone(),
            Err(fault) => json!(fault.code),
        };
        assert_eq!(&outcome, case.get("canonical").unwrap_or(&case["error"]), "{case}");
    }
}

#[test]
fn seals_hash_the_worked_text() {
    let cases = vectors("seals.jsonl");
    assert_eq!(cases.len(), 5);
    for mut case in cases {
        let layout: Layout = from_value(case["layout"].take()).unwrap();
        let id = from_value(case["match"].take()).unwrap();
        let seat = from_value(case["seat"].take()).unwrap();
        let salt = from_value(case["salt"].take()).unwrap();
        assert_eq!(seal_text(id, seat, &layout, &salt), case["text"]);
        assert_eq!(json!(Commitment::of(id, seat, &layout, &salt)), case["commitment"]);
    }
}
