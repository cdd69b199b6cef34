//! Postcard without its trailing zeros, which the reader puts back.
//!
//! So a value whose new last field is zero has the same bytes as one from before that field existed.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

/// More than any stored value ends in.
const PADDING_BYTES: usize = 256;

pub fn to_bytes(value: &impl Serialize) -> postcard::Result<Vec<u8>> {
    let mut bytes = postcard::to_extend(value, Vec::with_capacity(64))?;
    while bytes.pop_if(|byte| *byte == 0).is_some() {}
    Ok(bytes)
}

/// `None` if the bytes hold a field, a variant or a value that `T` doesn't have.
pub fn from_bytes<T: de::DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let padded = [bytes, &[0; PADDING_BYTES]].concat();
    let (value, unread) = postcard::take_from_bytes(&padded).ok()?;
    (unread.len() <= PADDING_BYTES).then_some(value)
}

pub fn serialize<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    to_bytes(value).map_err(ser::Error::custom)?.serialize(serializer)
}

pub fn deserialize<'de, T: de::DeserializeOwned, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    from_bytes(&Vec::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("an unknown field or value"))
}

#[cfg(test)]
mod tests {
    use super::*;

    type Old = (u32, bool);
    type New = (u32, bool, Option<String>, u64);

    #[test]
    fn a_new_field_is_zero_in_old_bytes() {
        assert_eq!(from_bytes::<New>(&to_bytes(&(7_u32, false)).unwrap()), Some((7, false, None, 0)));
    }

    #[test]
    fn an_old_reader_refuses_only_values_that_use_a_new_field() {
        let read_as_old = |new: New| from_bytes::<Old>(&to_bytes(&new).unwrap());
        assert_eq!(read_as_old((7, true, None, 0)), Some((7, true)));
        assert_eq!(read_as_old((7, true, None, 1)), None);
        assert_eq!(read_as_old((7, false, Some(String::new()), 0)), None);
    }
}
