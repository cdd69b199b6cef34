//! `deepsix play`: a terminal client.

mod actions;
mod draw;
mod embedded_server;
mod game_loop;
mod input;
mod narrate;
mod sign_in;
mod terminal;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use deepsix_client::{Api, Session};
use deepsix_protocol::{
    Command, Level,
    command::{BotStart, QueueJoin, RoomCreate, RoomJoin},
};
use deepsix_rules::{Preset, RulesSpec};
use embedded_server::EmbeddedServer;
use game_loop::GameLoop;

use crate::rules_argument;

/// With no server named, this plays the computer on a temporary server of its own.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The server to play on, like https://example.org
    #[arg(long, env = "DEEPSIX_SERVER", value_name = "URL")]
    server: Option<String>,
    /// Play the computer at this level
    #[arg(long, group = "opponent", default_value = "medium", value_parser = levels())]
    level: Level,
    /// Wait for a rated opponent
    #[arg(long, group = "opponent", requires = "name")]
    ranked: bool,
    /// Wait for an unrated opponent
    #[arg(long, group = "opponent", requires = "server")]
    casual: bool,
    /// Open a private room, and show its code
    #[arg(long, group = "opponent", requires = "server")]
    host: bool,
    /// Join a private room
    #[arg(long, group = "opponent", requires = "server", conflicts_with = "rules", value_name = "CODE")]
    join: Option<String>,
    /// A preset, like salvo, or JSON, like '{"grid":8,"advanced":true}' [default: classic, untimed outside a queue]
    #[arg(long, value_parser = rules_argument::read)]
    rules: Option<RulesSpec>,
    /// Sign in to this account instead of playing as a guest. The password is asked for, or read from DEEPSIX_PASSWORD
    #[arg(long, requires = "server")]
    name: Option<String>,
    /// Make the account first
    #[arg(long, requires = "name")]
    register: bool,
}

#[tokio::main]
pub async fn run(args: Args) -> anyhow::Result<()> {
    let first_command = args.first_command()?;
    if let Some(address) = &args.server {
        return play(address, &args, first_command).await;
    }
    let server = EmbeddedServer::start().await.context("could not start a server to play on")?;
    let played = play(server.address(), &args, first_command).await;
    played.and(server.stop().await)
}

async fn play(address: &str, args: &Args, first_command: Command) -> anyhow::Result<()> {
    let api = Api::new(address)?;
    let api = sign_in::sign_in(&api, args.name.as_deref(), args.register).await;
    let api = api.with_context(|| format!("could not sign in at {address}"))?;
    let played = async { GameLoop::new(api.clone(), Session::open(&api).await?).play(first_command).await }.await;
    // The token is kept nowhere, so it should not stay valid.
    let _unreachable = tokio::time::timeout(game_loop::LEAVE_TIMEOUT, api.sign_out()).await;
    played
}

impl Args {
    /// The command that finds an opponent.
    fn first_command(&self) -> anyhow::Result<Command> {
        Ok(if let Some(code) = &self.join {
            RoomJoin::new(code).into()
        } else if self.ranked || self.casual {
            let mut ticket = QueueJoin::new(self.queue()?.name());
            ticket.rated = Some(self.ranked);
            ticket.into()
        } else if self.host {
            let mut room = RoomCreate::new();
            room.rules.clone_from(&self.rules);
            room.into()
        } else {
            let mut battle = BotStart::new(self.level);
            battle.rules.clone_from(&self.rules);
            battle.into()
        })
    }

    fn queue(&self) -> anyhow::Result<Preset> {
        let Some(rules) = &self.rules else { return Ok(Preset::Classic) };
        let queue = Preset::RANKED.iter().copied().find(|&preset| RulesSpec::from(preset) == *rules);
        queue.with_context(|| format!("a queue's --rules must be one of {}", rules_argument::names(Preset::RANKED)))
    }
}

fn levels() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(Level::ALL.iter().map(|level| level.name()))
        .try_map(|name| Level::from_name(&name).ok_or("no such level"))
}
