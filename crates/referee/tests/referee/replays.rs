//! Whatever the referee writes verifies, and whatever is changed afterwards doesn't.

use std::sync::LazyLock;

use deepsix_protocol::{Replay, VerifyError};
use proptest::{prelude::*, sample::Index};
use serde_json::{Value, json};

use crate::table::{Table, vectors};

static REPLAYS: LazyLock<Vec<Value>> =
    LazyLock::new(|| vectors("battles.jsonl").iter().map(|battle| json!(Table::finished(battle).replay())).collect());

/// The `seq` that doesn't hold, or 0 if this is no replay.
fn fault_in(replay: &Value) -> Option<u32> {
    match Replay::from_bytes(replay.to_string().as_bytes()).and_then(|replay| replay.verify()) {
        Ok(_) => None,
        Err(VerifyError::Broken { seq, .. }) => Some(seq),
        Err(_) => Some(0),
    }
}

/// JSON pointers to every value under `value`.
fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => (0..).zip(items).for_each(|(key, item)| pointers(item, format!("{at}/{key}"), found)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| pointers(field, format!("{at}/{key}"), found)),
        _ => {}
    }
    found.push(at);
}

fn all_pointers(value: &Value) -> Vec<String> {
    let mut found = Vec::new();
    pointers(value, String::new(), &mut found);
    found
}

#[test]
fn every_worked_battle_verifies() {
    for replay in &*REPLAYS {
        assert_eq!(fault_in(replay), None);
    }
}

#[test]
fn a_changed_result_count_or_turn_is_blamed_on_its_own_event() {
    let mut tried = std::collections::BTreeSet::new();
    for replay in &*REPLAYS {
        for field in ["result", "count", "fuel", "left", "step", "winner"] {
            let is_meant =
                |pointer: &&String| pointer.starts_with("/events/") && pointer.ends_with(&format!("/{field}"));
            let all = all_pointers(replay);
            let Some(pointer) = all.iter().rfind(is_meant) else { continue };
            let mut forged = replay.clone();
            let value = forged.pointer_mut(pointer).unwrap();
            *value = match (&*value, field) {
                (_, "result") => json!(if *value == "miss" { "hit" } else { "miss" }),
                (number, _) => json!(number.as_u64().unwrap_or(0) ^ 1),
            };
            let seq = pointer.split('/').nth(2).unwrap().parse::<u32>().unwrap() + 1;
            assert_eq!(fault_in(&forged), Some(seq), "{pointer}");
            tried.insert(field);
        }
    }
    assert_eq!(tried.len(), 6);
}

#[test]
fn a_bad_reveal_names_its_seal_and_a_gap_names_the_missing_event() {
    let replay = &REPLAYS[0];
    let ended = replay["events"].as_array().unwrap().len() - 1;
    let forge = |change: &dyn Fn(&mut Value)| {
        let mut forged = replay.clone();
        change(&mut forged["events"]);
        fault_in(&forged)
    };
    assert_eq!(forge(&|events| events[ended]["reveal"][0]["salt"] = json!("0".repeat(64))), Some(2));
    assert_eq!(forge(&|events| events[ended]["reveal"][1]["layout"]["ships"][0]["at"] = json!("A1")), Some(3));
    assert_eq!(forge(&|events| events[ended]["reveal"][1] = Value::Null), Some(3));
    assert_eq!(forge(&|events| drop(events.as_array_mut().unwrap().remove(5))), Some(6));
    assert_eq!(forge(&|events| drop(events.as_array_mut().unwrap().pop())), Some(0));
}

#[test]
fn a_loser_can_neither_change_seats_nor_call_the_loss_an_abort() {
    let resigned = REPLAYS.iter().find(|replay| replay["match"]["reason"] == "resigned").unwrap();
    let mut swapped = resigned.clone();
    swapped["match"]["players"].as_array_mut().unwrap().reverse();
    assert_eq!(fault_in(&swapped), Some(1));

    let events = resigned["events"].as_array().unwrap().len();
    for cause in ["too_long", "idle", "timeout", "not_ready", "resigned"] {
        let mut forged = resigned.clone();
        for pointer in ["/match".into(), format!("/events/{}", events - 1)] {
            let end = forged.pointer_mut(&pointer).unwrap();
            (end["winner"], end["reason"], end["cause"]) = (Value::Null, json!("aborted"), json!(cause));
        }
        (forged["match"]["rules"]["timer"], forged["events"][0]["rules"]["timer"]) = (json!(30), json!(30));
        assert_eq!(fault_in(&forged), Some(events as u32), "{cause}");
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let words = "[A-Z][0-9]{1,2}|hit|miss|sunk|mine|down|across|atomic|torpedo|fired|locked|ended|salvo|\\PC{0,4}";
    prop_oneof![
        (0..300).prop_map(Value::from),
        (0..7).prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        words.prop_map(Value::from),
        prop::sample::select(vec![Value::Null, json!(true), json!([]), json!({}), json!([0, 0, 1])]),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_replay_is_refused_or_keeps_its_winner_and_seals(which: Index, place: Index, damage in any_value()) {
        let replay = which.get(&REPLAYS);
        let mut damaged = replay.clone();
        *damaged.pointer_mut(place.get::<String>(&all_pointers(replay))).unwrap() = damage;
        let verify = |replay: &Value| Replay::from_bytes(replay.to_string().as_bytes()).and_then(|replay| replay.verify());
        if let Ok(verified) = verify(&damaged) {
            prop_assert_eq!(Ok(verified), verify(replay));
        }
    }

    #[test]
    fn stray_bytes_are_no_replay(mark in prop::sample::select(vec![&b""[..], b"\xff\xfe", b"\xfe\xff", b"{\0"]), bytes: Vec<u8>) {
        prop_assert!(matches!(Replay::from_bytes(&[mark, &bytes].concat()), Err(VerifyError::NotAReplay(_))));
    }
}
