use std::{
    fs::{self, File},
    net::SocketAddr,
    process::Stdio,
};

use nix::{
    sys::{
        signal::{Signal, kill},
        wait::{WaitPidFlag, WaitStatus, waitpid},
    },
    unistd::Pid,
};
use tempfile::NamedTempFile;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::support::{Http, binary, eventually, within};

/// How to start a server.
#[derive(Clone)]
pub struct ServerConfig(Vec<(String, String)>);

impl ServerConfig {
    pub fn to(database_url: &str) -> ServerConfig {
        ServerConfig(Vec::new())
            .set("listen", "127.0.0.1:0")
            .set("no_rate_limits", "true")
            .set("database.url", database_url)
    }

    pub fn set(mut self, key: &str, value: &str) -> ServerConfig {
        self.0.push((format!("DEEPSIX_{}", key.replace('.', "_").to_uppercase()), value.into()));
        self
    }

    /// For a test of anything but an outage, which a busy machine must not look like.
    pub fn with_long_timeouts(self) -> ServerConfig {
        self.set("timing.outage", "5m").set("timing.lease", "10m").set("database.timeout", "5m")
    }

    pub fn spawn(&self) -> ServerProcess {
        let mut server =
            ServerProcess { config: self.clone(), child: None, address: None, log: NamedTempFile::new().unwrap() };
        server.respawn();
        server
    }

    pub async fn start(&self) -> ServerProcess {
        let mut server = self.spawn();
        server.ready().await;
        server
    }
}

/// A server process that can be started again and again. It logs to a file, so that a long run can't fill a pipe.
pub struct ServerProcess {
    config: ServerConfig,
    child: Option<Child>,
    address: Option<SocketAddr>,
    log: NamedTempFile,
}

impl ServerProcess {
    pub fn respawn(&mut self) {
        let program = std::env::var_os("DEEPSIX_BIN").unwrap_or_else(|| binary().into());
        let mut command = Command::new(program);
        command.env_clear().envs(self.config.0.clone()).stdin(Stdio::null()).stdout(Stdio::piped());
        command.stderr(File::options().append(true).open(&self.log).unwrap());
        self.child = Some(command.kill_on_drop(true).spawn().unwrap());
        self.address = None;
    }

    /// Waits until it serves play, for the first time or again.
    pub async fn ready(&mut self) {
        if self.address.is_none() {
            let mut lines = BufReader::new(self.child.as_mut().unwrap().stdout.as_mut().unwrap()).lines();
            let line = within("the server to start", lines.next_line()).await.unwrap().expect("the server stopped");
            self.address = Some(line.rsplit("http://").next().unwrap().parse().unwrap());
        }
        eventually("the server to be ready", async || self.is_ready().await).await;
    }

    pub async fn is_ready(&self) -> bool {
        self.http().request("GET", "/readyz").send().await.unwrap().status() == 200
    }

    pub fn address(&self) -> SocketAddr {
        self.address.unwrap()
    }

    pub fn http(&self) -> Http {
        Http::new(self.address())
    }

    pub fn signal(&self, signal: Signal) {
        let process = Pid::from_raw(self.child.as_ref().unwrap().id().unwrap() as i32);
        kill(process, signal).unwrap();
        if signal == Signal::SIGSTOP {
            // Its threads run on until one of them takes the signal.
            assert_eq!(waitpid(process, Some(WaitPidFlag::WUNTRACED)), Ok(WaitStatus::Stopped(process, signal)));
        }
    }

    /// Any signal but SIGKILL must end it cleanly.
    pub async fn stop(&mut self, signal: Signal) {
        self.signal(signal);
        assert_eq!(self.exit_code().await, (signal != Signal::SIGKILL).then_some(0));
    }

    pub async fn exit_code(&mut self) -> Option<i32> {
        within("the server to end", self.child.as_mut().unwrap().wait()).await.unwrap().code()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub async fn logs(&self, text: &str) {
        eventually(text, async || self.log().contains(text)).await;
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            eprintln!("--- the end of a server's log\n{}", lines[lines.len().saturating_sub(25)..].join("\n"));
        }
    }
}
