//! Runs `deepsix loadtest`'s load against the peers, or gives a Deepsix server other work. Loopback only.

mod battles;
mod boardgame;
mod colyseus;
mod computers;
mod cue;
mod entrants;
mod guest;
mod idlers;
mod nuisance;
mod outcomes;
mod readers;
mod strangers;
mod visitors;
mod wire;

use std::rc::Rc;

use anyhow::Result;
use clap::{Parser, Subcommand};
use deepsix_load::{Lobby, Plan};
use deepsix_rules::RulesSpec;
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
    /// Play matches on Deepsix up to a point, and print their ids
    Battles(battles::Args),
    /// Be one address that keeps asking Deepsix for heavy work
    Reader(readers::Args),
    /// Time the moves and the sealing of Deepsix's hard computer
    Strangers(strangers::Args),
    /// Be many people on Deepsix's home page
    Visitors(visitors::Args),
    /// Be the players of an arena on Deepsix
    Entrants(entrants::Args),
    /// Keep many sockets open on Deepsix, and do nothing
    Idlers(idlers::Args),
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Cli { port, command } = Cli::parse();
    match command {
        Command::Colyseus(plan) => play(&plan, colyseus::Matchmaker(Peer::new(port)?)).await,
        Command::Boardgame(plan) => play(&plan, boardgame::LobbyApi(Peer::new(port)?)).await,
        Command::Nuisance(args) => nuisance::run(port, &args).await,
        Command::Computers(args) => computers::run(port, &args).await,
        Command::Battles(args) => battles::run(port, &args).await,
        Command::Reader(args) => readers::run(port, &args).await,
        Command::Strangers(args) => strangers::run(port, &args).await,
        Command::Visitors(args) => visitors::run(port, &args).await,
        Command::Entrants(args) => entrants::run(port, &args).await,
        Command::Idlers(args) => idlers::run(port, &args).await,
    }
}

fn rules_from_json(text: &str) -> serde_json::Result<RulesSpec> {
    serde_json::from_str(text)
}

async fn play(plan: &Plan, lobby: impl Lobby + 'static) -> Result<()> {
    deepsix_load::raise_open_file_limit(2 * u64::from(plan.matches))?;
    deepsix_load::run(plan, Rc::new(lobby)).await
}
