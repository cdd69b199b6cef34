use std::{collections::BTreeSet, path::Path};

use deepsix_server::settings::{Settings, read_text};
use tempfile::NamedTempFile;

use super::{ServerFlags, StoreFlags, file, keys, load_from};

const URL: &str = "postgres://deepsix:hunter2@db/deepsix";

fn saved(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn load_all(file: impl AsRef<[u8]>, variables: &[(&str, &str)], mut flags: ServerFlags) -> Result<Settings, String> {
    let file = saved(file);
    flags.store.config = Some(file.path().into());
    let variables = variables.iter().map(|(name, value)| (name.into(), value.into())).collect();
    load_from(flags, variables).map_err(|fault| fault.replace(file.path().to_str().unwrap(), "F"))
}

fn load(file: impl AsRef<[u8]>, variables: &[(&str, &str)]) -> Result<Settings, String> {
    load_all(file, variables, ServerFlags::default())
}

fn repository_file(path: &str) -> String {
    read_text(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

#[test]
fn each_source_beats_the_ones_before_it() {
    let file = "[database]\nurl = 'sqlite://file'\nconnections = 3";
    let variables = [("DEEPSIX_DATABASE_URL", "sqlite://own"), ("DATABASE_URL", "sqlite://shared")];
    let flags = StoreFlags { config: None, database_url: Some("sqlite://flag".into()) };
    for (settings, url) in [
        (load(file, &[("DATABASE_URL", "")]), "sqlite://file"),
        (load(file, &variables[1..]), "sqlite://shared"),
        (load(file, &variables), "sqlite://own"),
        (load_all(file, &variables, flags.into()), "sqlite://flag"),
    ] {
        let database = settings.unwrap().database;
        assert_eq!((database.url.expose(), database.connections.get()), (url, 3));
    }
    assert_eq!(load("", &[]), Ok(Settings::default()));
}

#[test]
fn variables_of_every_type_read_like_the_file() {
    let file = "no_rate_limits = true\ntrusted_proxies = ['10.0.0.0/8', '::1']\nmetrics_listen = '[::]:9'
        limits.sockets_per_address = 1000\nfair_play.cooldown = '1m'\nnats.prefix = '7'";
    let variables = [
        ("DEEPSIX_NO_RATE_LIMITS", "Yes"),
        ("DEEPSIX_TRUSTED_PROXIES", "10.0.0.0/8, ::1"),
        ("DEEPSIX_METRICS_LISTEN", "[::]:9\r"),
        ("DEEPSIX_LIMITS_SOCKETS_PER_ADDRESS", "1_000"),
        ("DEEPSIX_FAIR_PLAY_COOLDOWN", "60s"),
        ("DEEPSIX_NATS_PREFIX", "7"),
    ];
    assert_eq!(load("", &variables).unwrap(), load(file, &[]).unwrap());
}

#[test]
fn other_programs_variables_are_left_alone() {
    let variables = [
        ("DEEPSIX_BIN", "x"),
        ("DEEPSIX_KEY", "x"),
        ("DEEPSIX_TEST_POSTGRES", "x"),
        ("DEEPSIX_SERVICE_HOST", "10.0.0.1"),
        ("DEEPSIX_PORT", "tcp://10.0.0.1:8080"),
        ("DEEPSIX_DB_PORT_5432_TCP_PROTO", "tcp"),
    ];
    assert_eq!(load("", &variables), Ok(Settings::default()));
}

#[test]
fn a_fault_names_its_key_its_source_and_its_cause() {
    for (file, fault) in [
        (
            "[limits]\nsokets = 1",
            "`limits.sokets`, set by the file F: there is no such setting. Did you mean `limits.sockets`?",
        ),
        ("[log]\nlisten = 1", "`log.listen`, set by the file F: there is no such setting. Did you mean `listen`?"),
        ("[colours]", "`colours`, set by the file F: there is no such setting"),
        ("log = 'debug'", "`log`, set by the file F: it is a table"),
        ("limits.sockets = 0", "`limits.sockets`, set by the file F: it must be a whole number from 1"),
        ("database.timeout = 5", "`database.timeout`, set by the file F: \"5\" is not a duration like \"30s\""),
        ("\nlisten = 0.0.0.0:80", "the file F is not TOML at line 2, column 13"),
        ("listen =\u{A0}'[::]:80'", "It has U+00A0 there"),
        ("listen = “[::]:80”", "It has U+201C there"),
        ("```toml", "Remove the backticks"),
        (r#"modes_file = "C:\deepsix\modes.toml""#, "Put a path with backslashes in single quotes"),
        ("timing.lease = '2s'", "longer than `timing.outage` (`timing.lease` is set by the file F)"),
        ("retention.guests = '1h'", "at least 1d (`retention.guests` is set by the file F)"),
        ("limits.header_bytes = 8191", "at least 8192 (`limits.header_bytes` is set by the file F)"),
        ("log.level = 'verbose'", "`log.level`: \"verbose\" is not"),
    ] {
        let error = load(file, &[]).unwrap_err();
        assert!(error.contains(fault), "{error}");
    }
    let error = load("", &[("DEEPSIX_LISTN", "x")]).unwrap_err();
    assert_eq!(error, "the variable DEEPSIX_LISTN names no setting. Did you mean DEEPSIX_LISTEN?");
    assert!(load("", &[("DEEPSIX_PORT", "80")]).unwrap_err().contains("DEEPSIX_PORT names no setting"));
    let error = load_all("", &[], ServerFlags { listen: Some("80".into()), ..Default::default() }).unwrap_err();
    assert_eq!(error, "`listen`, set by the flag --listen: invalid socket address syntax");
}

#[test]
fn nothing_printed_holds_a_secret() {
    let mut files =
        vec![format!("[database]\nurl = {URL}"), format!("database.url = ['{URL}']"), format!("db = '{URL}'")];
    files.push("database.url = 'postgres://deepsix:hunter2@db:port/deepsix'".into());
    let refusing =
        ["listen", "trusted_proxies", "database.url_file", "database.wait", "log.format", "log.level", "rates.flood"];
    files.extend(refusing.map(|key| format!("{key} = '{URL}'")));
    for file in files {
        let error = load(&file, &[]).unwrap_err();
        assert!(!error.contains("hunter2"), "{error}");
    }
    let settings = load("nats.url = 'nats://deepsix:hunter2@bus'", &[("DATABASE_URL", URL)]).unwrap();
    let printed = format!("{settings:?}{}", toml::to_string(&settings).unwrap());
    assert!(printed.contains("postgres://***@db/deepsix") && !printed.contains("hunter2"), "{printed}");
}

#[test]
fn a_secret_can_come_from_a_file() {
    let secret = saved(format!("\u{FEFF}{URL}\r\n"));
    let from_file = ("DEEPSIX_DATABASE_URL_FILE", secret.path().to_str().unwrap());
    assert_eq!(load("database.url = 'sqlite://file'", &[from_file]).unwrap().database.url.expose(), URL);
    let error = load("", &[from_file, ("DEEPSIX_DATABASE_URL", URL)]).unwrap_err();
    assert!(error.ends_with("set only one of `database.url` and `database.url_file`"), "{error}");
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = "# Réglages\nnats.ca_file = 'autorité.pem'\n";
    let expected = load(text, &[]).unwrap();
    assert_eq!(expected.nats.ca_file, Some("autorité.pem".into()));
    for mark in ["", "\u{FEFF}"] {
        let text = format!("{mark}{}", text.replace('\n', "\r\n"));
        let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(load(bytes, &[]).as_ref(), Ok(&expected));
        }
    }
    assert!(load(b"# R\xE9glages", &[]).unwrap_err().ends_with("save it as UTF-8"));
}

#[test]
fn the_commented_defaults_are_the_real_ones_and_name_every_key() {
    let text = repository_file("config/deepsix.toml");
    assert_eq!(load(&text, &[]), Ok(Settings::default()));
    let examples: Vec<_> = text
        .lines()
        .map(|line| {
            line.strip_prefix('#')
                .filter(|rest| rest.starts_with(char::is_alphabetic) || rest.starts_with('['))
                .unwrap_or(line)
        })
        .collect();
    let keys_in = |text: &str| -> BTreeSet<_> {
        file::entries(saved(text).path()).unwrap().into_iter().map(|entry| entry.key).collect()
    };
    let of_a_provider = keys::PROVIDER_DEFAULTS.keys().map(|key| format!("oidc.school.{key}"));
    assert_eq!(keys_in(&examples.join("\n")), keys::DEFAULTS.keys().cloned().chain(of_a_provider).collect());
    let with_defaults = keys::DEFAULTS.iter().filter(|(_, default)| !default.is_null());
    assert_eq!(keys_in(&text), with_defaults.map(|(key, _)| key.clone()).collect());
}

#[test]
fn the_manual_lists_every_setting_with_its_default() {
    let manual = repository_file("docs/settings.md");
    for (key, default) in keys::DEFAULTS.iter().filter(|(_, default)| !default.is_null()) {
        let row = format!("| `{key}` | {} |", default.to_string().trim_matches('"'));
        assert!(manual.contains(&row), "docs/settings.md lacks {row}");
    }
}

const PROVIDER: &str =
    "site.url = 'https://club.test/ships'\n[oidc.my_school]\nissuer = 'https://id.test'\nclient_id = 'us'\n";

#[test]
fn a_provider_comes_from_the_file_or_from_variables_and_its_secret_is_never_printed() {
    let secret = saved("hunter2\r\n");
    let variables = [
        ("DEEPSIX_SITE_URL", "https://club.test/ships"),
        ("DEEPSIX_OIDC_MY_SCHOOL_ISSUER", "https://id.test"),
        ("DEEPSIX_OIDC_MY_SCHOOL_CLIENT_ID", "us"),
        ("DEEPSIX_OIDC_MY_SCHOOL_CLIENT_SECRET_FILE", secret.path().to_str().unwrap()),
        ("DEEPSIX_OIDC_MY_SCHOOL_CLAIM", "hd"),
        ("DEEPSIX_OIDC_MY_SCHOOL_CLAIM_VALUES", "a.test,b.test"),
    ];
    let file = format!("{PROVIDER}client_secret = 'hunter2'\nclaim = 'hd'\nclaim_values = ['a.test', 'b.test']");
    let settings = load(file, &[]).unwrap();
    assert_eq!(settings, load("", &variables).unwrap());
    assert_eq!(settings.site.page_url().unwrap().as_str(), "https://club.test/ships/");
    assert!(!toml::to_string(&settings).unwrap().contains("hunter2"));
}

#[test]
fn a_fault_in_who_gets_in_names_its_key() {
    for (file, named) in [
        ("accounts.sign_up = 'invites'".into(), "`accounts.sign_up`: it must be open, invite or closed"),
        ("site.about_file = 'nowhere.md'".into(), "`site.about_file` nowhere.md: "),
        ("site.url = 'club.test'".into(), "`site.url`: it must be"),
        ("oidc.issuer = 'https://id.test'".into(), "like [oidc.school]"),
        (PROVIDER.replace("site.url", "site.contact"), "`site.url`: it must be"),
        (PROVIDER.replace("https://id", "http://id"), "`oidc.my_school.issuer`: it must be"),
        (PROVIDER.replace("client_id", "clientid"), "Did you mean `oidc.my_school.client_id`?"),
        (PROVIDER.replace("my_school", "School"), "`oidc.School`: a provider's id"),
        (format!("{PROVIDER}claim = 'hd'"), "`oidc.my_school.claim_values`: "),
    ] {
        let fault = load(&file, &[]).unwrap_err();
        assert!(fault.contains(named), "{fault}");
    }
}
