//! One address that asks for heavy work over and over. It ignores `Retry-After`, but keeps to the default rates.

use std::{net::Ipv4Addr, time::Duration};

use anyhow::{Context, Result};
use deepsix_client::protocol::{
    Command, Level, MatchId, Reply,
    command::{BotStart, Rematch, Resign, Watch},
};
use deepsix_rules::RulesSpec;
use futures_util::{StreamExt, future::join_all, stream::FuturesUnordered};
use tokio::time::{Instant, sleep_until, timeout};

use crate::{
    cue,
    guest::{Guest, Origin},
    outcomes::Outcomes,
};

/// `rates.requests`: this many at once, and then one in each pause.
const REQUEST_BURST: u32 = 1000;
const REQUEST_PAUSE: Duration = Duration::from_millis(10);
/// Just inside `rates.commands`.
const COMMAND_PAUSE: Duration = Duration::from_millis(55);
/// `limits.sockets_per_player`.
const SOCKETS_A_GUEST: usize = 16;
const REPLY_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct Args {
    /// Nothing is sent after this long, but answers are still awaited
    #[arg(long, value_parser = humantime::parse_duration)]
    duration: Duration,
    /// The loopback address to come from
    #[arg(long)]
    from: Ipv4Addr,
    /// Requests, sockets or guests
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=i64::from(REQUEST_BURST)))]
    at_once: u32,
    #[command(subcommand)]
    kind: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    /// Ask for these routes in turn, in volleys
    Get {
        #[arg(required = true)]
        routes: Vec<String>,
    },
    /// Watch a match again and again
    Watch { id: MatchId, after: u64 },
    /// Resign against the hard computer and ask for a rematch, under these rules in JSON
    Rematch {
        #[arg(value_parser = crate::rules_from_json)]
        rules: RulesSpec,
    },
}

pub async fn run(port: u16, args: &Args) -> Result<()> {
    let origin = Origin::new(port, args.from)?;
    let outcomes = Outcomes::default();
    match &args.kind {
        Kind::Get { routes } => fire_volleys(&origin, routes, args, &outcomes).await?,
        Kind::Watch { id, after } => {
            let mut watch = Watch::new(*id);
            watch.after = Some(*after);
            let mut sockets = Vec::new();
            let mut token = String::new();
            for index in 0..args.at_once as usize {
                if index % SOCKETS_A_GUEST == 0 {
                    token = origin.sign_up().await?;
                }
                sockets.push((origin.connect(&token).await?, watch.clone().into()));
            }
            keep_asking(sockets, args, &outcomes).await?;
        }
        Kind::Rematch { rules } => {
            let mut start = BotStart::new(Level::Hard);
            start.rules = Some(rules.clone());
            let mut sockets = Vec::new();
            for _ in 0..args.at_once {
                let mut guest = origin.new_guest().await?;
                let id = guest.ask(start.clone()).await??.match_id.context("no match started")?;
                guest.ask(Resign::new(id)).await??;
                sockets.push((guest, Rematch::new(id).into()));
            }
            keep_asking(sockets, args, &outcomes).await?;
        }
    }
    outcomes.print()
}

/// A volley follows as soon as the last is answered and the address's allowance covers it.
async fn fire_volleys(origin: &Origin, routes: &[String], args: &Args, outcomes: &Outcomes) -> Result<()> {
    cue::wait().await?;
    let start = Instant::now();
    let mut routes = routes.iter().cycle();
    for volley in 1.. {
        let allowed = start + REQUEST_PAUSE * (volley * args.at_once).saturating_sub(REQUEST_BURST);
        if allowed.max(Instant::now()) >= start + args.duration {
            break;
        }
        sleep_until(allowed).await;
        let mut requests: FuturesUnordered<_> =
            routes.by_ref().take(args.at_once as usize).map(|route| origin.get(route)).collect();
        while let Some(answer) = requests.next().await {
            outcomes.count_answer(answer);
        }
    }
    Ok(())
}

/// Each socket starts with its own command. One that is closed stays so.
async fn keep_asking(sockets: Vec<(Guest, Command)>, args: &Args, outcomes: &Outcomes) -> Result<()> {
    cue::wait().await?;
    let start = Instant::now();
    let askers = sockets.into_iter().zip(0..).map(async |((mut guest, mut command), index)| {
        let mut due = start + COMMAND_PAUSE * index / args.at_once;
        while due.max(Instant::now()) < start + args.duration {
            sleep_until(due).await;
            due = Instant::now() + COMMAND_PAUSE;
            match timeout(REPLY_TIMEOUT, guest.ask(command.clone())).await {
                Ok(Ok(Ok(reply))) => {
                    outcomes.count("ok");
                    command = command_after(command, &reply);
                }
                Ok(Ok(Err(fault))) => outcomes.count(fault.code),
                Ok(Err(_)) => return outcomes.count("closed"),
                Err(_) => return outcomes.count("unanswered"),
            }
        }
    });
    join_all(askers).await;
    Ok(())
}

fn command_after(command: Command, reply: &Reply) -> Command {
    match (command, reply.match_id) {
        (Command::Rematch(_), Some(rematch)) => Resign::new(rematch).into(),
        (Command::Resign(resign), _) => Rematch::new(resign.match_id).into(),
        (same, _) => same,
    }
}
