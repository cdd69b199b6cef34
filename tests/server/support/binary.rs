//! Cargo builds a binary only for its own package's tests, so these tests ask for it.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use escargot::CargoBuild;

use super::repository_file;

static BINARY: LazyLock<PathBuf> = LazyLock::new(build);

/// The path of `deepsix`, which the first call brings up to date.
pub fn binary() -> &'static Path {
    &BINARY
}

fn build() -> PathBuf {
    let target_dir = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut cargo = CargoBuild::new()
        .manifest_path(repository_file("Cargo.toml"))
        .target_dir(target_dir)
        .current_release()
        .bin("deepsix")
        // With a test among the targets, the dependencies get the features that `cargo test` built them with.
        .test("server");
    // Cargo set these for the test. Build scripts watch them, and would all run again.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo = cargo.env_remove(name);
        }
    }
    let built = cargo.run().unwrap_or_else(|error| panic!("deepsix does not build: {error}"));
    built.path().to_owned()
}
