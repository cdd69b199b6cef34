//! Whom a connection trusts, by libpq's rules. sqlx has no authorities of its own here: see `no-roots/`.

use data_encoding::BASE64;
use rustls::{
    RootCertStore,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::parameters::Parameters;
use crate::OpenError;

pub struct Tls {
    mode: PgSslMode,
    /// In PEM, as are the next two.
    authorities: Vec<u8>,
    certificate: Option<Vec<u8>>,
    key: Option<Vec<u8>>,
    pub warning: Option<String>,
}

impl Tls {
    pub fn new(parameters: &Parameters) -> Result<Tls, String> {
        let source = parameters.get("sslrootcert");
        let mode = mode(parameters.get("sslmode"), source)?;
        let mut tls = Tls { mode, authorities: Vec::new(), certificate: None, key: None, warning: None };
        if matches!(mode, PgSslMode::VerifyCa | PgSslMode::VerifyFull) {
            tls.authorities = match source {
                None | Some("system") => system_authorities()?,
                Some(file) => authorities_in(file)?,
            };
            // Cargo heeds the patch only in a build from the repository.
            let warning =
                "this build also trusts Mozilla's authorities for Postgres: build Deepsix from its repository";
            tls.warning = (!webpki_roots::TLS_SERVER_ROOTS.is_empty()).then(|| warning.into());
        }
        if matches!((mode, source), (PgSslMode::VerifyCa, None)) {
            let warning = "`sslmode=verify-ca` without `sslrootcert` accepts any public certificate: use `verify-full`";
            tls.warning = Some(warning.into());
        }
        if matches!(mode, PgSslMode::Disable | PgSslMode::Allow) {
            return Ok(tls);
        }
        let own = |name| match parameters.get(name).map(read_pem) {
            // With `prefer`, the server may never ask.
            Some(Err(_)) if matches!(mode, PgSslMode::Prefer) => Ok(None),
            read => read.transpose().map_err(|error| format!("can't read the file that `{name}` names: {error}")),
        };
        (tls.certificate, tls.key) = (own("sslcert")?, own("sslkey")?);
        let is_bad = |key: &[u8]| PrivateKeyDer::from_pem_slice(key).is_err();
        if !matches!(mode, PgSslMode::Prefer) && tls.key.as_deref().is_some_and(is_bad) {
            return Err("`sslkey` must name a key in PEM that is not encrypted: `sslpassword` is not supported".into());
        }
        Ok(tls)
    }

    pub fn apply(&self, host: PgConnectOptions) -> PgConnectOptions {
        let host = host.ssl_mode(self.mode).ssl_root_cert_from_pem(self.authorities.clone());
        let host = self.certificate.iter().fold(host, PgConnectOptions::ssl_client_cert_from_pem);
        self.key.iter().fold(host, PgConnectOptions::ssl_client_key_from_pem)
    }
}

/// rustls names these faults only by their codes.
pub fn explain(error: sqlx::Error) -> OpenError {
    const ADVICE: [(&str, &str); 2] = [
        ("UnknownIssuer", "its signer is not in `sslrootcert` or, without that, among the system's authorities"),
        // libpq allows it, and `openssl req -x509` makes such certificates by default.
        ("CaUsedAsEndEntity", "the server's own certificate must be made with basicConstraints=CA:FALSE"),
    ];
    let error = OpenError::from(error);
    match ADVICE.iter().find(|(code, _)| error.to_string().contains(code)) {
        Some((_, advice)) => OpenError::Unusable(format!("{error}: {advice}")),
        None => error,
    }
}

fn mode(asked: Option<&str>, authorities: Option<&str>) -> Result<PgSslMode, String> {
    let parse = |word: &str| {
        let modes = "disable, allow, prefer, require, verify-ca or verify-full";
        word.parse().map_err(|_| format!("`sslmode` (or PGSSLMODE) is {word:?}, and must be {modes}"))
    };
    match (asked.map(parse).transpose()?, authorities) {
        (None | Some(PgSslMode::VerifyFull), Some("system")) => Ok(PgSslMode::VerifyFull),
        // Anybody can get a certificate from a public authority, so only the name in it proves anything.
        (Some(_), Some("system")) => Err("`sslrootcert=system` needs `sslmode=verify-full`".into()),
        (Some(PgSslMode::Require), Some(_)) => Ok(PgSslMode::VerifyCa),
        (mode, _) => Ok(mode.unwrap_or(PgSslMode::Prefer)),
    }
}

/// As in sqlx, the text itself may stand in place of a file's name.
fn read_pem(source: &str) -> std::io::Result<Vec<u8>> {
    if is_pem(source) { Ok(source.into()) } else { std::fs::read(source) }
}

fn is_pem(source: &str) -> bool {
    source.trim_start().starts_with("-----BEGIN")
}

fn authorities_in(source: &str) -> Result<Vec<u8>, String> {
    let name = if is_pem(source) { "the text".into() } else { format!("{source:?}") };
    let fault = |cause: String| format!("can't use {name} as `sslrootcert` (or PGSSLROOTCERT): {cause}");
    let file = read_pem(source).map_err(|error| fault(error.to_string()))?;
    let certificates = CertificateDer::pem_slice_iter(&file).filter_map(Result::ok);
    usable_as_pem(certificates).ok_or_else(|| fault("it holds no certificate in PEM".into()))
}

fn system_authorities() -> Result<Vec<u8>, String> {
    usable_as_pem(rustls_native_certs::load_native_certs().certs).ok_or_else(|| {
        "this system has no certificate authorities: install some, or name a file in `sslrootcert`".into()
    })
}

/// sqlx would fail on any one that rustls can't read.
fn usable_as_pem<'a>(certificates: impl IntoIterator<Item = CertificateDer<'a>>) -> Option<Vec<u8>> {
    let usable = certificates.into_iter().filter(|certificate| RootCertStore::empty().add(certificate.clone()).is_ok());
    let blocks: Vec<_> = usable
        .map(|der| format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", BASE64.encode(&der)))
        .collect();
    (!blocks.is_empty()).then(|| blocks.concat().into())
}
