//! `deepsix verify`.

use std::{
    fs::File,
    io::{Read, Write},
    path::PathBuf,
    process::ExitCode,
};

use deepsix_protocol::{MAX_REPLAY_BYTES, Replay, Verified, VerifyError};
use deepsix_rules::Seat;

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if everything holds, 1 if an event doesn't, and 2 if the file is no replay of an ended match."
)]
pub struct Args {
    /// A replay, as served at /api/v1/matches/ID
    file: PathBuf,
}

pub fn run(args: &Args) -> ExitCode {
    let checked = read(args).and_then(|replay| Ok(report(&replay, &replay.verify()?)));
    match checked {
        Ok(report) => {
            // A closed pipe doesn't change the verdict.
            let _ = writeln!(std::io::stdout(), "{report}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("deepsix: {}: {error}", args.file.display());
            ExitCode::from(if matches!(error, VerifyError::Broken { .. }) { 1 } else { 2 })
        }
    }
}

fn read(args: &Args) -> Result<Replay, VerifyError> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough to know that the file is over it.
    let read = File::open(&args.file).and_then(|file| file.take(MAX_REPLAY_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| VerifyError::NotAReplay(error.to_string()))?;
    Replay::from_bytes(&bytes)
}

fn report(replay: &Replay, verified: &Verified) -> String {
    let mut lines = vec![format!("Match {}: all {} events hold.", replay.summary.id, replay.events.len())];
    lines.push(match verified.winner {
        Some(seat) => format!("Seat {seat} won ({}).", verified.reason),
        None => format!("Nobody won ({}).", verified.reason),
    });
    if !verified.started {
        lines.push("The battle never started, so no seal was opened.".into());
    }
    lines.push("Compare these commitments with those that you saw live:".into());
    for seat in Seat::BOTH {
        lines.push(format!(
            "  seat {seat}: {}",
            verified.commitments[seat].map_or("none".into(), |seal| seal.to_string())
        ));
    }
    lines.join("\n")
}
