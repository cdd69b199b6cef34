//! Postgres over TLS.

use std::{fs, path::Path, process::Stdio};

use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::*;

/// It takes only TLS, under a certificate for `localhost`, and stops when its input closes.
struct TlsPostgres {
    script: Child,
    url: String,
    /// Holds `ca.pem`, `server.pem` and their keys.
    folder: String,
}

impl TlsPostgres {
    /// `$0` in the options stands for the folder.
    async fn start(options: &str) -> TlsPostgres {
        let options = options.replace("$0", "$services_folder/tls");
        let script = format!(
            r#"set -e; . "$0"; trap stop_services EXIT; start_tls_postgres -c fsync=off {options}
            echo "$postgres_url $(dirname "$postgres_ca")"; cat"#
        );
        let mut command = Command::new("bash");
        command.args(["-c", &script]).arg(repository_file("scripts/lib/services.sh"));
        let mut script = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(script.stdout.take().unwrap()).lines();
        let line = within("Postgres to start", lines.next_line()).await.unwrap().unwrap();
        let (url, folder) = line.split_once(' ').unwrap();
        TlsPostgres { script, url: url.into(), folder: folder.into() }
    }

    /// Makes `NAME.pem` and `NAME.key`, for the user `deepsix`.
    async fn certify(&self, name: &str, options: &str) {
        let arguments = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -days 1 -subj /CN=deepsix";
        let arguments = format!("{arguments} -out {name}.pem -keyout {name}.key {options}");
        let output =
            CommandOutput::of(Command::new("openssl").current_dir(&self.folder).args(arguments.split(' '))).await;
        assert_eq!(output.code, 0, "{output:?}");
    }

    /// `deepsix admin totals`, where the system's only authority is the file `system`.
    async fn try_it(&self, host: &str, query: &str, system: &str) -> CommandOutput {
        let url = format!("{}?{query}", self.url.replace("localhost", host));
        let mut command = deepsix();
        command.current_dir(&self.folder).envs([("DATABASE_URL", &*url), ("SSL_CERT_FILE", system)]);
        CommandOutput::of(command.args(["admin", "totals"])).await
    }

    async fn stop(mut self) {
        drop(self.script.stdin.take());
        assert!(self.script.wait().await.unwrap().success());
    }
}

/// What `admin` says once it is connected to an empty database.
const CONNECTS: &str = "it holds no Deepsix data";
const UNTRUSTED: &str = "UnknownIssuer: its signer is not in `sslrootcert`";
const MISNAMED: &str = "not valid for name";

#[tokio::test]
#[ignore = "needs Postgres: run scripts/test"]
async fn postgres_is_reached_over_tls_and_its_certificate_is_checked() {
    let postgres = TlsPostgres::start("").await;
    let TlsPostgres { url, folder, .. } = &postgres;
    let checked = format!("{url}?sslmode=verify-full&sslrootcert={folder}/ca.pem");
    for (url, cause) in [
        (format!("{url}?sslmode=disable"), "no encryption"),
        (format!("{url}?sslmode=verify-full"), UNTRUSTED),
        (checked.replace("localhost", "127.0.0.1"), MISNAMED),
    ] {
        CommandOutput::of(&mut serve(&url)).await.refused(1, &["can't use the Postgres database", cause]);
    }
    let mut server = Process::spawn(&mut serve(&checked));
    let address = server.ready().await;
    let mut duel = ranked_duel(address, ["Ada", "Bo"]).await;
    assert_eq!(duel.finish(0).await["reason"], "sunk");
    assert_replay_verifies(&Http::new(address), &duel.id).await;
    drop(server);
    postgres.stop().await;
}

#[tokio::test]
#[ignore = "needs Postgres: run scripts/test"]
async fn only_the_authorities_that_the_url_names_are_trusted() {
    let postgres = TlsPostgres::start("").await;
    postgres.certify("other", "-nodes").await;
    let file = |name| Path::new(&postgres.folder).join(name);
    fs::write(file("both.pem"), ["other.pem", "ca.pem"].map(|name| fs::read(file(name)).unwrap()).concat()).unwrap();

    for (host, query, system, outcome) in [
        ("127.0.0.1", "", "other.pem", CONNECTS),
        ("127.0.0.1", "sslmode=require", "other.pem", CONNECTS),
        ("127.0.0.1", "sslmode=require&sslrootcert=ca.pem", "other.pem", CONNECTS),
        ("127.0.0.1", "sslmode=verify-ca&sslrootcert=ca.pem", "other.pem", CONNECTS),
        ("localhost", "sslmode=verify-full&sslrootcert=both.pem", "other.pem", CONNECTS),
        ("localhost", "sslmode=verify-full&sslrootcert=ca.pem&hostaddr=127.0.0.1", "other.pem", CONNECTS),
        ("localhost", "sslmode=require&sslrootcert=other.pem", "ca.pem", UNTRUSTED),
        ("localhost", "sslmode=verify-ca&sslrootcert=other.pem", "ca.pem", UNTRUSTED),
        ("localhost", "sslmode=verify-full&sslrootcert=other.pem", "ca.pem", UNTRUSTED),
        ("localhost", "sslmode=verify-full", "ca.pem", CONNECTS),
        ("localhost", "sslrootcert=system", "ca.pem", CONNECTS),
        ("localhost", "sslmode=verify-full&sslrootcert=system", "ca.pem", CONNECTS),
        ("localhost", "sslrootcert=system", "other.pem", UNTRUSTED),
        ("127.0.0.1", "sslrootcert=system", "ca.pem", MISNAMED),
    ] {
        println!("{host}?{query}, where the system trusts {system}");
        postgres.try_it(host, query, system).await.refused(1, &[outcome]);
    }
    for (query, system, cause) in [
        ("sslmode=require&sslrootcert=system", "ca.pem", "needs `sslmode=verify-full`"),
        ("sslmode=require&sslrootcert=typo.pem", "ca.pem", "can't use \"typo.pem\" as `sslrootcert`"),
        ("sslmode=require&sslrootcert=ca.key", "ca.pem", "it holds no certificate"),
        ("sslrootcert=system", "ca.key", "this system has no certificate authorities"),
    ] {
        postgres.try_it("localhost", query, system).await.refused(2, &["`database.url`", cause]);
    }
    let mut by_variables = serve(&postgres.url);
    by_variables.env("PGSSLMODE", "require").env("PGSSLROOTCERT", file("other.pem"));
    CommandOutput::of(&mut by_variables).await.refused(1, &[UNTRUSTED]);
    postgres.stop().await;
}

#[tokio::test]
#[ignore = "needs Postgres: run scripts/test"]
async fn a_client_certificate_is_presented_and_an_encrypted_key_is_refused() {
    let postgres = TlsPostgres::start("-c ssl_ca_file=$0/ca.pem").await;
    postgres.certify("own", "-nodes -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE").await;
    postgres.certify("locked", "-passout pass:hunter2").await;
    let mut server = serve(&format!("{}?sslmode=require&sslcert=own.pem&sslkey=own.key", postgres.url));
    let mut server = Process::spawn(server.current_dir(&postgres.folder));
    server.ready().await;
    let database = Database { url: postgres.url.clone(), folder: tempfile::tempdir().unwrap() };
    assert!(database.count("SELECT count(*) FROM pg_stat_ssl WHERE client_dn = '/CN=deepsix'").await > 0);

    let locked = "sslmode=require&sslcert=locked.pem&sslkey=locked.key&sslpassword=hunter2";
    let output = postgres.try_it("localhost", locked, "ca.pem").await;
    output.refused(2, &["`sslkey` must name a key in PEM that is not encrypted"]);
    assert!(!output.stderr.contains("hunter2"), "{output:?}");
    drop(server);
    postgres.stop().await;
}

#[tokio::test]
#[ignore = "needs Postgres: run scripts/test"]
async fn a_self_signed_certificate_is_its_own_authority_unless_it_claims_to_be_one() {
    let postgres = TlsPostgres::start("").await;
    let database = Database { url: postgres.url.clone(), folder: tempfile::tempdir().unwrap() };
    for (is_authority, outcome) in [("TRUE", "must be made with basicConstraints=CA:FALSE"), ("FALSE", CONNECTS)] {
        postgres.certify("server", &format!("-nodes -addext basicConstraints=CA:{is_authority}")).await;
        database.run("SELECT pg_reload_conf()").await;
        eventually(outcome, async || {
            let output = postgres.try_it("localhost", "sslmode=require&sslrootcert=server.pem", "ca.pem").await;
            output.stderr.contains(outcome)
        })
        .await;
    }
    postgres.stop().await;
}
