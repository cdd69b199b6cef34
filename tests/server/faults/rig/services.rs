//! A Postgres, a PgBouncer, a NATS, a Caddy and an nginx of one test's own, which it may crash. Each start is on a fresh port.

use std::{
    fs::{self, File},
    net::SocketAddr,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::{Child, Command},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tempfile::TempDir;

use crate::support::{Database, eventually, repository_file, service};

const NOBODY: u32 = 65_534;

struct Daemon {
    child: Child,
    url: String,
    /// The quickest way to end it that leaves nothing behind.
    crash: Signal,
}

impl Daemon {
    async fn start(folder: &Path, ready: &str, crash: Signal, on_port: impl Fn(u16) -> (Command, String)) -> Daemon {
        let log = folder.join("log");
        // Another test may take the port first.
        for _ in 0..5 {
            let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            let (mut command, url) = on_port(port);
            let mut daemon = Daemon { child: command.stderr(File::create(&log).unwrap()).spawn().unwrap(), url, crash };
            eventually(ready, async || fs::read_to_string(&log).unwrap().contains(ready) || daemon.has_exited()).await;
            if !daemon.has_exited() {
                return daemon;
            }
        }
        panic!("it won't start: {}", fs::read_to_string(log).unwrap());
    }

    fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    fn signal(&mut self, signal: Signal) {
        if !self.has_exited() {
            kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
        }
    }

    async fn stop(mut self, signal: Signal) {
        self.signal(signal);
        eventually("a service to stop", async || self.has_exited()).await;
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.signal(self.crash);
        self.child.wait().unwrap();
    }
}

pub struct OwnPostgres {
    daemon: Option<Daemon>,
    folder: TempDir,
}

impl OwnPostgres {
    pub async fn new() -> OwnPostgres {
        OwnPostgres::made_by("initdb", "-U deepsix -A trust -E UTF8 --locale=C --no-sync").await
    }

    /// Starts it on the data that this program writes.
    pub(super) async fn made_by(program: &str, arguments: &str) -> OwnPostgres {
        let mut postgres = OwnPostgres { daemon: None, folder: TempDir::new().unwrap() };
        // Postgres refuses to run as root.
        if postgres.folder.path().metadata().unwrap().uid() == 0 {
            std::os::unix::fs::chown(&postgres.folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let mut command = tokio::process::Command::from(postgres.program(program));
        let output = command.args(arguments.split(' ')).output().await.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        postgres.start().await;
        postgres
    }

    fn program(&self, name: &str) -> Command {
        use std::os::unix::process::CommandExt;
        let mut command = Command::new(Path::new(&service("DEEPSIX_TEST_POSTGRES_BIN")).join(name));
        let owner = self.folder.path().metadata().unwrap();
        command.uid(owner.uid()).gid(owner.gid()).current_dir(&self.folder).args(["-D", "data"]);
        command
    }

    pub fn url(&self) -> &str {
        &self.daemon.as_ref().unwrap().url
    }

    pub fn database(&self) -> Database {
        Database { url: self.url().into(), folder: TempDir::new().unwrap() }
    }

    pub async fn start(&mut self) {
        let on_port = |port: u16| {
            let mut postgres = self.program("postgres");
            // No test cuts the power, so none needs fsync.
            postgres.args(["-F", "-h", "127.0.0.1", "-k", "", "-p", &port.to_string()]);
            (postgres, format!("postgres://deepsix@127.0.0.1:{port}/postgres"))
        };
        // A standby's line ends in "read-only connections".
        let ready = "ready to accept";
        self.daemon = Some(Daemon::start(self.folder.path(), ready, Signal::SIGQUIT, on_port).await);
    }

    /// With `crash`, every backend ends at once, and the next start recovers from the write-ahead log.
    pub async fn stop(&mut self, crash: bool) {
        self.daemon.take().unwrap().stop(if crash { Signal::SIGQUIT } else { Signal::SIGINT }).await;
    }
}

/// With its default settings, which pool by session. Its user `deepsix` has the password `right`.
pub struct OwnPgBouncer {
    daemon: Daemon,
    _folder: TempDir,
}

impl OwnPgBouncer {
    pub async fn before(database_url: &str, auth_type: &str) -> OwnPgBouncer {
        use std::os::unix::process::CommandExt;
        let database = url::Url::parse(database_url).unwrap();
        let (name, upstream) = (&database.path()[1..], database.port().unwrap());
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("users"), r#""deepsix" "right""#).unwrap();
        let on_port = |port: u16| {
            let config = format!(
                "[databases]\n{name} = host=127.0.0.1 port={upstream}\ngone = host=127.0.0.1 port={upstream}\n\
                 [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
                 auth_type = {auth_type}\nauth_file = users\n"
            );
            fs::write(folder.path().join("config"), config).unwrap();
            let mut pgbouncer = Command::new(service("DEEPSIX_TEST_PGBOUNCER_BIN"));
            pgbouncer.current_dir(&folder).arg("config");
            // It too refuses to run as root.
            if folder.path().metadata().unwrap().uid() == 0 {
                pgbouncer.uid(NOBODY).gid(NOBODY);
            }
            (pgbouncer, format!("postgres://deepsix:right@127.0.0.1:{port}/{name}"))
        };
        OwnPgBouncer {
            daemon: Daemon::start(folder.path(), "process up", Signal::SIGKILL, on_port).await,
            _folder: folder,
        }
    }

    pub fn url(&self) -> &str {
        &self.daemon.url
    }
}

pub struct OwnNats {
    daemon: Daemon,
    folder: TempDir,
}

impl OwnNats {
    pub async fn new(config_text: &str) -> OwnNats {
        let folder = TempDir::new().unwrap();
        let config = write_nats_config(&folder, config_text);
        let on_port = |port: u16| {
            let mut nats = Command::new(service("DEEPSIX_TEST_NATS_BIN"));
            nats.arg("-c").arg(&config).args(["-p", &port.to_string()]);
            (nats, format!("nats://127.0.0.1:{port}"))
        };
        OwnNats { daemon: Daemon::start(folder.path(), "Server is ready", Signal::SIGKILL, on_port).await, folder }
    }

    pub fn reconfigure(&mut self, config_text: &str) {
        write_nats_config(&self.folder, config_text);
        self.daemon.signal(Signal::SIGHUP);
    }

    /// Waits for a line of its log that holds `text`, and returns the rest of that line.
    pub async fn logged(&self, text: &str) -> String {
        let rest = || {
            let log = fs::read_to_string(self.folder.path().join("log")).unwrap();
            Some(log.split_once(text)?.1.split_once('\n')?.0.to_owned())
        };
        eventually(text, async || rest().is_some()).await;
        rest().unwrap()
    }

    pub fn url(&self) -> &str {
        &self.daemon.url
    }
}

fn write_nats_config(folder: &TempDir, config_text: &str) -> PathBuf {
    let config = folder.path().join("nats.conf");
    fs::write(&config, format!("host: 127.0.0.1\n{config_text}")).unwrap();
    config
}

/// The project's Caddyfile, in front of one server.
pub struct OwnCaddy {
    daemon: Daemon,
    _folder: TempDir,
}

impl OwnCaddy {
    pub async fn before(server: SocketAddr) -> OwnCaddy {
        let folder = TempDir::new().unwrap();
        let site = fs::read_to_string(repository_file("config/Caddyfile")).unwrap();
        let config = format!("{{\n\tadmin off\n\tdefault_bind 127.0.0.1\n}}\n\n{site}");
        fs::write(folder.path().join("Caddyfile"), config).unwrap();
        let on_port = |port: u16| {
            let mut caddy = Command::new("caddy");
            caddy.arg("run").current_dir(&folder).env("SITE", format!(":{port}")).env("UPSTREAMS", server.to_string());
            caddy.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder.path())));
            (caddy, format!("http://127.0.0.1:{port}"))
        };
        let daemon = Daemon::start(folder.path(), "serving initial configuration", Signal::SIGKILL, on_port).await;
        OwnCaddy { daemon, _folder: folder }
    }

    pub fn url(&self) -> &str {
        &self.daemon.url
    }
}

pub struct OwnNginx {
    daemon: Daemon,
    _folder: TempDir,
}

impl OwnNginx {
    /// Runs `config/nginx.conf` with only the server's address changed. It writes nowhere but in its own folder.
    pub async fn before(server: SocketAddr) -> OwnNginx {
        let folder = TempDir::new().unwrap();
        let locations = fs::read_to_string(repository_file("config/nginx.conf")).unwrap();
        fs::write(folder.path().join("deepsix.conf"), locations.replace("127.0.0.1:8080", &server.to_string()))
            .unwrap();
        let temp_paths =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path temp;")).concat();
        let on_port = |port: u16| {
            let config = format!(
                "daemon off; master_process off; pid pid; error_log stderr notice; events {{}}
                http {{ access_log off; {temp_paths} server {{ listen 127.0.0.1:{port}; include deepsix.conf; }} }}"
            );
            fs::write(folder.path().join("nginx.conf"), config).unwrap();
            let mut nginx = Command::new("nginx");
            nginx.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
            nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path());
            (nginx, format!("http://127.0.0.1:{port}"))
        };
        // It logs its limit on files once it listens.
        let daemon = Daemon::start(folder.path(), "getrlimit", Signal::SIGKILL, on_port).await;
        OwnNginx { daemon, _folder: folder }
    }

    pub fn url(&self) -> &str {
        &self.daemon.url
    }
}
