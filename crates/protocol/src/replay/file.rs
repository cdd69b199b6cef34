use std::{
    io::{self, BufReader, Cursor, Read},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::{Deserializer, Value, error::Category};

use super::{MAX_REPLAY_BYTES, Replay, VerifyError};

impl Replay {
    /// Reads a saved replay: JSON in UTF-8 or UTF-16, with or without a byte-order mark.
    pub fn from_bytes(bytes: &[u8]) -> Result<Replay, VerifyError> {
        Replay::read(bytes)
    }

    /// The same, from a file.
    pub fn read(file: impl Read) -> Result<Replay, VerifyError> {
        let mut replays = Replay::read_all(file);
        let first = replays.next().unwrap_or_else(|| Err(refusal("it holds no replay: empty text is not JSON")))?;
        match replays.next() {
            None => Ok(first),
            Some(Ok(_)) => Err(refusal("the file holds more than one replay")),
            Some(Err(error)) => Err(error),
        }
    }

    /// Reads saved replays that follow each other, as in NDJSON, holding one at a time. It ends after text that is not JSON.
    pub fn read_all(mut file: impl Read) -> impl Iterator<Item = Result<Replay, VerifyError>> {
        let mut start = Vec::new();
        let failure = file.by_ref().take(2).read_to_end(&mut start).err();
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(unmarked_utf16(&start)).utf8_passthru(true).strip_bom(true);
        let text = BufReader::new(decoder.build(Cursor::new(start).chain(file)));
        let length = Arc::new(AtomicUsize::new(0));
        let values = Deserializer::from_reader(Measured { text, length: Arc::clone(&length) }).into_iter::<Value>();
        let values = failure.is_none().then_some(values).into_iter().flatten();
        failure.map(serde_json::Error::io).map(Err).into_iter().chain(values).map(move |json| {
            length.store(0, Relaxed);
            let json = json.map_err(|error| match error.classify() {
                Category::Io => refusal(io::Error::from(error).to_string()),
                Category::Eof => refusal(format!("it is not JSON: {error}")),
                _ => refusal(format!("it is not JSON: {error}; nothing after that was read")),
            })?;
            crate::parse::typed(&json).map_err(|fault| refusal(format!("it is not a replay: {}", fault.message)))
        })
    }
}

/// Text that fails once the replay being read from it is too long.
struct Measured<Text> {
    text: Text,
    length: Arc<AtomicUsize>,
}

impl<Text: Read> Read for Measured<Text> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        if self.length.fetch_add(count, Relaxed) + count > MAX_REPLAY_BYTES {
            return Err(io::Error::other("it is over 16 MiB, which no replay is"));
        }
        Ok(count)
    }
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
