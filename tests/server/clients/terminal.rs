//! A running `deepsix play`, which a test reads from and types to.

use std::process::Stdio;

use tokio::io::AsyncWriteExt;

use super::relay::Relay;
use crate::support::*;

pub struct Terminal {
    pub process: Process,
    pub relay: Relay,
}

impl Terminal {
    /// Signed in as Ada.
    pub async fn open(world: &World, arguments: &[&str]) -> Terminal {
        Terminal::with(world, &[&["--name", "Ada"], arguments].concat(), &[]).await
    }

    pub async fn with(world: &World, arguments: &[&str], variables: &[(&str, &str)]) -> Terminal {
        let relay = Relay::to(world.address()).await;
        let mut command = deepsix();
        command.args(["play", "--server", &relay.address.to_string()]).args(arguments);
        command.env("DEEPSIX_PASSWORD", PASSWORD).envs(variables.iter().copied());
        Terminal { process: Process::spawn(command.stdin(Stdio::piped())), relay }
    }

    /// Reads up to a line that holds these words, and gives what follows them there.
    pub async fn says(&mut self, words: &str) -> String {
        loop {
            let line = self.process.printed().await.unwrap_or_else(|| panic!("it never said {words:?}"));
            println!("{line}");
            if let Some((_, rest)) = line.split_once(words) {
                return rest.into();
            }
        }
    }

    pub async fn enter(&mut self, line: &str) {
        self.process.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    pub async fn answers(&mut self, line: &str, words: &str) -> String {
        self.enter(line).await;
        self.says(words).await
    }

    pub async fn quits(mut self, words: &str) {
        self.answers("quit", words).await;
        assert_eq!(self.process.exited().await.0, Some(0));
    }
}
