//! What an operator does: starting, watching, moderating, backing up and sweeping.

mod backup;
mod image;
mod moderation;
mod observing;
mod retention;
mod startup;
mod tls;

use std::{net::SocketAddr, path::PathBuf};

use tokio::process::Command;

use crate::support::*;

/// A command that has run to its end.
#[derive(Debug)]
struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    async fn of(command: &mut Command) -> Ran {
        let output = within("a command to end", command.output()).await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    fn printed(self) -> String {
        assert_eq!((self.code, &*self.stderr), (0, ""));
        self.stdout
    }

    /// It failed with this code, and said only one line, which holds each of `parts`.
    #[track_caller]
    fn refused(&self, code: i32, parts: &[&str]) {
        assert_eq!((self.code, &*self.stdout, self.stderr.lines().count()), (code, "", 1), "{self:?}");
        assert!(parts.iter().all(|part| self.stderr.contains(part)), "{parts:?} is not in {:?}", self.stderr);
    }
}

fn admin_command(database: &Database, arguments: &[&str]) -> Command {
    let mut command = deepsix();
    command.env("DATABASE_URL", &database.url).arg("admin").args(arguments);
    command
}

async fn try_admin(database: &Database, arguments: &[&str]) -> Ran {
    Ran::of(&mut admin_command(database, arguments)).await
}

/// The answer of a command that must succeed.
async fn admin(database: &Database, arguments: &[&str]) -> Value {
    serde_json::from_str(&Ran::of(admin_command(database, arguments).arg("--json")).await.printed()).unwrap()
}

/// `deepsix serve` on a free port, with patience enough for a busy machine.
fn serve(database_url: &str) -> Command {
    let mut command = deepsix();
    command.args(["serve", "--listen", "127.0.0.1:0", "--database-url", database_url]);
    command.envs([
        ("DEEPSIX_TIMING_OUTAGE", "60s"),
        ("DEEPSIX_TIMING_LEASE", "90s"),
        ("DEEPSIX_DATABASE_TIMEOUT", "50s"),
        ("DEEPSIX_RATES_COMMANDS", "1000/1s"),
        ("DEEPSIX_LIMITS_SOCKETS", "20"),
    ]);
    command
}

/// A rated battle between two new accounts, just started.
async fn ranked_duel(address: SocketAddr, names: [&str; 2]) -> Duel {
    let player = async |name| Socket::sign_in(address, &Http::new(address).account(name).await).await;
    Duel::queued([player(names[0]).await, player(names[1]).await], "classic").await.started().await
}

async fn assert_replay_verifies(http: &Http, id: &str) {
    let (code, printed) = verify(http.get(&format!("/matches/{id}")).await.to_string()).await;
    assert_eq!(code, 0, "{printed}");
}

/// Brings the sockets back on the server at `address`, and waits for the match's clock to restart.
async fn rejoin(duel: &mut Duel, address: SocketAddr) {
    for seat in &mut duel.seats {
        *seat = Socket::sign_in(address, &seat.user).await;
    }
    assert_eq!(duel.next_event().await["kind"], "resumed");
}

fn repository_file(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}
