use std::{net::SocketAddr, process::Stdio};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStderr, ChildStdout, Command},
};

use super::{Http, binary, within};

/// The real binary, untouched by this machine's settings.
pub fn deepsix() -> Command {
    let mut command = Command::new(binary());
    command.env_clear().stdin(Stdio::null()).kill_on_drop(true);
    command
}

/// `deepsix verify` on these bytes: its exit code and all that it printed.
pub async fn verify(replay: impl AsRef<[u8]>) -> (i32, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, replay).unwrap();
    let output = deepsix().arg("verify").arg(file.path()).output().await.unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// A running `deepsix serve`, killed when dropped.
pub struct Process {
    pub child: Child,
    stdout: Lines<BufReader<ChildStdout>>,
    stderr: Lines<BufReader<ChildStderr>>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Process {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let stderr = BufReader::new(child.stderr.take().unwrap());
        Process { child, stdout: stdout.lines(), stderr: stderr.lines() }
    }

    /// Waits until it serves play, and returns where.
    pub async fn ready(&mut self) -> SocketAddr {
        match self.printed().await {
            Some(line) => line.strip_prefix("Deepsix is listening on http://").unwrap().parse().unwrap(),
            None => panic!("the server stopped: {}", self.logged("").await),
        }
    }

    /// Where a server that is [ready](Self::ready) serves its metrics.
    pub async fn metrics(&mut self) -> Http {
        loop {
            let line = self.printed().await.unwrap();
            if let Some(url) = line.strip_prefix("Its metrics are at http://") {
                return Http::new(url.strip_suffix("/metrics").unwrap().parse().unwrap());
            }
        }
    }

    /// Its next line on standard output.
    pub async fn printed(&mut self) -> Option<String> {
        within("a line of output", self.stdout.next_line()).await.unwrap()
    }

    /// Waits for a log line that holds `text`.
    pub async fn logged(&mut self, text: &str) -> String {
        loop {
            let line = within(text, self.stderr.next_line())
                .await
                .unwrap()
                .unwrap_or_else(|| panic!("it never logged {text:?}"));
            if line.contains(text) {
                return line;
            }
        }
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id().unwrap() as i32), signal).unwrap();
    }

    /// Waits for it to end, and returns its exit code and the rest of its log.
    pub async fn exited(&mut self) -> (Option<i32>, Vec<String>) {
        let mut log = Vec::new();
        while let Some(line) = within("the process to end", self.stderr.next_line()).await.unwrap() {
            log.push(line);
        }
        (self.child.wait().await.unwrap().code(), log)
    }
}
