//! Reference values and seeded properties. The worked examples run through the server's referee.
#![allow(clippy::unwrap_used)]

mod battles;
mod layouts;
mod squares;

/// The same cases on every run. `PROPTEST_CASES` asks for more.
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        failure_persistence: None,
        ..Default::default()
    }
}
