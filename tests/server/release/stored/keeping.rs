//! A later answer may add fields to the release's, and never lose or change one.

use crate::support::{Value, json};

#[track_caller]
pub fn assert_keeps(what: &str, released: &Value, now: &Value) {
    let lost = losses("", released, Some(now));
    assert!(lost.is_empty(), "{what} differs from the release:\n{}", lost.join("\n"));
}

/// Takes out what a start adds to a live match with a clock.
pub fn drop_resumption(released_events: &Value, events: &mut Value) {
    let events = events.as_array_mut().unwrap();
    while events.len() > released_events.as_array().unwrap().len() && events.last().unwrap()["kind"] == "resumed" {
        events.pop();
    }
}

fn losses(at: &str, released: &Value, now: Option<&Value>) -> Vec<String> {
    match (released, now) {
        (_, None) => vec![format!("{at} is gone")],
        (Value::Object(old), Some(Value::Object(new))) => {
            old.iter().flat_map(|(key, value)| losses(&format!("{at}/{key}"), value, new.get(key))).collect()
        }
        (Value::Array(old), Some(Value::Array(new))) if old.len() == new.len() => {
            (0..old.len()).flat_map(|index| losses(&format!("{at}/{index}"), &old[index], new.get(index))).collect()
        }
        (_, Some(now)) if now == released => Vec::new(),
        (_, Some(now)) => vec![format!("{at} was {released}, and is {now}")],
    }
}

#[test]
fn only_a_new_field_is_no_loss() {
    let released = json!({"rows": [{"rank": 1, "next": null}]});
    let lost = |now: Value| losses("", &released, Some(&now));
    assert!(lost(json!({"rows": [{"rank": 1, "next": null, "title": "new"}], "total": 1})).is_empty());
    assert_eq!(lost(json!({"rows": [{"rank": 1}]})), ["/rows/0/next is gone"]);
    assert_eq!(lost(json!({"rows": [{"rank": 2, "next": null}]})), ["/rows/0/rank was 1, and is 2"]);
    assert_eq!(lost(json!({"rows": []})).len(), 1);
    assert_eq!(lost(json!({"rows": [{"rank": 1, "next": null}, {}]})).len(), 1);
}
