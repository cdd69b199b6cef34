//! Reads a URL as libpq does. sqlx knows only one host, and logs the values of parameters that it doesn't know.

use percent_encoding::percent_decode_str;
use sqlx::postgres::PgConnectOptions;
use url::form_urlencoded;

/// Each parameter that is acted on here, its other names in sqlx, and the variable that stands in for it.
const OURS: [(&str, &[&str], &str); 8] = [
    ("host", &[], "PGHOST"),
    ("hostaddr", &[], "PGHOSTADDR"),
    ("port", &[], "PGPORT"),
    ("target_session_attrs", &[], ""),
    ("sslmode", &["ssl-mode"], "PGSSLMODE"),
    ("sslrootcert", &["ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT"),
    ("sslcert", &["ssl-cert"], "PGSSLCERT"),
    ("sslkey", &["ssl-key"], "PGSSLKEY"),
];
/// Handed to sqlx as they are, and so is `options[…]`.
const THEIRS: [&str; 6] = ["user", "password", "dbname", "application_name", "options", "statement-cache-capacity"];

#[derive(Default)]
pub struct Parameters {
    /// The variables, the parts of the URL and then its query, so that the last of a name counts.
    given: Vec<(String, String)>,
    pub warnings: Vec<String>,
    /// An `@` follows the host, as it does when a password holds a `/`, `?` or `#` that is not encoded.
    pub is_ambiguous: bool,
}

impl Parameters {
    pub fn read(url: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Parameters, String> {
        let (_scheme, rest) = split(url, ':');
        let (rest, fragment) = split(rest, '#');
        let (rest, query) = split(rest, '?');
        let (authority, path) = rest.strip_prefix("//").map_or(("", rest), |rest| split(rest, '/'));
        let (credentials, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (user, password) = split(credentials, ':');
        let (hosts, ports): (Vec<_>, Vec<_>) = hosts.split(',').map(host_and_port).collect::<Result<_, _>>()?;

        let mut parameters = Parameters { is_ambiguous: [path, fragment].concat().contains('@'), ..Default::default() };
        for (name, _, stand_in) in OURS.into_iter().filter(|(.., stand_in)| !stand_in.is_empty()) {
            parameters.given.extend(variable(stand_in).map(|value| (name.into(), value)));
        }
        let [hosts, ports] =
            [hosts, ports].map(|list| if list.concat().is_empty() { "".into() } else { list.join(",") });
        let database = path.trim_start_matches('/');
        let parts = [("user", user), ("password", password), ("host", &hosts), ("port", &ports), ("dbname", database)];
        for (name, part) in parts.into_iter().filter(|(_, part)| !part.is_empty()) {
            let value = percent_decode_str(part).decode_utf8().map_err(|_| format!("its `{name}` is not UTF-8"))?;
            parameters.given.push((name.into(), value.into()));
        }
        form_urlencoded::parse(query.as_bytes()).for_each(|(name, value)| parameters.add(&name, &value));

        // Errors, ours and Postgres's, quote these values.
        let mut quotable =
            parameters.given.iter().filter(|(name, _)| name != "password" && !name.starts_with("options"));
        if let Some((name, _)) = quotable.find(|(_, value)| value.contains("password=")) {
            return Err(format!(
                "its `{name}` runs into a password: put `?` before the parameters, and `&` between them"
            ));
        }
        if !matches!(parameters.get("target_session_attrs"), None | Some("any" | "read-write" | "primary")) {
            parameters.warnings.push("`target_session_attrs` is ignored: only a host that can write will do".into());
        }
        Ok(parameters)
    }

    fn add(&mut self, name: &str, value: &str) {
        if let Some((name, ..)) = OURS.iter().find(|(ours, aliases, _)| *ours == name || aliases.contains(&name)) {
            self.given.push((name.to_string(), value.into()));
        } else if is_theirs(name) {
            self.given.push((name.into(), value.into()));
        } else {
            let precedes_host = name != "sslpassword" && [name, value].concat().contains('@');
            self.is_ambiguous |= precedes_host;
            // Anything else may be the rest of a password that holds a `&` or `?`.
            let is_word = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'_' | b'-'));
            let is_name = is_word && !value.is_empty() && !precedes_host;
            let which = if is_name { format!("the parameter `{name}`") } else { "a malformed parameter".into() };
            self.warnings.push(format!("{which} in the Postgres URL is ignored"));
        }
    }

    /// An empty value counts as none.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.given.iter().rfind(|(given, _)| given == name)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    /// The options for each host, all but those for TLS.
    pub fn hosts(&self) -> Result<Vec<PgConnectOptions>, String> {
        let list = |name| self.get(name).map_or(Vec::new(), |list| list.split(',').collect());
        let [hosts, addresses, mut ports] = ["host", "hostaddr", "port"].map(list);
        // Or sqlx would take its default host, which may be a socket, for each address.
        let hosts = if hosts.is_empty() { addresses.clone() } else { hosts };
        let count = hosts.len().max(1);
        if ports.len() == 1 {
            ports = ports.repeat(count);
        }
        if ports.iter().any(|port| !port.is_empty() && port.parse::<u16>().is_err()) {
            return Err("invalid port number. In a password, special characters must be percent-encoded".into());
        }
        let lists = [("host", hosts), ("hostaddr", addresses), ("port", ports)];
        if let Some((name, list)) = lists.iter().find(|(_, list)| ![0, count].contains(&list.len())) {
            return Err(format!("it has {count} hosts, but `{name}` lists {}", list.len()));
        }
        // sqlx looks in ~/.pgpass only as it reads a URL, so each host gets one.
        let options_of = |host: usize| {
            let mut query = form_urlencoded::Serializer::new(String::new());
            query.extend_pairs(self.given.iter().filter(|(name, _)| is_theirs(name)));
            let own = lists.iter().filter_map(|(name, list)| Some((name, list.get(host)?)));
            query.extend_pairs(own.filter(|(_, value)| !value.is_empty()));
            format!("postgres://?{}", query.finish()).parse().map_err(|error: sqlx::Error| error.to_string())
        };
        (0..count).map(options_of).collect()
    }
}

fn is_theirs(name: &str) -> bool {
    THEIRS.contains(&name) || name.starts_with("options[")
}

fn split(text: &str, at: char) -> (&str, &str) {
    text.split_once(at).unwrap_or((text, ""))
}

fn host_and_port(text: &str) -> Result<(&str, &str), &'static str> {
    let Some(bracketed) = text.strip_prefix('[') else {
        return Ok(split(text, ':'));
    };
    let parts = bracketed.split_once("]:").or_else(|| Some((bracketed.strip_suffix(']')?, "")));
    parts.ok_or("an IPv6 address must be written like [::1]:5432")
}

#[cfg(test)]
mod tests {
    use sqlx::ConnectOptions;

    use super::*;
    use crate::Postgres;

    fn shown(url: &str) -> String {
        url.parse::<Postgres>()
            .map_or_else(|error| error, |postgres| format!("{postgres}{}", postgres.warnings.concat()))
    }

    #[test]
    fn hosts_are_listed_in_each_of_libpqs_ways() {
        for (url, hosts) in [
            ("postgres://u:p@a:1,b:2/d?target_session_attrs=read-write", "a:1,b:2"),
            ("postgresql://[::1]:1,[2001:db8::1]:2,c:3/d", "[::1]:1,[2001:db8::1]:2,c:3"),
            ("postgres://a,[::1]/d?port=7", "a:7,[::1]:7"),
            ("postgres://u@/d?host=a,::1&port=1,2", "a:1,[::1]:2"),
            ("postgres://ignored:9?host=a,b&dbname=d", "a:9,b:9"),
            ("postgres://%2Frun%2Fpg:1,b:2/d", "/run/pg:1,b:2"),
            ("postgres:///d?hostaddr=127.0.0.1,::1&port=7", "127.0.0.1:7,[::1]:7"),
            ("postgres://a:1/d?user=me@example.org", "a:1"),
        ] {
            assert_eq!(shown(url), format!("the Postgres database d at {hosts}"));
        }
    }

    #[test]
    fn each_host_gets_the_whole_of_the_credentials_and_options() {
        let url = "postgres://a%20b:p%26+@:%2F@a:1,b:2/d%C3%A9?application_name=x+y&options=-c%20a%3D1&options[b]=2";
        for host in Parameters::read(url, |_| None).unwrap().hosts().unwrap() {
            assert_eq!((host.get_database(), host.get_application_name()), (Some("dé"), Some("x y")));
            assert_eq!((host.get_username(), host.get_options()), ("a b", Some("-c a=1 -c b=2")));
            assert_eq!(host.to_url_lossy().password(), Some("p%26%2B%40%3A%2F"));
        }
    }

    #[test]
    fn the_url_beats_the_variables() {
        let variable = |name: &str| Some(format!("from {name}"));
        let parameters = Parameters::read("postgres://a,b/d?ssl-ca=url&sslmode=", variable).unwrap();
        let values = ["host", "port", "sslrootcert", "sslmode"].map(|name| parameters.get(name));
        assert_eq!(values, [Some("a,b"), Some("from PGPORT"), Some("url"), None]);
    }

    #[test]
    fn a_fault_is_named_and_no_secret_is() {
        for (url, words) in [
            ("postgres://a:1,b:2/d?port=1,2,3", "it has 2 hosts, but `port` lists 3"),
            ("postgres://a:1,b:65536/d", "invalid port"),
            ("postgres://[::1/d", "an IPv6 address"),
            ("postgres://a:1/d?target_session_attrs=standby", "a host that can write"),
            ("postgres://u:hunter2%FF@a/d", "`password` is not UTF-8"),
            ("postgres://a:1/d?sslpassword=hunter@2", "the parameter `sslpassword`"),
            ("postgres://a:1/d?password=x&hunter", "a malformed parameter"),
            ("postgres://a:1/d?sslmode=require?sslpassword=hunter2", "`sslmode` runs into a password"),
            ("postgres://a:1/d?sslmode=require&sslrootcert=ca;password=hunter2", "`sslrootcert` runs into"),
            ("postgres://a:1/d&sslpassword=hunter2", "`dbname` runs into"),
            ("postgres://u:1?hunter=2@a/d", "a malformed parameter"),
            ("postgres://u:hunter2/x@a/d", "percent-encoded"),
            ("postgres://u:1/hunter2@a/d", "an `@` after its host"),
            ("postgres://u:x@hunter2?x@a/d", "an `@` after its host"),
            ("postgres://u:x@hunter2#x@a/d", "an `@` after its host"),
        ] {
            let shown = shown(url);
            assert!(shown.contains(words) && !shown.contains("hunter"), "{url}: {shown}");
        }
    }
}
