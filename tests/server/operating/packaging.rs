//! What a crate must carry a copy of, since `cargo package` leaves out all that lies outside it.

use std::fs;

use crate::support::repository_file;

#[test]
fn the_server_embeds_the_modes_that_operators_are_given() {
    let [embedded, given] = ["crates/server/modes.toml", "config/modes.toml"]
        .map(|path| fs::read_to_string(repository_file(path)).unwrap());
    assert!(embedded == given, "crates/server/modes.toml must be a copy of config/modes.toml");
}
