//! sqlx adds `sslrootcert` to a built-in list of authorities, and can't be built or told to leave that list out. With
//! this empty one patched in, it trusts exactly those that `postgres/tls.rs` hands it.

pub const TLS_SERVER_ROOTS: &[rustls_pki_types::TrustAnchor<'static>] = &[];
