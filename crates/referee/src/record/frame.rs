//! Records as bytes. Each is a format byte, its body's length, the body, and a CRC-16 of those three.
//!
//! The checksum is what tells a newer version's record from a damaged one, so any later format must keep this frame.

use crc::{CRC_16_IBM_3740, Crc};

use super::{Record, format1, growable};

const FORMAT: u8 = 2;
static CHECKSUM: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_3740);

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("its records are damaged")]
    Damaged,
    /// The record is intact, but holds something that this version doesn't know.
    #[error("a newer version of Deepsix wrote its records")]
    Newer,
}

/// The rules or the protocol have gained a value that `compact` doesn't list.
#[derive(Debug, thiserror::Error)]
#[error("a record holds a value that has no stored form")]
pub struct Unstorable;

pub fn encode(records: &[Record]) -> Result<Vec<u8>, Unstorable> {
    let append = |bytes, record| append_frame(bytes, FORMAT, &growable::to_bytes(record)?);
    records.iter().try_fold(Vec::with_capacity(64), append).map_err(|_| Unstorable)
}

fn append_frame(bytes: Vec<u8>, format: u8, body: &[u8]) -> postcard::Result<Vec<u8>> {
    let start = bytes.len();
    let mut bytes = postcard::to_extend(&(format, body), bytes)?;
    let checksum = CHECKSUM.checksum(&bytes[start..]);
    bytes.extend(checksum.to_le_bytes());
    Ok(bytes)
}

/// The records in `bytes`, of any mix of formats. It ends with the first that can't be read.
pub fn decode(mut bytes: &[u8]) -> impl Iterator<Item = Result<Record, Unreadable>> {
    std::iter::from_fn(move || {
        let taken = match bytes {
            [] => return None,
            [format1::FORMAT, body @ ..] => format1::take(body).ok_or(Unreadable::Damaged),
            _ => take(bytes),
        };
        bytes = taken.as_ref().map_or(&[], |(_, rest)| rest);
        Some(taken.map(|(record, _)| record))
    })
}

fn take(bytes: &[u8]) -> Result<(Record, &[u8]), Unreadable> {
    let ((format, body), after_body): ((u8, &[u8]), _) =
        postcard::take_from_bytes(bytes).map_err(|_| Unreadable::Damaged)?;
    let (checksum, rest) = after_body.split_first_chunk().ok_or(Unreadable::Damaged)?;
    if u16::from_le_bytes(*checksum) != CHECKSUM.checksum(&bytes[..bytes.len() - after_body.len()]) {
        return Err(Unreadable::Damaged);
    }
    if format != FORMAT {
        return Err(Unreadable::Newer);
    }
    Ok((growable::from_bytes(body).ok_or(Unreadable::Newer)?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::RecordKind;

    fn first_error(format: u8, body: &[u8]) -> Option<Unreadable> {
        decode(&append_frame(Vec::new(), format, body).unwrap()).find_map(Result::err)
    }

    #[test]
    fn an_unknown_field_kind_or_format_is_newer() {
        let record = Record { seq: 2, time: 0, kind: RecordKind::Resumed { seats: None, deadline: 9 } };
        let body = growable::to_bytes(&record).unwrap();
        assert_eq!(first_error(FORMAT, &body), None);

        let with_a_new_field = growable::to_bytes(&(&record, Some("new"))).unwrap();
        let of_a_new_kind = growable::to_bytes(&(record.seq, record.time, 99_u32)).unwrap();
        assert_eq!(first_error(FORMAT, &with_a_new_field), Some(Unreadable::Newer));
        assert_eq!(first_error(FORMAT, &of_a_new_kind), Some(Unreadable::Newer));
        assert_eq!(first_error(FORMAT + 1, &body), Some(Unreadable::Newer));
    }
}
