//! Reads an operator's file, however their editor saved it.

use std::{fs::File, io::Read, path::Path};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

const LARGEST_FILE_BYTES: u64 = 1 << 20;

/// UTF-8 or UTF-16, with or without a byte-order mark, and with any system's line ends.
pub fn read_text(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > LARGEST_FILE_BYTES {
        return Err("it is larger than 1 MiB".into());
    }
    let encoding = match bytes[..] {
        [0xFF, 0xFE, ..] | [_, 0, ..] => UTF_16LE,
        [0xFE, 0xFF, ..] | [0, _, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    let text = text.filter(|text| !text.contains('\0')).ok_or("it is neither UTF-8 nor UTF-16: save it as UTF-8")?;
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
}
