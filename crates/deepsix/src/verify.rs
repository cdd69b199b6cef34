//! `deepsix verify`.

use std::{path::PathBuf, process::ExitCode};

use deepsix_protocol::{Replay, Verified};
use deepsix_rules::Seat;

use crate::replay_file;

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if everything holds, 1 if an event doesn't, and 2 if the file is no replay of an ended match."
)]
pub struct Args {
    /// A replay, as served at /api/v1/matches/ID
    file: PathBuf,
}

pub fn run(args: &Args) -> ExitCode {
    replay_file::report_on(&args.file, report)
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
