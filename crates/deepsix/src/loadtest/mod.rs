//! `deepsix loadtest`: real matches against a running server, through the public protocol.

mod lobby;
mod player;
mod spectators;

use std::{
    io::{Write, stdout},
    rc::Rc,
};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use deepsix_client::Api;
use deepsix_load::Plan;
use deepsix_protocol::SignUp;
use lobby::{Mix, ServerLobby};
use spectators::Spectators;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The server, started with --no-rate-limits. With a list of nodes, a match's players use different ones
    #[arg(long = "server", value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_delimiter = ',')]
    servers: Vec<String>,
    #[command(flatten)]
    plan: Plan,
    /// The share of matches that new accounts play in the ranked queue
    #[arg(long, value_name = "PERCENT", default_value_t = 10, value_parser = value_parser!(u8).range(..=100))]
    ranked: u8,
    /// The share that guests play in the casual queue. The rest are guests' rooms
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = value_parser!(u8).range(..=100))]
    casual: u8,
    /// Replace a match's guests and their sockets when it ends
    #[arg(long)]
    churn: bool,
    /// Guests who all watch one of the matches
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=100_000))]
    spectators: u32,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(args: Args) -> Result<()> {
    ensure!(args.ranked + args.casual <= 100, "--ranked and --casual add up to more than 100");
    deepsix_load::raise_open_file_limit(u64::from(2 * args.plan.matches + args.spectators))?;
    let mix = Mix { ranked: args.ranked, casual: args.casual, churn: args.churn };
    let mut nodes = Vec::new();
    for address in &args.servers {
        let api = Api::new(address)?;
        api.check_ready().await.with_context(|| format!("no server is ready at {address}"))?;
        check_lets_in(&api, &mix, &args).await.with_context(|| format!("can't test {address}"))?;
        nodes.push(api);
    }
    let spectators = Spectators::start(&args.servers, args.spectators)?;
    let lobby = Rc::new(ServerLobby::new(nodes, mix, spectators));
    deepsix_load::run(&args.plan, lobby.clone()).await?;

    let events = lobby.spectators.events_seen()?;
    match (args.spectators, args.plan.json) {
        (0, _) => {}
        (_, true) => writeln!(stdout(), "{}", serde_json::json!({ "event": "watched", "events": events }))?,
        (spectators, false) => writeln!(stdout(), "{spectators} spectators got {events} events.")?,
    }
    Ok(())
}

/// Says once, before the run, what would otherwise fail every match.
async fn check_lets_in(node: &Api, mix: &Mix, args: &Args) -> Result<()> {
    // An older server has no such route, and lets everyone in.
    let Ok(site) = node.site().await else { return Ok(()) };
    let (accounts, guests) = mix.needs_accounts_and_guests(args.plan.matches as usize);
    ensure!(
        site.guests || !(guests || args.spectators > 0),
        "it takes no guests: start it with DEEPSIX_ACCOUNTS_GUESTS=true, or use --ranked 100 and no spectators"
    );
    ensure!(
        site.sign_up == SignUp::Open || !accounts,
        "its sign-up is not open: start it with DEEPSIX_ACCOUNTS_SIGN_UP=open, or use --ranked 0"
    );
    ensure!(!site.paused, "its new matches are paused: run `deepsix admin resume`");
    Ok(())
}
