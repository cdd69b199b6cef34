//! The referee, stored records, pairing, ratings and tournaments.
#![allow(clippy::unwrap_used)]

mod arenas;
mod brackets;
mod house;
mod pairing;
mod replays;
mod stored;
mod table;
mod vectors;

/// The same cases on every run. `PROPTEST_CASES` asks for more.
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        failure_persistence: None,
        ..Default::default()
    }
}
