//! What `verify` and `analyse` share: reading a replay, checking it, and the exit code.

use std::{
    fs::File,
    io::{Read, Write},
    path::Path,
    process::ExitCode,
};

use deepsix_protocol::{MAX_REPLAY_BYTES, Replay, Verified, VerifyError};

/// Prints the `report` of a replay that holds.
pub fn report_on(file: &Path, report: impl FnOnce(&Replay, &Verified) -> String) -> ExitCode {
    match read(file).and_then(|replay| Ok(report(&replay, &replay.verify()?))) {
        Ok(report) => {
            // A closed pipe doesn't change the verdict.
            let _ = writeln!(std::io::stdout(), "{report}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("deepsix: {}: {error}", file.display());
            ExitCode::from(if matches!(error, VerifyError::Broken { .. }) { 1 } else { 2 })
        }
    }
}

fn read(file: &Path) -> Result<Replay, VerifyError> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough to know that the file is over it.
    let read = File::open(file).and_then(|file| file.take(MAX_REPLAY_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| VerifyError::NotAReplay(error.to_string()))?;
    Replay::from_bytes(&bytes)
}
