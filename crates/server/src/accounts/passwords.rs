//! Argon2id. Hashing is slow on purpose, so it is done on threads of its own.

use std::{num::NonZeroU32, ops::RangeInclusive};

use argon2::{
    Argon2,
    password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash},
};
use deepsix_store::Account;
use unicode_normalization::UnicodeNormalization;

use crate::base::{Refusal, Result, Workers, limits::Share};

const LENGTHS: RangeInclusive<usize> = 8..=256;

#[derive(Clone)]
pub struct Passwords(Workers);

impl Passwords {
    pub fn new(threads: NonZeroU32, waiting: NonZeroU32) -> std::io::Result<Passwords> {
        Workers::new("checking passwords", threads, waiting).map(Passwords)
    }

    /// Whether an account may take this password.
    pub fn check(typed: &str) -> Result<()> {
        if LENGTHS.contains(&typed.nfkc().count()) { Ok(()) } else { Err(Refusal::PasswordLength(LENGTHS).into()) }
    }

    pub async fn hash(&self, share: Share, typed: String) -> Result<String> {
        Ok(self.0.run(share, move || hash(&typed)).await??)
    }

    /// It takes as long whether or not there is such an account.
    pub async fn verify(&self, share: Share, typed: String, account: Option<&Account>) -> Result<()> {
        let stored = account.and_then(|account| account.password_hash.clone());
        let holds = self.0.run(share, move || verify(&typed, stored.as_deref())).await?;
        if holds { Ok(()) } else { Err(Refusal::BadCredentials.into()) }
    }
}

fn normalised(typed: &str) -> String {
    typed.nfkc().collect()
}

fn hash(typed: &str) -> Result<String, Refusal> {
    let hash = Argon2::default().hash_password(normalised(typed).as_bytes());
    hash.map(|hash| hash.to_string()).map_err(|error| Refusal::HashingFailed(error.to_string()))
}

fn verify(typed: &str, stored: Option<&str>) -> bool {
    match stored.and_then(|stored| PasswordHash::new(stored).ok()) {
        Some(stored) => Argon2::default().verify_password(normalised(typed).as_bytes(), &stored).is_ok(),
        None => {
            std::hint::black_box(hash(typed).is_ok());
            false
        }
    }
}
