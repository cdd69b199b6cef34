use std::io::{BufReader, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::{Deserializer, Value};

use super::{MAX_REPLAY_BYTES, Replay, VerifyError};

impl Replay {
    /// Reads a saved replay: JSON in UTF-8 or UTF-16, with or without a byte-order mark.
    pub fn from_bytes(bytes: &[u8]) -> Result<Replay, VerifyError> {
        Replay::read(bytes)
    }

    /// The same, from a file.
    pub fn read(file: impl Read) -> Result<Replay, VerifyError> {
        let mut replays = Replay::read_all(file);
        let first = replays.next().unwrap_or_else(|| Err(refusal("the file is not JSON: it is empty")))?;
        match replays.next() {
            None => Ok(first),
            Some(Ok(_)) => Err(refusal("the file holds more than one replay")),
            Some(Err(error)) => Err(error),
        }
    }

    /// Reads saved replays that follow each other, as in NDJSON, holding one at a time. It ends after text that is not JSON.
    pub fn read_all(mut file: impl Read) -> impl Iterator<Item = Result<Replay, VerifyError>> {
        let mut start = Vec::new();
        let failure = file.by_ref().take(2).read_to_end(&mut start).err().map(|error| Err(refusal(error.to_string())));
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(unmarked_utf16(&start)).utf8_passthru(true).strip_bom(true);
        let mut text = BufReader::new(decoder.build(std::io::Cursor::new(start).chain(file)));
        let mut is_over = failure.is_some();
        failure.into_iter().chain(std::iter::from_fn(move || {
            let json = if is_over { None } else { next_json(&mut text) }?;
            is_over = json.is_err();
            Some(json.and_then(|json| {
                crate::parse::typed(&json)
                    .map_err(|fault| refusal(format!("the file is not a replay: {}", fault.message)))
            }))
        }))
    }
}

fn next_json(text: impl Read) -> Option<Result<Value, VerifyError>> {
    let mut text = text.take(MAX_REPLAY_BYTES as u64 + 1);
    let json = Deserializer::from_reader(&mut text).into_iter().next();
    if text.limit() == 0 {
        return Some(Err(refusal("it is over 16 MiB, which no replay is")));
    }
    Some(json?.map_err(|error| refusal(format!("the file is not JSON: {error}"))))
}

/// JSON starts with an ASCII character, so a zero byte gives UTF-16 away.
fn unmarked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [_, 0] => Some(UTF_16LE),
        [0, _] => Some(UTF_16BE),
        _ => None,
    }
}

fn refusal(cause: impl Into<String>) -> VerifyError {
    VerifyError::NotAReplay(cause.into())
}
