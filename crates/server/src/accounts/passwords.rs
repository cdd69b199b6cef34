//! Argon2id. Hashing is slow on purpose, so the server does it on its password workers.

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use deepsix_protocol::{ErrorCode, Fault};
use unicode_normalization::UnicodeNormalization;

use crate::Result;

fn normalised(typed: &str) -> String {
    typed.nfkc().collect()
}

pub fn check_password(typed: &str) -> Result<()> {
    match typed.nfkc().count() {
        8..=256 => Ok(()),
        _ => Err(Fault::new(ErrorCode::BadPassword, "a password has 8 to 256 characters")),
    }
}

pub fn hash_password(typed: &str) -> Result<String> {
    let hash = Argon2::default().hash_password(normalised(typed).as_bytes());
    hash.map(|hash| hash.to_string())
        .map_err(|error| Fault::new(ErrorCode::Unavailable, format!("hashing failed: {error}")))
}

/// With no hash it does the same work, so that a wrong name takes as long as a wrong password.
pub fn verify_password(typed: &str, hash: Option<&str>) -> bool {
    match hash.and_then(|hash| PasswordHash::new(hash).ok()) {
        Some(hash) => Argon2::default().verify_password(normalised(typed).as_bytes(), &hash).is_ok(),
        None => {
            std::hint::black_box(hash_password(typed).is_ok());
            false
        }
    }
}
