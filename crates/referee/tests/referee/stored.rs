//! The stored form of a match. What one release wrote, every later one must read.

use std::collections::BTreeSet;

use deepsix_protocol::{AbortCause, Level, Mode};
use deepsix_referee::{
    Contest, MatchLog, Occupant, Setup,
    ratings::newcomer,
    record::{self, Record, RecordKind, Unreadable},
};
use deepsix_rules::Seat;
use proptest::prelude::*;
use serde_json::json;

use crate::table::{MATCH, START, Table, vectors};

/// The worked battles, and matches with the records and fields that those lack.
fn samples() -> Vec<Table> {
    let battles = vectors("battles.jsonl");
    let setup = || Table::setup(&battles[0]["rules"]);
    let rules = setup().rules;
    let [person, _] = setup().occupants;
    let ratings = [newcomer(START); 2];
    let mut ranked =
        Table::new(Setup { mode: Mode::Ranked, ..setup() }.paired_in("classic").ranked_in("classic", ratings));
    let mut local = Table::new(Setup::new([person; 2], rules.clone(), Mode::Local, Seat::Zero));
    for table in [&mut ranked, &mut local] {
        for (seat, layout) in battles[0]["layouts"].as_array().unwrap().iter().enumerate() {
            table.play(&json!({"type": "ready", "seat": seat, "layout": layout})).unwrap();
        }
        table.play(&json!({"type": "take_seat", "seat": 1})).unwrap();
        table.records.extend(table.referee.resume(START + 9));
        table.play(&json!({"type": "resign", "seat": 1})).unwrap();
    }
    let Some(Record { time, kind: RecordKind::Ended(ending), .. }) = ranked.records.last_mut() else { panic!() };
    ending.rate(ratings, *time);
    let daily = Setup::new([person, Occupant::Computer(Level::Hard)], rules, Mode::Daily, Seat::Zero);
    let mut daily =
        Table::new(Setup { rematch_of: Some(MATCH), ..daily.entered_in(Contest::Daily, "Fog".into(), None) });
    daily.records.push(daily.referee.abort(AbortCause::NotReady, [true, false], START + 9));
    battles.iter().map(Table::finished).chain([ranked, local, daily]).collect()
}

// The samples as each format stores them, a match a line. A released format's file is never rewritten.
const FORMAT_1: &str = include_str!("format-1.hex");
const FORMAT_2: &str = include_str!("format-2.hex");

fn matches_in(file: &str) -> Vec<Vec<u8>> {
    file.lines().map(|line| hex::decode(line).unwrap()).collect()
}

fn readable(bytes: &[u8]) -> Vec<Record> {
    record::decode(bytes).map_while(Result::ok).collect()
}

#[test]
fn every_format_still_reads_as_the_same_matches() {
    let samples = samples();
    for (format, file) in (1..).zip([FORMAT_1, FORMAT_2]) {
        let stored = matches_in(file);
        assert_eq!(stored.len(), samples.len());
        for (line, (table, bytes)) in (1..).zip(samples.iter().zip(stored)) {
            assert!(record::decode(&bytes).eq(table.records.iter().cloned().map(Ok)), "format {format}, line {line}");
        }
    }
    let events = samples.iter().flat_map(|table| table.replay().events);
    let kinds: BTreeSet<_> = events.map(|event| json!(event)["kind"].to_string()).collect();
    assert_eq!(kinds.len(), 10, "{kinds:?}");
}

/// Otherwise a node of the version before could not read a match that uses nothing new.
#[test]
fn records_that_use_nothing_new_are_still_written_as_the_same_bytes() {
    for (line, (table, bytes)) in (1..).zip(samples().iter().zip(matches_in(FORMAT_2))) {
        assert!(record::encode(&table.records).unwrap() == bytes, "line {line}");
    }
}

#[test]
fn a_word_that_stands_for_nothing_is_refused_without_a_panic() {
    let setup = Setup { mode: Mode::Unknown, ..Table::setup(&vectors("battles.jsonl")[0]["rules"]) };
    assert!(record::encode(&Table::new(setup).records).is_err());
}

#[test]
fn a_log_with_a_missing_record_stops_there_but_keeps_its_end() {
    let records = readable(&matches_in(FORMAT_2)[0]);
    let last = records.len() - 1;
    let encode = |records| record::encode(records).unwrap();
    let middle = [encode(&records[1..4]), encode(&records[5..last])].concat();
    let log = MatchLog::decode(&encode(&records[..1]), &middle, Some(&encode(&records[last..])), records[last].seq);
    let log = log.unwrap();
    assert!(log.ended && !log.is_whole());
    assert_eq!(log.records.iter().map(|record| record.seq).collect::<Vec<_>>(), [1, 2, 3, 4, records[last].seq]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn damaged_bytes_cost_only_the_records_from_there_on(line: prop::sample::Index, place: prop::sample::Index, byte: u8) {
        let mut bytes = line.get(&matches_in(FORMAT_1)).clone();
        let place = place.index(bytes.len());
        let before = readable(&bytes[..place]);
        bytes[place] = byte;
        prop_assert!(readable(&bytes).starts_with(&before));
    }

    #[test]
    fn a_changed_byte_is_damage_and_never_a_newer_record(line: prop::sample::Index, place: prop::sample::Index, flipped in 1..=u8::MAX) {
        let mut bytes = line.get(&matches_in(FORMAT_2)).clone();
        let place = place.index(bytes.len());
        let before = readable(&bytes[..place]);
        bytes[place] ^= flipped;
        prop_assert!(readable(&bytes).starts_with(&before));
        prop_assert_eq!(record::decode(&bytes).find_map(Result::err), Some(Unreadable::Damaged));
    }
}
