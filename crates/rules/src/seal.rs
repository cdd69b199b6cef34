use std::fmt;

use rand::{CryptoRng, RngExt};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest, Sha256};
use utoipa::openapi::Type;
use uuid::Uuid;

use crate::{
    Layout, Seat,
    schema::{described, wire_schema},
};

/// The secret that keeps a seal from being guessed. `Debug` hides it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Salt(pub [u8; 32]);

/// The SHA-256 that binds a side to its layout.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Commitment(pub [u8; 32]);

impl Salt {
    /// A fresh salt.
    pub fn random<R: CryptoRng + ?Sized>(rng: &mut R) -> Salt {
        Salt(rng.random())
    }
}

impl Commitment {
    /// The seal of a layout, which need not be in canonical form.
    pub fn of(match_id: Uuid, seat: Seat, layout: &Layout, salt: &Salt) -> Commitment {
        Commitment(Sha256::digest(seal_text(match_id, seat, layout, salt)).into())
    }
}

/// The text whose SHA-256 is the [`Commitment`].
pub fn seal_text(match_id: Uuid, seat: Seat, layout: &Layout, salt: &Salt) -> String {
    let ships: Vec<String> = layout.canonical().ships.iter().map(ToString::to_string).collect();
    let mine = layout.mine.map_or("-".into(), |mine| mine.to_string());
    let aa = layout.aa.map_or("-".into(), |row| row.to_string());
    format!("deepsix-seal-1|{match_id}|{seat}|{}|{mine}|{aa}|{}", ships.join(","), hex::encode(salt.0))
}

impl fmt::Debug for Salt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Salt(hidden)")
    }
}

impl fmt::Display for Commitment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for Commitment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

macro_rules! hex_on_the_wire {
    ($type:ident, $description:literal) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&hex::encode(self.0))
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let mut bytes = [0; 32];
                hex::decode_to_slice(String::deserialize(deserializer)?, &mut bytes)
                    .map_err(|_| de::Error::custom("expected 64 hexadecimal digits"))?;
                Ok($type(bytes))
            }
        }

        wire_schema!($type, described(Type::String, $description).pattern(Some("^[0-9a-f]{64}$")));
    };
}

hex_on_the_wire!(Salt, "The 32 random bytes in a seal, in hex.");
hex_on_the_wire!(Commitment, "The SHA-256 of a seal's text, in hex.");
