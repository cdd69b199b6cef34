//! Holds this version to the release. `tests/release` has the fixtures, and says how they were made.

mod programs;
mod schemas;
mod stored;
mod upgrade;

use std::path::PathBuf;

use crate::support::{Value, repository_file};

fn released_file(path: &str) -> PathBuf {
    repository_file("tests/release").join(path)
}

fn released_json(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(released_file(path)).unwrap()).unwrap()
}
