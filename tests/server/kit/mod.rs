//! The computer, and the kit for client developers.

mod arena;
mod bot_accounts;
mod client;
mod client_routes;
mod computer;
mod examples;
mod play;
mod player;
mod relay;
mod walkthrough;
mod wire;

use std::path::{Path, PathBuf};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Whether a program succeeded, and all that it printed.
async fn finished(child: tokio::process::Child) -> (bool, String) {
    let output = crate::support::within("the program to end", child.wait_with_output()).await.unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn spawn(command: &mut tokio::process::Command) -> tokio::process::Child {
    use std::process::Stdio;
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap()
}
