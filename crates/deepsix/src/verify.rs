//! `deepsix verify`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use deepsix_protocol::{Replay, Verified};
use deepsix_rules::Seat;

use crate::replay_file::{Verdict, open, print, report_on, unreadable};

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if everything holds, 1 if an event doesn't, and else 2 if anything is no replay of an ended match."
)]
pub struct Args {
    /// A replay, as served at /api/v1/matches/ID, or many, as at /api/v1/players/NAME/replays. - is the standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> ExitCode {
    let mut worst = Verdict::Holds;
    let mut checked = 0_u64;
    let mut held = 0_u64;
    for file in &args.files {
        check_file(file, |verdict| {
            worst = worst.max(verdict);
            checked += 1;
            held += u64::from(verdict == Verdict::Holds);
        });
    }
    if checked > 1 {
        print(&format!("{held} of {checked} replays hold."));
    }
    worst.into()
}

fn check_file(file: &Path, mut tally: impl FnMut(Verdict)) {
    let name = file.display();
    let mut replays = match open(file) {
        Ok(file) => (1_u64..).zip(Replay::read_all(file)).peekable(),
        Err(error) => return tally(report_on(name, Err(unreadable(error)), report)),
    };
    if replays.peek().is_none() {
        // A stream may be empty, but a file to check may not: it is refused as one empty replay is.
        tally(report_on(&name, Replay::from_bytes(b""), report));
    }
    while let Some((number, replay)) = replays.next() {
        let is_alone = number == 1 && replays.peek().is_none();
        let place = if is_alone { name.to_string() } else { format!("{name}, replay {number}") };
        tally(report_on(place, replay, report));
    }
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
