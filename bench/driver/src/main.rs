//! Runs `deepsix loadtest`'s load against the peers, or gives a Deepsix server other work. Loopback only.

mod boardgame;
mod colyseus;
mod computers;
mod nuisance;
mod wire;

use std::rc::Rc;

use anyhow::Result;
use clap::{Parser, Subcommand};
use deepsix_load::{Lobby, Plan};
use wire::Peer;

/// As in `deepsix`, so that both drivers cost the same.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Cli {
    /// The server's port on 127.0.0.1
    port: u16,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play bench/peers/colyseus.js
    Colyseus(Plan),
    /// Play bench/peers/boardgame.js
    Boardgame(Plan),
    /// Be one Deepsix client that floods, and another that stops reading
    Nuisance(nuisance::Args),
    /// Keep Deepsix's hard computer thinking
    Computers(computers::Args),
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Cli { port, command } = Cli::parse();
    match command {
        Command::Colyseus(plan) => play(&plan, colyseus::Matchmaker(Peer::new(port)?)).await,
        Command::Boardgame(plan) => play(&plan, boardgame::LobbyApi(Peer::new(port)?)).await,
        Command::Nuisance(args) => nuisance::run(port, &args).await,
        Command::Computers(args) => computers::run(port, &args).await,
    }
}

async fn play(plan: &Plan, lobby: impl Lobby + 'static) -> Result<()> {
    deepsix_load::raise_open_file_limit(2 * u64::from(plan.matches))?;
    deepsix_load::run(plan, Rc::new(lobby)).await
}
