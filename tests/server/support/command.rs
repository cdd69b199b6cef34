//! Runs `deepsix` and other programs.

use std::process::Stdio;

use tokio::process::{Child, Command};

use super::{Database, Value, deepsix, within};

/// A command that has run to its end.
#[derive(Debug)]
pub struct CommandOutput {
    pub code: i32,
    pub stdout: String,
    /// The one that `deepsix admin` names first on standard error, and what follows there.
    pub database: String,
    pub stderr: String,
}

impl CommandOutput {
    pub async fn of(command: &mut Command) -> CommandOutput {
        let output = within("a command to end", command.output()).await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let stderr = text(output.stderr);
        let (database, stderr) =
            stderr.strip_prefix("Using ").and_then(|rest| rest.split_once('\n')).unwrap_or(("", &stderr));
        CommandOutput {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            database: database.into(),
            stderr: stderr.into(),
        }
    }

    #[track_caller]
    pub fn printed(self) -> String {
        assert_eq!((self.code, &*self.stderr), (0, ""));
        self.stdout
    }

    /// It failed with this code, and said only one line, which holds each of `parts`.
    #[track_caller]
    pub fn refused(&self, code: i32, parts: &[&str]) {
        assert_eq!((self.code, &*self.stdout, self.stderr.lines().count()), (code, "", 1), "{self:?}");
        assert!(parts.iter().all(|part| self.stderr.contains(part)), "{parts:?} is not in {:?}", self.stderr);
    }
}

pub fn admin_command(database: &Database, arguments: &[&str]) -> Command {
    let mut command = deepsix();
    command.env("DATABASE_URL", &database.url).arg("admin").args(arguments);
    command
}

pub async fn try_admin(database: &Database, arguments: &[&str]) -> CommandOutput {
    CommandOutput::of(&mut admin_command(database, arguments)).await
}

/// The answer of a command that must succeed.
pub async fn admin(database: &Database, arguments: &[&str]) -> Value {
    serde_json::from_str(&CommandOutput::of(admin_command(database, arguments).arg("--json")).await.printed()).unwrap()
}

/// `deepsix serve` on a free port, with timeouts long enough for a busy machine.
pub fn serve(database_url: &str) -> Command {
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

/// Starts a program whose output [`finished`] will read.
pub fn spawn(command: &mut Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap()
}

/// Whether a program succeeded, and all that it printed.
pub async fn finished(child: Child) -> (bool, String) {
    let output = within("the program to end", child.wait_with_output()).await.unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}
