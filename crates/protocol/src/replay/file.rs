use super::{MAX_REPLAY_BYTES, Replay, VerifyError};

impl Replay {
    /// Reads a saved replay: JSON in UTF-8 or UTF-16, with or without a byte-order mark.
    pub fn from_bytes(bytes: &[u8]) -> Result<Replay, VerifyError> {
        let refuse = |cause: String| VerifyError::NotAReplay(cause);
        if bytes.len() > MAX_REPLAY_BYTES {
            return Err(refuse("the file is over 16 MiB, which no replay is".into()));
        }
        let text = decode(bytes).ok_or_else(|| refuse("the file is not UTF-8 or UTF-16 text".into()))?;
        let json: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| refuse(format!("the file is not JSON: {error}")))?;
        crate::parse::typed(&json).map_err(|fault| refuse(format!("the file is not a replay: {}", fault.message)))
    }
}

/// JSON starts with an ASCII character, so a zero byte gives UTF-16 away even without a mark.
fn decode(bytes: &[u8]) -> Option<String> {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] | [_, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, _, ..] => u16::from_be_bytes,
        _ => return String::from_utf8(bytes.to_vec()).ok(),
    };
    let (pairs, []) = bytes.as_chunks() else {
        return None;
    };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}
