//! What `verify` and `analyse` share: opening a file, checking a replay, and the exit code.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read, Write},
    path::Path,
    process::ExitCode,
};

use deepsix_protocol::{Replay, Verified, VerifyError};

/// From best to worst, so that a mistyped file name hides no forgery.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Holds,
    NoReplay,
    Broken,
}

impl From<Verdict> for ExitCode {
    fn from(verdict: Verdict) -> ExitCode {
        ExitCode::from(match verdict {
            Verdict::Holds => 0,
            Verdict::Broken => 1,
            Verdict::NoReplay => 2,
        })
    }
}

/// `-` is the standard input.
pub fn open(file: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if file == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(file)?) })
}

pub fn unreadable(cause: impl Display) -> VerifyError {
    VerifyError::NotAReplay(cause.to_string())
}

/// Prints the `report` of a replay that holds, or else what is wrong at that `place`.
pub fn report_on(
    place: impl Display,
    replay: Result<Replay, VerifyError>,
    report: impl FnOnce(&Replay, &Verified) -> String,
) -> Verdict {
    match replay.and_then(|replay| Ok(report(&replay, &replay.verify()?))) {
        Ok(report) => {
            print(&report);
            Verdict::Holds
        }
        Err(error) => {
            eprintln!("deepsix: {place}: {error}");
            if matches!(error, VerifyError::Broken { .. }) { Verdict::Broken } else { Verdict::NoReplay }
        }
    }
}

/// A closed pipe doesn't change the verdict.
pub fn print(text: &str) {
    let _ = writeln!(io::stdout(), "{text}");
}
