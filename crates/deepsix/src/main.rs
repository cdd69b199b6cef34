//! The `deepsix` command.

mod admin;
mod analyse;
mod arena;
mod loadtest;
mod observe;
mod play;
mod replay_file;
mod review_text;
mod rules_argument;
mod serve;
mod settings;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// An authoritative Battleship server with ranked matchmaking. With no command, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: settings::ServerFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server
    Serve(settings::ServerFlags),
    /// Check the settings, and print those that a server would run with
    CheckConfig(settings::CheckConfig),
    /// Ask whether a server is ready to serve play
    Health(observe::Health),
    /// Moderate players, count, back up and move the data
    Admin(admin::Admin),
    /// Play in the terminal
    Play(play::Args),
    /// Measure the computer's levels against seeded fleets and each other, and check reviews
    Arena(arena::Args),
    /// Check a replay offline against the seals published at its start
    Verify(verify::Args),
    /// Review a replay offline: was it skill or luck?
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    /// Play many real matches against a running server, and time each move
    Loadtest(loadtest::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(args) => serve::run(args),
        Command::CheckConfig(args) => args.run(),
        Command::Health(args) => args.run(),
        Command::Admin(args) => args.run(),
        Command::Play(args) => play::run(args),
        Command::Arena(args) => arena::run(args),
        Command::Verify(args) => return verify::run(&args),
        Command::Analyse(args) => return analyse::run(&args),
        Command::Loadtest(args) => loadtest::run(args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("deepsix: {error:#}");
            ExitCode::from(if error.is::<settings::BadSettings>() { 2 } else { 1 })
        }
    }
}
