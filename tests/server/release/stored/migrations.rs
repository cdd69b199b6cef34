//! A database refuses a migration whose checksum has changed, even by a comment.

use std::fs;

use sha2::{Digest, Sha256};

use crate::{release::released_file, support::repository_file};

#[test]
fn no_released_migration_is_edited() {
    let released = fs::read_to_string(released_file("migrations.sha256")).unwrap();
    assert!(!released.is_empty());
    for line in released.lines() {
        let (checksum, name) = line.split_once("  ").unwrap();
        let migration = fs::read(repository_file("crates/store/migrations").join(name)).unwrap();
        assert_eq!(hex::encode(Sha256::digest(migration)), checksum, "{name} is released: add a new migration");
    }
}
