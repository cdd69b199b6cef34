//! The stored form of a match. What one release wrote, every later one must read.

use std::collections::BTreeSet;

use deepsix_protocol::{AbortCause, Level, Mode};
use deepsix_server::pure::{
    newcomer,
    record::{self, Occupant, Opening},
};
use proptest::prelude::*;
use serde_json::json;

use crate::table::{MATCH, START, Table, vectors};

/// The worked battles, and matches with the records and fields that those lack.
fn samples() -> Vec<Table> {
    let battles = vectors("battles.jsonl");
    let opening = || Table::opening(&battles[0]["rules"]);
    let mut ranked = Table::new(Opening {
        mode: Mode::Ranked,
        ruleset: Some("classic".into()),
        ratings: Some([newcomer(START); 2]),
        ..opening()
    });
    let mut local = Table::new(Opening { mode: Mode::Local, occupants: [opening().occupants[0]; 2], ..opening() });
    for table in [&mut ranked, &mut local] {
        for (seat, layout) in battles[0]["layouts"].as_array().unwrap().iter().enumerate() {
            table.play(&json!({"type": "ready", "seat": seat, "layout": layout})).unwrap();
        }
        table.play(&json!({"type": "take_seat", "seat": 1})).unwrap();
        table.records.extend(table.referee.resume(START + 9));
        table.play(&json!({"type": "resign", "seat": 1})).unwrap();
    }
    let mut daily = Table::new(Opening {
        mode: Mode::Daily,
        occupants: [opening().occupants[0], Occupant::Computer(Level::Hard)],
        title: Some("Fog".into()),
        rematch_of: Some(MATCH),
        ..opening()
    });
    daily.records.push(daily.referee.abort(AbortCause::NotReady, [true, false], START + 9));
    battles.iter().map(Table::finished).chain([ranked, local, daily]).collect()
}

/// `format-1.hex` holds the samples as format 1 stores them, a match a line. It is never rewritten.
#[test]
fn format_1_still_reads_as_the_same_matches() {
    let (samples, stored) = (samples(), include_str!("format-1.hex"));
    assert_eq!(stored.lines().count(), samples.len());
    let mut kinds = BTreeSet::new();
    for (line, (table, stored)) in (1..).zip(samples.iter().zip(stored.lines())) {
        assert!(record::decode(&hex::decode(stored).unwrap()).eq(table.records.iter().cloned()), "line {line}");
        kinds.extend(table.replay().events.iter().map(|event| json!(event)["kind"].to_string()));
    }
    assert_eq!(kinds.len(), 10, "{kinds:?}");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn damaged_bytes_cost_only_the_records_from_there_on(line: prop::sample::Index, place: prop::sample::Index, byte: u8) {
        let lines: Vec<_> = include_str!("format-1.hex").lines().collect();
        let mut bytes = hex::decode(line.get(&lines)).unwrap();
        let place = place.index(bytes.len());
        let before: Vec<_> = record::decode(&bytes[..place]).collect();
        bytes[place] = byte;
        prop_assert!(record::decode(&bytes).collect::<Vec<_>>().starts_with(&before));
    }
}
