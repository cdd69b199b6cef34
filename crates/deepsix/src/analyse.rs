//! `deepsix analyse`.

use std::{path::PathBuf, process::ExitCode};

use deepsix_bots::review::analyse;
use deepsix_protocol::Replay;

use crate::{replay_file, review_text};

#[derive(clap::Args)]
#[command(
    after_help = "It checks the replay first, as `verify` does. Exits with 1 if an event doesn't hold, and 2 if the file is no replay of an ended match."
)]
pub struct Args {
    /// A replay, as served at /api/v1/matches/ID. - is the standard input
    file: PathBuf,
    /// Print the review as /api/v1/matches/ID/analysis gives it
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> ExitCode {
    let replay = replay_file::open(&args.file).map_err(replay_file::unreadable).and_then(Replay::read);
    let verdict = replay_file::report_on(args.file.display(), replay, |Replay { summary, events, .. }, _| {
        let analysis = analyse(&summary.rules, events);
        if args.json {
            return format!("{:#}", serde_json::json!(analysis));
        }
        let parts = [review_text::every_move(&analysis, summary), review_text::outline(&analysis, summary)];
        parts.join("\n\n").trim_start().into()
    });
    verdict.into()
}
