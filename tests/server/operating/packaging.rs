//! What a crate must carry a copy of, since `cargo package` leaves out all that lies outside it.

use std::fs;

use crate::support::repository_file;

#[test]
fn the_server_embeds_the_modes_that_operators_are_given() {
    let [embedded, given] = ["crates/server/modes.toml", "config/modes.toml"]
        .map(|path| fs::read_to_string(repository_file(path)).unwrap());
    assert!(embedded == given, "crates/server/modes.toml must be a copy of config/modes.toml");
}

/// Any other user of the empty list in crates/store/no-roots would trust nobody.
#[test]
fn only_connections_to_postgres_use_the_patched_list_of_authorities() {
    let lock = fs::read_to_string(repository_file("Cargo.lock")).unwrap();
    let with = |text: &'static str| lock.split("[[package]]").filter(move |package| package.contains(text));
    let users: Vec<_> = with("\n \"webpki-roots").map(|package| package.split('"').nth(1).unwrap()).collect();
    assert_eq!(users, ["deepsix-store", "sqlx-core"]);
    let downloaded: Vec<_> = with("name = \"webpki-roots\"").map(|package| package.contains("source =")).collect();
    assert_eq!(downloaded, [false], "the patch no longer applies");
}
