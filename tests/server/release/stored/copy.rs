//! `admin copy-from` takes the release's SQLite file.

use std::fs;

use super::{
    fixture::Fixture,
    playing::assert_plays_on,
    reading::{assert_reads_the_same, assert_welcomes_the_same},
};
use crate::{release::released_file, support::*};

on!([postgres]: the_file_is_left_unchanged_and_its_copy_reads_and_plays_the_same);

async fn the_file_is_left_unchanged_and_its_copy_reads_and_plays_the_same(backend: Backend) {
    let database = Database::new(backend).await;
    let released = fs::read(released_file("sqlite/store.sqlite")).unwrap();
    let file = database.folder.path().join("released.db");
    fs::write(&file, &released).unwrap();

    admin(&database, &["copy-from", file.to_str().unwrap()]).await;
    assert!(fs::read(&file).unwrap() == released, "the copy changed its source");
    let log = fs::read(file.with_extension("db-wal")).unwrap_or_default();
    assert!(log.is_empty(), "the copy left changes in its source's log");

    let fixture = Fixture::on(database, backend, "sqlite", |_| {}).await;
    assert_reads_the_same(&fixture).await;
    assert_welcomes_the_same(&fixture).await;
    assert_plays_on(&fixture).await;
}
